:- module(rule_files, [load_rule_text/3]).

/** <module> Loading rules without trusting them

A rule file is read as data and never consulted. It may call its own predicates, those of shapes.pl, and pure/1.
*/

:- use_module(library(lists)).
:- use_module(pure).
:- use_module(reading).
:- use_module(shapes).

%!  load_rule_text(+Module, +Text, +DefaultText) is det.
%
%   Put the clauses of Text in Module, with those of DefaultText for each predicate that Text leaves out.
%
%   @throws refused(Line, Reason)

load_rule_text(Module, Text, DefaultText) :-
    text_clauses(Text, Own),
    text_clauses(DefaultText, Defaults),
    (   defines(Own, Head), defines(Defaults, Head)
    ->  true
    ;   throw(refused(0, no_rules))
    ),
    findall(Clause, ( member(Clause, Defaults), Clause = clause(_, Left, _), \+ defines(Own, Left) ), All, Own),
    forall(member(clause(Line, _, Body), All), vet_goal(Body, All, Line)),
    set_module(Module:base(shapes)),
    forall(member(clause(_, Left, Body), All), assertz(Module:(Left :- Body))).

defines(Clauses, Goal) :-
    member(clause(_, Head, _), Clauses),
    functor(Head, Name, Arity),
    functor(Goal, Name, Arity).

text_clauses(Text, Clauses) :-
    text_terms(Text, Terms),
    findall(clause(Line, Head, Body),
            (   member(term(Line, Term, _), Terms),
                ( nonvar(Term), Term = (Head :- Body) -> true ; Head = Term, Body = true ),
                vet_head(Head, Line)
            ),
            Clauses).

vet_head(Head, Line) :-
    (   \+ callable(Head)
    ->  throw(refused(Line, not_a_clause))
    ;   ( Head = (:- _) ; Head = (?- _) )
    ->  throw(refused(Line, directive))
    ;   functor(Head, Name, Arity),
        (   \+ ( sub_atom(Name, 0, 1, _, Initial), char_type(Initial, lower) )
        ->  throw(refused(Line, not_a_clause))
        ;   ( Name == call ; current_predicate(system:Name/Arity) ; shape_query(Name/Arity) )
        ->  throw(refused(Line, redefines(Name, Arity)))
        ;   true
        )
    ).

vet_goal(Goal, Clauses, Line) :-
    (   \+ callable(Goal)
    ->  throw(refused(Line, unknown_goal))
    ;   control(Goal, First, Second)
    ->  vet_goal(First, Clauses, Line),
        vet_goal(Second, Clauses, Line)
    ;   functor(Goal, Name, Arity),
        (   ( Goal == ! ; shape_query(Name/Arity) ; pure(Name/Arity) ; defines(Clauses, Goal) )
        ->  true
        ;   throw(refused(Line, calls(Name, Arity)))
        )
    ).

control((First, Second), First, Second).
control((First ; Second), First, Second).
control((First -> Second), First, Second).
control((First *-> Second), First, Second).
control(forall(First, Second), First, Second).
control(\+ Goal, Goal, true).
control(not(Goal), Goal, true).
control(once(Goal), Goal, true).
control(findall(_, Goal, _), Goal, true).

shape_query(Indicator) :-
    module_property(shapes, exports(Exports)),
    memberchk(Indicator, Exports).
