"""MAC/FAC: many are called by content vectors, few are chosen by structure mapping (Forbus, Gentner and Law, 1995)."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from wixkb.analogy.content_vectors import ContentIndex
from wixkb.analogy.prolog.rules import Rules, RulesSource, load_rules
from wixkb.analogy.sme.mapping import Mapping
from wixkb.analogy.sme.matching import Alignment, align, match
from wixkb.analogy.sme.quick import attribute_merge
from wixkb.cases import Case
from wixkb.support.errors import WixkbError
from wixkb.support.jit import jit


@dataclass(frozen=True, eq=False)
class Reminding:
    """A stored case that a probe brings to mind."""

    case: Case
    position: int
    """Its place in the library."""
    mac_score: float
    """The dot product of the two content vectors, from 0 to 1."""
    fac_score: float
    """The normalised score of the best mapping, from 0 to 1."""
    probe: Case = field(repr=False)
    pairs: NDArray[np.int32] = field(repr=False)
    """That mapping's (case item, probe item) rows."""
    rules: Rules = field(repr=False)

    @cached_property
    def mapping(self) -> Mapping | None:
        """The best full mapping from the stored case to the probe, with its inferences and explanations."""
        return next(iter(match(self.case, self.probe, rules=self.rules)), None)


class CaseLibrary:
    """Cases to be reminded of.

    >>> from wixkb import parse_case
    >>> hunt, shop = parse_case("(chases cat mouse)", name="hunt"), parse_case("(buys cook tea)", name="shop")
    >>> library = CaseLibrary([hunt, shop])
    >>> [(found.case.name, found.fac_score) for found in library.retrieve(parse_case("(chases fox hen)"))]
    [('hunt', 1.0)]
    """

    def __init__(self, cases: Iterable[Case] = (), *, rules: RulesSource = None) -> None:
        self.rules = load_rules(rules)
        self._cases = list(cases)
        self._content = ContentIndex(self._cases)

    def __len__(self) -> int:
        return len(self._cases)

    def __iter__(self) -> Iterator[Case]:
        return iter(self._cases)

    def __getitem__(self, position: int) -> Case:
        return self._cases[position]

    def __setitem__(self, position: int, case: Case) -> None:
        self._cases[position] = case
        self._changed(position % len(self))

    @property
    def is_quick(self) -> bool:
        """Whether the quick merge can match these cases under these rules, in microseconds and not milliseconds."""
        return attribute_merge.honours(self.rules, self._vocabulary, self._vocabulary)

    def add(self, case: Case) -> None:
        self._cases.append(case)
        self._changed(len(self) - 1)

    def retrieve(self, probe: Case, limit: int = 3, *, margin: float = 1.0, shortlist: int = 0) -> list[Reminding]:
        """Return up to `limit` remindings, best first by FAC, ties in MAC's order.

        MAC passes on the `limit` or `shortlist` best cases that share a predicate with the probe. FAC keeps those that
        fall short of its best score by at most the fraction `margin`; the 1995 model has 0.1.
        """
        if limit < 1:
            raise WixkbError(f"The limit on remindings must be at least 1, not {limit}.")
        if not self._cases:
            return []
        positions, scores = (
            row[0].tolist() for row in best_columns(self.content_scores([probe]), max(limit, shortlist))
        )
        called = [(position, score) for position, score in zip(positions, scores, strict=True) if score > 0]
        alignments = self.alignments(probe, [position for position, _ in called])
        remindings = [
            Reminding(self._cases[position], position, score, found.normalized_score, probe, found.pairs, self.rules)
            for (position, score), found in zip(called, alignments, strict=True)
        ]
        remindings.sort(key=lambda reminding: -reminding.fac_score)
        return [each for each in remindings[:limit] if each.fac_score >= (1 - margin) * remindings[0].fac_score]

    def content_scores(self, probes: Sequence[Case]) -> NDArray[np.float32]:
        """MAC: return the score of each probe with every case."""
        return self._content.scores(probes)

    def alignments(self, probe: Case, positions: Sequence[int]) -> list[Alignment]:
        """FAC: return the best mapping from each of these cases to the probe."""
        cases = [self._cases[position] for position in positions]
        vocabulary = attribute_merge.flat_vocabulary([probe, *cases])
        if not (cases and attribute_merge.honours(self.rules, vocabulary, vocabulary)):
            return [align(case, probe, self.rules) for case in cases]
        packed = attribute_merge.pack([probe, *cases], self.rules)
        scores, pairs = attribute_merge.mappings(packed)
        normalized = _normalized(scores, packed.self_scores[0] + packed.self_scores[1:])
        return [*map(Alignment, scores.tolist(), normalized.tolist(), pairs, strict=True)]

    def similarities(self, probes: Sequence[Case], shortlists: NDArray[np.int64]) -> NDArray[np.float64]:
        """FAC for a batch: each probe's normalised score with each case on its shortlist, and 0 for a -1 there."""
        if attribute_merge.honours(self.rules, self._vocabulary, attribute_merge.flat_vocabulary(probes)):
            packed, library = attribute_merge.pack(probes, self.rules), self._flat.cases
            scores = attribute_merge.scores(packed, library, shortlists)
            return _normalized(scores, packed.self_scores[:, None] + library.self_scores[shortlists])
        similarities = np.zeros(shortlists.shape)
        for row, rank in np.argwhere(shortlists >= 0).tolist():
            similarities[row, rank] = align(
                self._cases[shortlists[row, rank]], probes[row], self.rules
            ).normalized_score
        return similarities

    def mutual_similarities(self, groups: NDArray[np.int64]) -> NDArray[np.float64]:
        """Return the normalised scores among the cases in each row of positions, as a symmetric matrix."""
        if self.is_quick:
            return self._flat.among(groups)
        similarities, memo = np.ones((*groups.shape, groups.shape[1])), self._mutual_memo
        for matrix, group in zip(similarities, groups.tolist(), strict=True):
            for (i, low), (j, high) in combinations(sorted(enumerate(group), key=lambda place: place[1]), 2):
                if (low, high) not in memo:
                    memo[low, high] = align(self._cases[high], self._cases[low], self.rules).normalized_score
                matrix[i, j] = matrix[j, i] = memo[low, high]
        return similarities

    @cached_property
    def _vocabulary(self) -> attribute_merge.FlatVocabulary | None:
        return attribute_merge.flat_vocabulary(self._cases)

    @cached_property
    def _flat(self) -> attribute_merge.MutualSimilarities:
        return attribute_merge.MutualSimilarities(attribute_merge.pack(self._cases, self.rules))

    @cached_property
    def _mutual_memo(self) -> dict[tuple[int, int], float]:
        return {}

    def _changed(self, position: int) -> None:
        self._content.put(position, self._cases[position])
        for cached in ("_vocabulary", "_flat", "_mutual_memo"):
            vars(self).pop(cached, None)


def best_columns(scores: NDArray[np.float32], size: int) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    """Return the columns of each row's `size` largest scores, and those scores, best first, ties by column."""
    columns = _best_columns(np.ascontiguousarray(scores, np.float32), min(size, scores.shape[1]))
    return columns, np.take_along_axis(scores, columns, axis=1)


def _normalized(scores: NDArray[np.float64], self_score_sums: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.minimum(2 * scores / np.maximum(self_score_sums, np.finfo(float).tiny), 1)


@jit
def _best_columns(scores: NDArray[np.float32], size: int) -> NDArray[np.int64]:
    columns = np.empty((len(scores), size), np.int64)
    kept = np.empty(size, np.float32)
    for row in range(len(scores)):
        for column in range(scores.shape[1]):
            score = scores[row, column]
            if column < size or score > kept[size - 1]:
                rank = min(column, size - 1)
                while rank and score > kept[rank - 1]:
                    kept[rank], columns[row, rank] = kept[rank - 1], columns[row, rank - 1]
                    rank -= 1
                kept[rank], columns[row, rank] = score, column
    return columns
