"""One mapping, told in parts or in facts: what corresponds, what is missing and what is extra."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count, product
from string import ascii_uppercase
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wixkb.analogy.generalization import Generalization
from wixkb.analogy.prolog.rules import Rules
from wixkb.analogy.prolog.worker import quoted
from wixkb.analogy.sme.mapping import Mapping
from wixkb.analogy.sme.matching import check_mapping
from wixkb.analogy.sme.worths import attribute_overlaps
from wixkb.cases import Case, Term
from wixkb.explaining.figures import Figure
from wixkb.explaining.findings import Correspondence, Difference, WeighedReminding
from wixkb.explaining.svg import Panel, pair_svg
from wixkb.sketch.naming import phrase, with_article

BOTH_HAVE = "Both have "


@dataclass(frozen=True, eq=False)
class Match:
    """The very pairs that were scored, from a reminding's case to the probe."""

    base: Case
    probe: Case
    pairs: NDArray[np.int32]
    rules: Rules

    @cached_property
    def mapping(self) -> Mapping:
        """These pairs, with every attribute that they imply, as Prolog checks and scores them."""
        return check_mapping(self.base, self.probe, self.pairs.tolist(), rules=self.rules, complete=False)


@dataclass(frozen=True, eq=False)
class Account:
    """How the input compares with one reminding."""

    reminding: WeighedReminding
    correspondences: list[Correspondence]
    differences: list[Difference]
    match: Match = field(repr=False)
    figures: tuple[Figure, Figure] | None = field(default=None, repr=False)
    """The input's and the reminding's, for drawings."""
    highlighted: int | None = None
    """The input's decisive section."""

    @cached_property
    def svg(self) -> str | None:
        """The drawing beside its reminding: SVG with no script, style or outside reference. Descriptions have none."""
        if self.figures is None:
            return None
        label, name, *_ = self.reminding
        titles = "This drawing", str(label)
        panels = [
            Panel(
                self.figures[side],
                titles[side],
                [name, self.figures[1].pose] if side else [],
                [(each.mark, each.sections[side]) for each in self.correspondences],
                [(each.mark, each.sections) for each in self.differences if each.kind == kind],
                None if side else self.highlighted,
            )
            for side, kind in enumerate(("extra", "missing"))
        ]
        return pair_svg(panels, f"The drawing beside {name} of {label}")

    def proof(self) -> Iterator[str]:
        """Yield the lines of each finding's grounds, then Prolog's own scoring of the mapping."""
        findings: list[Correspondence | Difference] = [*self.correspondences, *self.differences]
        for finding in findings:
            yield from (finding.text, *(f"  {ground}" for ground in self._grounds(finding)))
        scoring = self.match.mapping.explain_score()
        yield from (scoring.sentence, *(f"  {premise.sentence}" for premise in scoring.premises))

    def _grounds(self, finding: Correspondence | Difference) -> list[str]:
        if isinstance(finding, Difference) and finding.grounds is None:
            return self.match.mapping.explain_inference(finding.part).text.splitlines()
        return finding.grounds or []

    def to_json(self) -> dict[str, Any]:
        return {
            "reminding": self.reminding.to_json(),
            "correspondences": [each.to_json() for each in self.correspondences],
            "differences": [each.to_json() for each in self.differences],
        }


