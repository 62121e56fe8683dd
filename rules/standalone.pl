% What an export adds to prover.pl, so that its facts and rules can be called by their own names.
% A name that Prolog already has is left alone; prover:holds(Goal) reaches it.

stand_alone :-
    findall(Fact-Microtheory, user:ist(Microtheory, Fact), Facts),
    load_facts(Facts),
    forall(( ( has_facts(Head) ; user_rule(Head, _, _, _) ; implies(Head, _) ),
             blank(Head, Goal),
             \+ memberchk(Goal, [_:_, [_|_], (_ :- _), (:- _), (?- _), (_ --> _), (_ => _)]),
             \+ predicate_property(user:Goal, defined)
           ),
           assertz((user:Goal :- prover:holds(Goal)))).
