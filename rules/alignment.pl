:- module(alignment, [add_shape/3, shape/3, verdict/4, pairing/5, crosses/2, trickle_factor/2]).

/** <module> Which expressions may pair

`Rules` is rules(Module, Ascension): the module that holds a rule set, and whether minimal ascension is on.
Shapes are numbered, so that each is sent once.
*/

:- use_module(shapes).

:- dynamic numbered_shape/3, known_pairing/4.

%!  add_shape(+Rules, +Number, +Shape) is det.

add_shape(rules(Module, _), Number, Shape) :-
    assertz(numbered_shape(Number, Module, Shape)).

%!  shape(+Rules, +Number, -Shape) is det.

shape(rules(Module, _), Number, Shape) :-
    numbered_shape(Number, Module, Shape),
    !.

%!  verdict(+Rules, +BaseShape, +TargetShape, -Verdict) is semidet.
%
%   Expressions of these shapes may pair. Verdict is pairs(Role, Order, LocalScore), where Role is `seed`,
%   `argument` or ascension(Superordinate). Parallel connectivity asks for equally many arguments.

verdict(rules(Module, Ascension), Base, Target, pairs(Role, Order, Score)) :-
    arity(Base, Count),
    arity(Target, Count),
    (   Module:seed(Base, Target)
    ->  Role = seed
    ;   Module:argument_pair(Base, Target)
    ->  Role = argument
    ;   Ascension == true,
        close_relatives(Base, Target, Superordinate)
    ->  Role = ascension(Superordinate)
    ),
    (   once(Module:argument_order(Base, Target, Order)),
        atom(Order),
        memberchk(Order, [in_order, reversed, any_order])
    ->  true
    ;   throw(refused(0, bad_order))
    ),
    (   once(Module:local_score(Base, Target, Score)),
        number_within(Score, 0, 1.0e6)
    ->  true
    ;   throw(refused(0, bad_score))
    ).

% Minimal ascension (Falkenhainer, 1988) climbs one step: siblings pair, and so do parent and child.
close_relatives(Base, Target, Superordinate) :-
    (   parent(Base, Superordinate),
        ( parent(Target, Superordinate) ; predicate(Target, Superordinate) )
    ;   predicate(Base, Superordinate),
        parent(Target, Superordinate)
    ).

%!  pairing(+Rules, +BaseNumber, +TargetNumber, -Predicates:pair, -Verdict) is det.
%
%   As verdict/4, for numbered shapes, and remembered. Where they may not pair, Verdict is the rule that they break.

pairing(Rules, BaseNumber, TargetNumber, Predicates, Verdict) :-
    Rules = rules(Module, _),
    Key is (BaseNumber << 24) + TargetNumber,
    (   known_pairing(Key, Module, Names, Found)
    ->  true
    ;   new_pairing(Rules, BaseNumber, TargetNumber, Names, Found),
        assertz(known_pairing(Key, Module, Names, Found))
    ),
    Predicates-Verdict = Names-Found.

new_pairing(Rules, BaseNumber, TargetNumber, BaseName-TargetName, Verdict) :-
    shape(Rules, BaseNumber, Base),
    shape(Rules, TargetNumber, Target),
    predicate(Base, BaseName),
    predicate(Target, TargetName),
    (   verdict(Rules, Base, Target, Found)
    ->  Verdict = Found
    ;   arity(Base, Count), \+ arity(Target, Count)
    ->  Verdict = argument_counts_differ
    ;   identical(Base, Target)
    ->  Verdict = rules_forbid
    ;   Verdict = predicates_differ
    ).

%!  crosses(+Rules, +Shapes:list) is semidet.
%
%   Two of the Shapes with different predicates may pair as a seed. Trying every pair of a sketch's attributes takes
%   a noticeable time, so it is skipped where each clause of seed/2 plainly asks for identical predicates.

crosses(rules(Module, _), Shapes) :-
    \+ forall(clause(Module:seed(Left, Right), Body), asks_identical(Body, Left, Right)),
    member(Base, Shapes),
    arity(Base, Count),
    member(Target, Shapes),
    arity(Target, Count),
    \+ identical(Base, Target),
    Module:seed(Base, Target),
    !.

asks_identical((First, Rest), Left, Right) :-
    !,
    ( asks_identical(First, Left, Right) -> true ; asks_identical(Rest, Left, Right) ).
asks_identical(Goal, Left, Right) :-
    ( Goal == identical(Left, Right) -> true ; Goal == identical(Right, Left) ).

%!  trickle_factor(+Rules, -Factor) is det.

trickle_factor(rules(Module, _), Factor) :-
    (   once(Module:trickle_down(Factor)),
        number_within(Factor, 0, 16)  % More would overflow in the deepest facts allowed.
    ->  true
    ;   throw(refused(0, bad_trickle_down))
    ).

number_within(Number, Least, Most) :-
    ( integer(Number) ; float(Number) ),
    Number >= Least,
    Number =< Most,
    !.
