:- module(consistency, [violation/3, shared_partner/2, arguments_in_order/3]).

/** <module> Structural consistency

An item is entity(Id) or expression(Id, ShapeNumber, ArgumentIds). A mapping is a list of distinct Base-Target items.
Reasons name items as base(Id) and target(Id), and predicates as predicate(Name).
*/

:- use_module(alignment).

%!  violation(+Rules, +Mapping, -Reason) is semidet.
%
%   Reason is the first rule that Mapping breaks. A structurally consistent mapping has none.

violation(Rules, Mapping, Reason) :-
    split_pairs(Mapping, Ids, Expressions, Mixed),
    keysort(Expressions, ByShape),
    judged(ByShape, Rules, Judged, Predicates),
    (   Mixed = [Base-Target|_]
    ->  Reason = entity_with_expression(base(Base), target(Target))
    ;   shared_partner(Ids, Reason)
    ->  true
    ;   dict_pairs(Partners, partners, Ids),
        broken_pair(Judged, Partners, Reason)
    ->  true
    ;   sort(Predicates, Distinct),
        shared_partner(Distinct, Reason)
    ).

split_pairs([], [], [], []).
split_pairs([Base-Target|Pairs], [BaseId-TargetId|Ids], Expressions, Mixed) :-
    (   Base = expression(BaseId, BaseShape, _), Target = expression(TargetId, TargetShape, _)
    ->  Expressions = [(BaseShape-TargetShape)-(Base-Target)|More],
        split_pairs(Pairs, Ids, More, Mixed)
    ;   Base = entity(BaseId), Target = entity(TargetId)
    ->  split_pairs(Pairs, Ids, Expressions, Mixed)
    ;   arg(1, Base, BaseId),
        arg(1, Target, TargetId),
        Mixed = [BaseId-TargetId|More],
        split_pairs(Pairs, Ids, Expressions, More)
    ).

% The rules are asked once for each run of pairs with the same shapes.
judged([], _, [], []).
judged([Shapes-Pair|Pairs], Rules, [Verdict-Pair|Judged], [predicate(Base)-predicate(Target)|Predicates]) :-
    Shapes = BaseShape-TargetShape,
    pairing(Rules, BaseShape, TargetShape, Base-Target, Verdict),
    same_verdict(Pairs, Shapes, Verdict, Others, Judged, Rest),
    judged(Others, Rules, Rest, Predicates).

same_verdict([Shapes-Pair|Pairs], Shapes, Verdict, Others, [Verdict-Pair|Judged], Rest) :-
    !,
    same_verdict(Pairs, Shapes, Verdict, Others, Judged, Rest).
same_verdict(Others, _, _, Others, Rest, Rest).

broken_pair([Verdict-(expression(Base, _, Left)-expression(Target, _, Right))|Pairs], Partners, Reason) :-
    (   Verdict = pairs(_, Order, _)
    ->  (   connected(Order, Left, Right, Partners)
        ->  broken_pair(Pairs, Partners, Reason)
        ;   disconnected(Order, Left, Right, Partners, base(Base), target(Target), Reason)
        )
    ;   Reason =.. [Verdict, base(Base), target(Target)]
    ).

% Parallel connectivity: the partners of the base's arguments are the target's arguments.
connected(Order, Left, Right, Partners) :-
    partners(Left, Partners, Images),
    arguments_in_order(Order, Right, Facing),
    ( Order == any_order -> msort(Images, Facing) ; Images == Facing ).

partners([], _, []).
partners([Base|Bases], Partners, [Target|Targets]) :-
    get_dict(Base, Partners, Target),
    partners(Bases, Partners, Targets).

disconnected(any_order, _, _, _, Base, Target, arguments_not_paired(Base, Target)) :-
    !.
disconnected(Order, Left, Right, Partners, Base, Target, Reason) :-
    arguments_in_order(Order, Right, Facing),
    nth1(Position, Left, From),
    nth1(Position, Facing, To),
    \+ get_dict(From, Partners, To),
    !,
    Reason = argument_pair_missing(Base, Target, base(From), target(To)).

%!  arguments_in_order(+Order, +Arguments, -Facing) is det.
%
%   Facing is a target's Arguments as they face the base's. Where any order will do, they are sorted.

arguments_in_order(in_order, Arguments, Arguments).
arguments_in_order(reversed, Arguments, Facing) :-
    reverse(Arguments, Facing).
arguments_in_order(any_order, Arguments, Facing) :-
    msort(Arguments, Facing).

%!  shared_partner(+Pairs:list(pair), -Reason) is semidet.
%
%   Reason names an item with two partners among the distinct Pairs of ids or predicates: one-to-one is broken.

shared_partner(Pairs, Reason) :-
    (   repeated(1, Pairs, Base-First, Base-Second)
    ->  named(base, Base, Item), named(target, First, One), named(target, Second, Other)
    ;   repeated(2, Pairs, First-Target, Second-Target)
    ->  named(target, Target, Item), named(base, First, One), named(base, Second, Other)
    ),
    Reason = two_partners(Item, One, Other).

repeated(Side, Pairs, First, Second) :-
    sort(Side, @<, Pairs, Unique),
    length(Unique, Count),
    \+ length(Pairs, Count),
    sort(Side, @=<, Pairs, Sorted),
    nextto(First, Second, Sorted).

named(Side, Id, Name) :-
    ( integer(Id) -> Name =.. [Side, Id] ; Name = Id ).
