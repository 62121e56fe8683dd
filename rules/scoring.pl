:- module(scoring, [mapping_score/2, pair_worths/2]).

/** <module> The score of a mapping

Each pair passes its value, times the trickle-down factor, to its distinct arguments. So a pair of expressions is worth
its local score times a weight: 1 for an entity, and 1 + Factor * (the weights of its arguments) for an expression.
*/

:- use_module(alignment).
:- use_module(structure).

%!  mapping_score(+Analogy, -Score:float) is det.

mapping_score(Analogy, Score) :-
    pair_worths(Analogy, Worths),
    aggregate_all(sum(Worth), member(worth(_, _, Worth, _, _), Worths), Sum),
    Score is float(Sum).

%!  pair_worths(+Analogy, -Worths:list) is det.
%
%   Worths holds worth(Base, Target, Worth, LocalScore, Weight) for each pair of expressions, heaviest first.

pair_worths(Analogy, Worths) :-
    Analogy = analogy(Rules, Items, _, Pairs, _),
    trickle_factor(Rules, Factor),
    compound_name_arguments(Items, _, List),
    compound_name_arity(Items, _, Count),
    compound_name_arity(Weights, weights, Count),
    maplist(weigh(Factor, Weights), List),
    findall(worth(base(Base), target(Target), Worth, Local, Weight),
            ( member(Base-Target, Pairs),
              item_verdict(Analogy, Base, Target, pairs(_, _, Local)),
              weight(Weights, Base, Weight),
              Worth is Local * Weight
            ),
            Unsorted),
    sort(3, @>=, Unsorted, Worths).

weigh(Factor, Weights, Item) :-
    (   Item = expression(Id, _, Arguments)
    ->  sort(Arguments, Distinct),
        maplist(weight(Weights), Distinct, Below),
        sum_list(Below, Sum),
        Weight is 1.0 + Factor * Sum
    ;   Item = entity(Id),
        Weight = 1.0
    ),
    weight(Weights, Id, Weight).

weight(Weights, Id, Weight) :-
    Place is Id + 1,
    arg(Place, Weights, Weight).
