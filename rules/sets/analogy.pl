% Analogy: what things are like does not count, only how they are related.
% An attribute pairs only as the argument of a relation, as in (cause (hot tea) (melts sugar)).

seed(Base, Target) :-
    identical(Base, Target),
    \+ kind(Base, attribute),
    \+ kind(Target, attribute),
    \+ ubiquitous(Base),
    \+ ubiquitous(Target).
