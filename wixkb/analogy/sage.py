"""SAGE: learning a concept in one pass, as generalisations and outliers (McLure, Friedman and Forbus, 2015)."""

from collections.abc import Iterable
from typing import NamedTuple

from wixkb.analogy.generalization import Generalization
from wixkb.analogy.macfac import CaseLibrary
from wixkb.analogy.prolog.rules import Rules, RulesSource
from wixkb.analogy.sme.packed import own_pairs
from wixkb.cases import AttributeScheme, Case
from wixkb.support.errors import WixkbError


class Assimilation(NamedTuple):
    """What became of an example."""

    item: Generalization
    """The generalisation that now holds it, or the outlier that it is."""
    merged_with: Generalization | None
    """The item that it joined, as that was before."""
    similarity: float
    """Its normalised score with its best reminding; 0 if it had none."""

    @property
    def merged(self) -> bool:
        return self.merged_with is not None

    def __str__(self) -> str:
        example = self.item.members[-1]
        if self.merged_with is None:
            return f"{example} is an outlier (similarity {self.similarity:.2f})"
        return f"{example} merged with {self.merged_with.case.name} (similarity {self.similarity:.2f})"


class GeneralizationPool:
    """The examples of one concept.

    An example merges with its best reminding if their normalised score reaches `threshold`, and is otherwise kept as
    an outlier. A statement is dropped once its probability falls below `pruning`.

    >>> from wixkb import parse_case
    >>> pool = GeneralizationPool(threshold=0.7)
    >>> print(pool.add(parse_case("(chases cat mouse) (Hungry cat)", name="kitchen")))
    kitchen is an outlier (similarity 0.00)
    >>> print(pool.add(parse_case("(chases fox mouse)", name="field")))
    field merged with kitchen (similarity 0.79)
    >>> print(pool.generalizations[0])
    1.00  (chases skolem-1 mouse)
    0.50  (Hungry skolem-1)
    """

    def __init__(
        self,
        threshold: float = 0.9,
        *,
        pruning: float = 0.2,
        rules: RulesSource = None,
        items: Iterable[Generalization] = (),
    ) -> None:
        for name, value in (("assimilation threshold", threshold), ("pruning probability", pruning)):
            if not 0 <= value <= 1:
                raise WixkbError(f"The {name} must be from 0 to 1, not {value}.")
        self.threshold, self.pruning = threshold, pruning
        self.items = list(items)
        """The generalisations and outliers, in the order of their first members."""
        self._library = CaseLibrary((item.case for item in self.items), rules=rules)

    @property
    def rules(self) -> Rules:
        return self._library.rules

    @property
    def generalizations(self) -> list[Generalization]:
        return [item for item in self.items if not item.is_outlier]

    @property
    def outliers(self) -> list[Case]:
        return [item.case for item in self.items if item.is_outlier]

    def add(self, example: Case) -> Assimilation:
        """Assimilate one example, and say what merged."""
        if self.items and _scheme(example) != _scheme(self.items[0].case):
            raise WixkbError(
                f"{example.name} is not encoded as this pool's other examples are. Give it a pool of its own."
            )
        best = next(iter(self._library.retrieve(example)), None)
        similarity = 0.0 if best is None else best.fac_score
        if best is None or similarity == 0 or similarity < self.threshold - 1e-12:
            self.items.append(Generalization.of(example))
            self._library.add(example)
            return Assimilation(self.items[-1], None, similarity)
        before = self.items[best.position]
        pairs = own_pairs(best.pairs, before.case, example)
        merged = before.assimilating(example, pairs, self.pruning, f"generalization-{best.position + 1}")
        self.items[best.position], self._library[best.position] = merged, merged.case
        return Assimilation(merged, before, similarity)


def _scheme(case: Case) -> AttributeScheme | None:
    return None if case.attributes is None else case.attributes.scheme
