% Mere appearance: attributes and first-order relations count; statements about statements, such as causes, do not.

seed(Base, Target) :-
    identical(Base, Target),
    first_order(Base),
    first_order(Target),
    \+ ubiquitous(Base),
    \+ ubiquitous(Target).
