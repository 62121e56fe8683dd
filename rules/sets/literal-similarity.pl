% Literal similarity, the default: attributes and relations both count.
% A rule file may define any of these five predicates. Those that it leaves out are taken from here.

%!  seed(+Base, +Target) is semidet.
%
%   Expressions of these shapes may pair with nothing above them.

seed(Base, Target) :-
    identical(Base, Target),
    \+ ubiquitous(Base),
    \+ ubiquitous(Target).

%!  argument_pair(+Base, +Target) is semidet.
%
%   Expressions of these shapes may pair as the arguments of a pair. So may any seed.

argument_pair(Base, Target) :-
    identical(Base, Target).
argument_pair(Base, Target) :-
    kind(Base, function),
    kind(Target, function).

%!  argument_order(+Base, +Target, -Order) is det.
%
%   The arguments pair `in_order`, `reversed` or in `any_order`. The first answer counts.

argument_order(Base, Target, any_order) :-
    identical(Base, Target),
    ( commutative(Base) ; commutative(Target) ).
argument_order(Base, Target, any_order) :-
    commutative(Base),
    commutative(Target).
argument_order(_, _, in_order).

%!  local_score(+Base, +Target, -Score) is det.
%
%   What a pair adds to the score by itself. The first answer counts.

local_score(Base, Target, 0.0005) :-
    identical(Base, Target).
local_score(_, _, 0.0002).

%!  trickle_down(-Factor) is det.
%
%   Each pair passes Factor times its value to its arguments, so that systems of relations outweigh loose facts.

trickle_down(8).
