:- module(shapes, [predicate/2, kind/2, arity/2, first_order/1, commutative/1, ubiquitous/1, parent/2, identical/2]).

/** <module> What a rule can ask about an expression

A shape is an expression with its arguments left blank:

    shape(Predicate, Kind, Arity, Level, Ordering, Frequency, Parents)
*/

%!  predicate(+Shape, ?Name:atom) is semidet.

predicate(shape(Name, _, _, _, _, _, _), Name).

%!  kind(+Shape, ?Kind) is semidet.
%
%   Kind is `relation`, `attribute`, `function` or `logical`.

kind(shape(_, Kind, _, _, _, _, _), Kind).

%!  arity(+Shape, ?Count) is semidet.
%
%   The expression has Count arguments, whatever its predicate's declaration allows.

arity(shape(_, _, Count, _, _, _, _), Count).

%!  first_order(+Shape) is semidet.
%
%   Only entities and functions lie below the expression.

first_order(shape(_, _, _, first_order, _, _, _)).

%!  commutative(+Shape) is semidet.

commutative(shape(_, _, _, _, commutative, _, _)).

%!  ubiquitous(+Shape) is semidet.

ubiquitous(shape(_, _, _, _, _, ubiquitous, _)).

%!  parent(+Shape, ?Name:atom) is nondet.
%
%   Name is a direct superordinate of the predicate, by `genls` or `genlPreds`.

parent(shape(_, _, _, _, _, _, Parents), Name) :-
    member(Name, Parents).

%!  identical(+Base, +Target) is semidet.
%
%   Both have the same predicate.

identical(shape(Name, _, _, _, _, _, _), shape(Name, _, _, _, _, _, _)).