def account_in_parts(
    reminding: WeighedReminding, match: Match, figure: Figure, remembered: Figure, highlighted: int | None
) -> Account:
    """Have `rules/account.pl` derive the account of a mapping between two drawings."""
    pairs = match.pairs[match.pairs[:, 0] < len(match.base.entities)]
    alike = attribute_overlaps(match.base, match.probe, pairs, match.rules)
    mapping = ",".join(f"pair({base},{target},{each:.4f})" for (base, target), each in zip(pairs, alike, strict=True))
    findings = match.rules.table().ask(f"account({_as_prolog(remembered)},{_as_prolog(figure)},[{mapping}])")
    likeness = dict(zip(pairs[:, 1].tolist(), alike.tolist(), strict=True))
    correspondences: list[Correspondence] = []
    differences: list[Difference] = []
    letters = _letters()
    for kind, *found in findings:
        if kind == "corresponds":
            theirs, ours, traits, make, close = found
            grounds = [
                f"{match.base.entities[base]} corresponds to {match.probe.entities[target]}"
                + (f": they share {likeness[target]:.0%} of their facts." if likeness[target] < 1 else ".")
                for _, base, target in close
            ]
            shared = {family: word for _, family, word in traits}
            sides, mark = ((figure, ours), (remembered, theirs)), str(len(correspondences) + 1)
            correspondences.append(_correspondence(mark, sides, shared, make == "alike", grounds))
        else:
            side, case = (remembered, match.base) if kind == "missing" else (figure, match.probe)
            sections, alone = found
            grounds = [f"{case.entities[entity]} lies on it and has no close partner." for entity in alone]
            grounds.append("Too little of it is closely paired with any one part that has no better match.")
            probability = None if side.probabilities is None else float(side.probabilities[sections].mean())
            differences.append(Difference(kind, next(letters), side.name(sections), probability, grounds, sections))
    return Account(reminding, correspondences, differences, match, (figure, remembered), highlighted)


def account_in_facts(reminding: WeighedReminding, match: Match, item: Generalization) -> Account:
    """Give the account of a mapping between two descriptions, from Prolog's own inferences."""
    mapping, probe = match.mapping, match.probe
    holders: dict[str, list[tuple[str, str]]] = {target: [] for _, target in mapping.entities}
    terms = dict(zip(probe.texts, probe.terms, strict=True))
    for pair in mapping.top_expressions:
        for entity in _entities_in(terms[pair[1]]):
            holders[entity].append(pair)
    correspondences = []
    for number, (base, target) in enumerate(mapping.entities, 1):
        facts, text = [fact for _, fact in holders[target]], f"{target} stands for {base}."
        grounds = [f"{theirs} corresponds to {ours}." for theirs, ours in holders[target]]
        correspondences.append(Correspondence(str(number), [target], [base], facts, text, grounds))
    letters, differences = _letters(), []
    for inference in mapping.inferences:
        probability = None
        if not item.is_outlier:
            source = match.base.texts.index(mapping.explain_inference(inference).items[0])
            probability = int(item.counts[source]) / len(item.members)
        differences.append(Difference("missing", next(letters), inference, probability, None))
    for root in np.setdiff1d(probe.roots, match.pairs[:, 1]):
        differences.append(Difference("extra", next(letters), probe.texts[root], None, ["It has no partner."]))
    return Account(reminding, correspondences, differences, match)


def _as_prolog(figure: Figure) -> str:
    parts = []
    for number, part in enumerate(figure.parts):
        traits = ",".join(f"{family}-{quoted(word)}" for family, word in part.traits.items())
        sections = (f"section({each},{np.flatnonzero(figure.owners == each).tolist()})" for each in figure.of([number]))
        parts.append(f"part({number},[{traits}],[{','.join(sections)}],{figure.touching[number]})")
    return f"[{','.join(parts)}]"


def _correspondence(
    mark: str, sides: Sequence[tuple[Figure, list[int]]], shared: dict[str, str], is_alike: bool, grounds: list[str]
) -> Correspondence:
    parts, counterparts = ([figure.parts[each].name for each in numbers] for figure, numbers in sides)
    places = {figure.parts[numbers[0]].traits.get("place") for figure, numbers in sides}
    here, there = (figure.name_together(numbers) for figure, numbers in sides)
    if not is_alike:
        text = f"Where this has {here}, that one has {there}."
    elif len(parts) == len(counterparts) == len(places) == 1 and "kind" in shared:
        text = f"{BOTH_HAVE}{with_article(phrase(shared))}."
    else:
        text = f"{here[0].upper()}{here[1:]} {'match' if parts[1:] else 'matches'} {there} there."
    ours, theirs = (figure.of(numbers) for figure, numbers in sides)
    return Correspondence(mark, parts, counterparts, list(shared.values()), text, grounds, is_alike, (ours, theirs))


def _entities_in(term: Term) -> set[str]:
    return {term} if isinstance(term, str) else set().union(*map(_entities_in, term[1:]))


def _letters() -> Iterator[str]:
    return ("".join(letters) for size in count(1) for letters in product(ascii_uppercase, repeat=size))
