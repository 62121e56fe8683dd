"""Pairs of cases with a planted mapping: the target is the base renamed, with some facts replaced at random."""

import random
from collections.abc import Callable
from typing import NamedTuple

from wixkb.cases import Case, Predicate, Term, Vocabulary

VOCABULARY = Vocabulary.of(
    [
        *(Predicate(f"rel{number}") for number in range(6)),
        *(Predicate(f"attr{number}", "attribute", 1) for number in range(6)),
        *(Predicate(f"fn{number}", "function", 1) for number in range(6)),
        *(Predicate(name) for name in ("cause", "enables", "greater")),
        *(Predicate(name, commutative=True) for name in ("touches", "equal-to")),
        Predicate("between", arity=3),
        Predicate("not", "logical", 1),
        Predicate("and", "logical", commutative=True, n_ary=True),
    ]
)


class Planted(NamedTuple):
    base: Case
    target: Case
    renaming: list[tuple[str, str]]
    """The planted pairs of entities and of functions."""


def flat_pair(seed: int, size: int, relations: int, attributes: int) -> Planted:
    """Return `size` binary relations and attributes over a quarter as many entities, 15% of them replaced."""
    rng = random.Random(seed)
    entities = [f"b{number}" for number in range(max(round(size / 4), 4))]

    def fact() -> Term:
        if attributes and rng.random() < 0.25:
            return (f"attr{rng.randrange(attributes)}", rng.choice(entities))
        return (f"rel{rng.randrange(relations)}", *rng.sample(entities, 2))

    return _plant(rng, fact, size, 0.15, entities, [])


def nested_pair(seed: int, size: int, commutative: bool, relations: int = 2, functions: int = 2) -> Planted:
    """Return `size` facts, up to four deep and sharing parts, 25% of them replaced."""
    rng = random.Random(seed)
    entities = [f"b{number}" for number in range(max(size // 4, 4))]
    quantities = [f"fn{number}" for number in range(functions)]
    made: dict[int, list[Term]] = {depth: [] for depth in range(4)}

    def simple() -> Term:
        draw, either = rng.random(), commutative and rng.random() < 0.4
        if draw < 0.15:
            return (f"attr{rng.randrange(2)}", rng.choice(entities))
        if draw < 0.4:
            return (
                "equal-to" if either else "greater",
                *((rng.choice(quantities), e) for e in rng.sample(entities, 2)),
            )
        if draw < 0.5:
            return ("between", *rng.sample(entities, 3))
        return ("touches" if either else f"rel{rng.randrange(relations)}", *rng.sample(entities, 2))

    def fact(depth: int = 3) -> Term:
        draw = rng.random()
        if depth < 3 and made[depth] and rng.random() < 0.3:
            return rng.choice(made[depth])
        if depth == 0 or draw < 0.5:
            term = simple()
        elif commutative and depth < 3 and draw < 0.7:
            term = ("and", *(simple() for _ in range(rng.randint(2, 3))))
        else:
            term = ("cause", fact(depth - 1), fact(depth - 1))
        made[depth].append(term)
        return term

    return _plant(rng, fact, size, 0.25, entities, quantities)


def _plant(
    rng: random.Random, fact: Callable[[], Term], size: int, noise: float, entities: list[str], functions: list[str]
) -> Planted:
    def grown(facts: list[Term]) -> list[Term]:
        distinct = dict.fromkeys(facts)
        while len(distinct) < size:
            distinct[fact()] = None
        return rng.sample(list(distinct), size)

    def renamed(term: Term) -> Term:
        if isinstance(term, str):
            return renaming.get(term, term)
        head, *arguments = map(renamed, term)
        if VOCABULARY[str(head)].commutative:
            rng.shuffle(arguments)
        return (head, *arguments)

    facts = grown([])
    renaming = {entity: f"t{number}" for number, entity in enumerate(rng.sample(entities, len(entities)))}
    renaming |= zip(functions, rng.sample([f"fn{number}" for number in range(6)], len(functions)), strict=True)
    base = Case.from_facts(facts, VOCABULARY, name="base")
    target = Case.from_facts(map(renamed, grown(facts[round(noise * size) :])), VOCABULARY, name="target")
    left, right = ({*case.entities, *(predicate.name for predicate in case.predicates)} for case in (base, target))
    return Planted(base, target, [(b, t) for b, t in renaming.items() if b in left and t in right])
