:- module(structure, [base_item/3, target_item/3, item_verdict/4, argument_pairs/3, predicate_pair/3, pair_table/2]).

/** <module> Reading two cases and a mapping between them

An analogy is analogy(Rules, BaseItems, TargetItems, Pairs, RequiredPredicates). The items are the arguments of one
term, in the order of their ids, arguments before their parents. Pairs are BaseId-TargetId.
*/

:- use_module(alignment).
:- use_module(consistency).
:- use_module(shapes).

%!  base_item(+Analogy, +Id, -Item) is det.
%!  target_item(+Analogy, +Id, -Item) is det.

base_item(analogy(_, Items, _, _, _), Id, Item) :-
    Place is Id + 1,
    arg(Place, Items, Item).

target_item(analogy(_, _, Items, _, _), Id, Item) :-
    Place is Id + 1,
    arg(Place, Items, Item).

%!  item_verdict(+Analogy, +Base, +Target, -Verdict) is det.
%
%   Verdict is `entities`, pairs(Role, Order, LocalScore), or the rule that the pair breaks by itself.

item_verdict(Analogy, Base, Target, Verdict) :-
    base_item(Analogy, Base, Left),
    target_item(Analogy, Target, Right),
    (   Left = expression(_, BaseShape, _), Right = expression(_, TargetShape, _)
    ->  arg(1, Analogy, Rules),
        pairing(Rules, BaseShape, TargetShape, _, Verdict)
    ;   Left = entity(_), Right = entity(_)
    ->  Verdict = entities
    ;   Verdict = entity_with_expression
    ).

%!  argument_pairs(+Analogy, +Pair, -Below) is semidet.
%
%   Below is ordered(Pairs) or unordered(BaseArguments, TargetArguments). Fails unless Pair is two expressions
%   that the rules let pair.

argument_pairs(Analogy, Base-Target, Below) :-
    item_verdict(Analogy, Base, Target, pairs(_, Order, _)),
    base_item(Analogy, Base, expression(_, _, Left)),
    target_item(Analogy, Target, expression(_, _, Right)),
    (   Order == any_order
    ->  Below = unordered(Left, Right)
    ;   arguments_in_order(Order, Right, Facing),
        pairs_keys_values(Pairs, Left, Facing),
        Below = ordered(Pairs)
    ).

%!  predicate_pair(+Analogy, +Pair, -Predicates:pair) is semidet.
%
%   A pair of expressions implies the pair of their Predicates, each as predicate(Name).

predicate_pair(Analogy, Base-Target, predicate(BaseName)-predicate(TargetName)) :-
    arg(1, Analogy, Rules),
    base_item(Analogy, Base, expression(_, Left, _)),
    target_item(Analogy, Target, expression(_, Right, _)),
    shape(Rules, Left, BaseShape),
    shape(Rules, Right, TargetShape),
    predicate(BaseShape, BaseName),
    predicate(TargetShape, TargetName).

%!  pair_table(+Analogy, -Table:dict) is det.
%
%   Table gives the partner of each mapped base item, by id, and of each mapped base predicate, by name.

pair_table(Analogy, Table) :-
    Analogy = analogy(_, _, _, Pairs, Required),
    findall(Base-Target,
            (   member(Pair, Pairs), predicate_pair(Analogy, Pair, predicate(Base)-predicate(Target))
            ;   member(predicate(Base)-predicate(Target), Required)
            ),
            Implied),
    sort(Implied, Predicates),
    append(Predicates, Pairs, Entries),
    dict_pairs(Table, partners, Entries).
