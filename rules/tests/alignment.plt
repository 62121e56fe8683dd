:- use_module('../alignment').
:- use_module('../rule_files').

crosses_under(Module, Text) :-
    load_rule_text(Module, Text, "seed(_, _)."),
    findall(shape(Name, attribute, 1, first_order, ordered, distinctive, []), member(Name, [hot, warm]), Shapes),
    crosses(rules(Module, false), Shapes).

:- begin_tests(alignment).

test(asking_for_identical_predicates_crosses_none, fail) :-
    crosses_under(strict, "seed(B, T) :- kind(B, attribute), identical(T, B).").
test(one_lenient_clause_is_enough) :-
    crosses_under(lenient, "seed(B, T) :- identical(B, T). seed(B, T) :- predicate(B, hot), predicate(T, warm).").
test(identicality_in_one_branch_proves_nothing) :-
    crosses_under(branching, "seed(B, T) :- ( identical(B, T) ; kind(B, attribute) ).").
test(crossing_other_predicates_does_not_count, fail) :-
    crosses_under(elsewhere, "seed(B, T) :- predicate(B, above), predicate(T, below).").

:- end_tests(alignment).
