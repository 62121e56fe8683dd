:- module(completion, [completed/2]).

/** <module> Adding the argument pairs that a user's pairs imply
*/

:- use_module(structure).

%!  completed(+Analogy, -Pairs) is det.
%
%   Pairs are the analogy's own with all that follows through their arguments. Where no consistent completion is
%   found, Pairs are as complete as can be, for the consistency check to name the rule that they break.

completed(Analogy, Pairs) :-
    Analogy = analogy(_, BaseItems, TargetItems, Given, Predicates),
    maplist(blank_like, [BaseItems, TargetItems, BaseItems], [Forward, Backward, Visited]),
    State = state(Forward, Backward, Visited, Predicates),
    (   maplist(bind(State), Given)
    ->  (   briefly(maplist(extend(Analogy, State), Given))
        ->  true
        ;   maplist(extend_leniently(Analogy, State), Given)
        ),
        findall(Base-Target, ( arg(Place, Forward, Target), nonvar(Target), Base is Place - 1 ), Pairs)
    ;   Pairs = Given
    ).

blank_like(Items, Blank) :-
    compound_name_arity(Items, _, Count),
    compound_name_arity(Blank, cells, Count).

% Commutative arguments can be assigned in very many ways.
briefly(Goal) :-
    call_with_inference_limit(Goal, 3 000 000, Outcome),
    !,
    Outcome \== inference_limit_exceeded.

cell(Id, Cells, Value) :-
    Place is Id + 1,
    arg(Place, Cells, Value).

% Unification is the one-to-one rule: a cell that is bound accepts no other partner.
bind(state(Forward, Backward, _, _), Base-Target) :-
    cell(Base, Forward, Target),
    cell(Target, Backward, Base).

first_visit(state(_, _, Visited, _), Base-_) :-
    cell(Base, Visited, Mark),
    var(Mark),
    Mark = visited.

extend(Analogy, State, Base-Target) :-
    bind(State, Base-Target),
    (   first_visit(State, Base-Target),
        \+ item_verdict(Analogy, Base, Target, entities)
    ->  argument_pairs(Analogy, Base-Target, Below),
        predicate_pair(Analogy, Base-Target, Predicates),
        bind_predicates(State, Predicates),
        extend_arguments(Below, Analogy, State)
    ;   true
    ).

bind_predicates(State, Base-Target) :-
    arg(4, State, Known),
    (   memberchk(Base-Partner, Known)
    ->  Partner == Target
    ;   \+ memberchk(_-Target, Known),
        setarg(4, State, [Base-Target|Known])
    ).

extend_arguments(ordered(Pairs), Analogy, State) :-
    maplist(extend(Analogy, State), Pairs).
extend_arguments(unordered([], []), _, _).
extend_arguments(unordered([Base|Bases], Targets), Analogy, State) :-
    select(Target, Targets, Others),
    extend(Analogy, State, Base-Target),
    extend_arguments(unordered(Bases, Others), Analogy, State).

extend_leniently(Analogy, State, Pair) :-
    (   argument_pairs(Analogy, Pair, unordered(_, _)),
        briefly(extend(Analogy, State, Pair))
    ->  true
    ;   bind(State, Pair),
        first_visit(State, Pair),
        ( argument_pairs(Analogy, Pair, ordered(Pairs)) -> true ; Pairs = [] )
    ->  maplist(extend_leniently(Analogy, State), Pairs)
    ;   true
    ).
