:- use_module('../rule_files').

:- begin_tests(rule_files).

test(own_clauses_replace_the_defaults, all(Factor == [2])) :-
    load_rule_text(replacing, "trickle_down(2).", "trickle_down(8). seed(_, _)."),
    replacing:trickle_down(Factor).
test(the_rest_are_kept) :-
    load_rule_text(keeping, "trickle_down(2).", "trickle_down(8). seed(_, _)."),
    keeping:seed(a, b).
test(helpers_are_vetted_too, throws(refused(2, calls(print, 1)))) :-
    load_rule_text(printing, "seed(B, _) :- show(B).\nshow(B) :- ( true -> print(B) ; true ).", "seed(_, _).").
test(a_quasi_quotation_is_not_parsed, throws(refused(1, syntax(_)))) :-
    load_rule_text(quoting, "seed({|string(X)||text|}, X).", "seed(_, _).").

:- end_tests(rule_files).
