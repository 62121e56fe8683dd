% Literal similarity, in which (above a b) also pairs with (below b a).

converses(Base, Target) :- predicate(Base, above), predicate(Target, below).
converses(Base, Target) :- predicate(Base, below), predicate(Target, above).

seed(Base, Target) :- identical(Base, Target), \+ ubiquitous(Base).
seed(Base, Target) :- converses(Base, Target).

argument_order(Base, Target, reversed) :- converses(Base, Target).
argument_order(Base, Target, any_order) :- commutative(Base), commutative(Target).
argument_order(_, _, in_order).
