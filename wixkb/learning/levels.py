"""An example, and a generalisation, at every level that a recipe states.

SAGE generalises one level, the matched one. The others follow its mappings: two members' parts correspond if the
fragments that they hold do. So a generalisation has the same members, aligned in the same way, at every level.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np
from numpy.typing import NDArray

from wixkb.analogy.generalization import Generalization, survives
from wixkb.analogy.macfac import CaseLibrary
from wixkb.analogy.prolog.rules import Rules
from wixkb.cases import Case, PackedAttributes, Predicate, Term, Vocabulary
from wixkb.cases.level import Level
from wixkb.cases.ontology import ontology
from wixkb.learning.example import Content
from wixkb.learning.recipes import Recipe

_LEAST_OVERLAP = 0.3
"""Dice's coefficient of what two entities hold, below which they do not correspond."""


@dataclass(frozen=True, eq=False)
class Described:
    """One example at each stated level."""

    cases: dict[Level, Case]
    holdings: dict[Level, NDArray[np.bool_]]
    """For each level but the matched one, which of its entities (rows) hold each of that one's (columns)."""
    names: dict[str, str]
    """What explanations call the entities that they speak of."""

    @property
    def finest(self) -> Case:
        """The case at the matched level."""
        return next(case for level, case in self.cases.items() if level not in self.holdings)

    @property
    def predicates(self) -> list[Predicate]:
        links = [ontology()[level.holding] for level in self.holdings]
        return [*(*case.predicates for case in self.cases.values()), *links]

    def facts(self, *, bulky: bool) -> Iterator[Term]:
        """Yield the stated facts of all the levels, and the links between them; or of those that are not bulky."""
        for level, case in self.cases.items():
            if bulky or not level.is_bulky:
                yield from case.facts()
                yield from self._links() if case is self.finest else ()

    def whole(self) -> Case:
        """Return all the levels as one case, in which the finest entities come first."""
        finest, packed = self.finest, self.finest.attributes
        if not self.holdings:
            return finest
        facts = [*(case.terms[root] for case in self.cases.values() for root in case.roots), *self._links()]
        whole = Case.from_facts(facts, Vocabulary.of(self.predicates), name=finest.name, entities=finest.entities)
        if packed is None:
            return whole
        bits = np.pad(packed.bits, ((0, len(whole.entities) - len(finest.entities)), (0, 0)))
        parts = next((case for case in self.cases.values() if case.lines), None)
        return replace(whole, attributes=PackedAttributes(packed.scheme, bits), parts=parts)

    def _links(self) -> Iterator[Term]:
        """Link each of the finest entities to its holder at each other level: the last, as pieces follow wholes."""
        for level, held in self.holdings.items():
            holders = dict(np.argwhere(held)[:, ::-1].tolist())
            fine, coarse = self.finest.entities, self.cases[level].entities
            yield from ((level.holding, fine[entity], coarse[holder]) for entity, holder in sorted(holders.items()))


def describe(recipe: Recipe, content: Content, name: str = "example") -> Described:
    views = {level: level.view(content, name) for level in recipe.stated}
    finest = next(view for level, view in views.items() if level.name == recipe.matched.name)
    drawn = [view for level, view in views.items() if recipe.drawn and level.name == recipe.drawn.name]
    return Described(
        {level: view.case for level, view in views.items()},
        {level: view.holds(finest) for level, view in views.items() if view is not finest},
        drawn[0].names if drawn else {},
    )


def generalization_levels(
    item: Generalization, members: Sequence[Described], rules: Rules
) -> dict[Level, Generalization]:
    """Return a generalisation at each stated level, given its members. At the matched level it is `item` itself."""
    levels = dict.fromkeys(members[0].cases, item)
    if members[0].holdings:
        # Rows of (the member's entity, the generalisation's).
        alignments = CaseLibrary((member.finest for member in members), rules=rules).alignments(
            item.case, range(len(members))
        )
        pairs = [each.pairs[each.pairs[:, 1] < len(item.case.entities)] for each in alignments]
        levels |= {level: _following(item, level, members, pairs) for level in members[0].holdings}
    return levels


def _following(
    item: Generalization, level: Level, members: Sequence[Described], pairs: Sequence[NDArray[np.int32]]
) -> Generalization:
    """Merge the members' cases at one level, pairing the entities that hold the same skolems of `item`."""
    footprints = np.zeros((0, len(item.case.entities)))  # How often each merged entity has held each skolem.
    counts: Counter[Term] = Counter()
    for member, (theirs, skolems) in zip(members, (each.T for each in pairs), strict=True):
        case, held = member.cases[level], np.zeros((len(member.holdings[level]), footprints.shape[1]))
        held[:, skolems] = member.holdings[level][:, theirs]
        sizes = np.array([counts[f"{level.noun}-{row + 1}"] for row in range(len(footprints))])
        rows = _partners(held, footprints / sizes[:, None])
        footprints = np.concatenate([footprints, np.zeros_like(held[np.array(rows, int) >= len(footprints)])])
        footprints[rows] += held
        counts.update(replace(case, entities=tuple(f"{level.noun}-{row + 1}" for row in rows)).terms)
    is_kept = survives(np.array([*counts.values()]), len(members), item.pruning)
    kept = [term for term, keeps in zip(counts, is_kept, strict=True) if keeps]
    vocabulary = Vocabulary.of(*member.cases[level].predicates for member in members)
    case = Case.from_facts(kept, vocabulary, name=item.case.name)
    return Generalization(
        item.members, case, np.array([counts[term] for term in case.terms], np.uint32), None, item.pruning
    )


def _partners(held: NDArray[np.float64], footprints: NDArray[np.float64]) -> list[int]:
    """Give each row of `held` a row of `footprints`, the largest overlaps first, or else a new row after those."""
    overlaps = 2 * held @ footprints.T / np.maximum(held.sum(axis=1)[:, None] + footprints.sum(axis=1), 1)
    candidates = np.argwhere(overlaps >= _LEAST_OVERLAP)
    partners: dict[int, int] = {}
    for own, other in candidates[np.argsort(-overlaps[overlaps >= _LEAST_OVERLAP], kind="stable")].tolist():
        if own not in partners and other not in partners.values():
            partners[own] = other
    unused = count(len(footprints))
    return [partners[own] if own in partners else next(unused) for own in range(len(held))]
