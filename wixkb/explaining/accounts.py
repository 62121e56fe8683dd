"""One mapping, told in parts or in facts: what corresponds, what is missing and what is extra."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count, product
from string import ascii_uppercase
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wixkb.analogy.generalization import Generalization
from wixkb.analogy.rules import Rules
from wixkb.analogy.sme import Mapping, check_mapping
from wixkb.analogy.worker import atom
from wixkb.cases import Case
from wixkb.explaining.attribution import likenesses
from wixkb.explaining.figures import Figure
from wixkb.explaining.findings import Correspondence, Difference, Share
from wixkb.explaining.naming import listed, phrase, with_article
from wixkb.explaining.pictures import Panel, pair_svg


@dataclass(frozen=True, eq=False)
class Match:
    """The very pairs that were scored, from a reminding's case to the probe."""

    base: Case
    probe: Case
    pairs: NDArray[np.int32]
    rules: Rules

    @cached_property
    def mapping(self) -> Mapping:
        """These pairs as Prolog checks and scores them. Those of fragments list only entities."""
        is_packed = self.probe.attributes is not None
        return check_mapping(self.base, self.probe, self.pairs.tolist(), rules=self.rules, complete=is_packed)


@dataclass(frozen=True, eq=False)
class Account:
    """How the input compares with one reminding."""

    reminding: Share
    correspondences: list[Correspondence]
    differences: list[Difference]
    match: Match = field(repr=False)
    figures: tuple[Figure, Figure] | None = field(default=None, repr=False)
    """The input's and the reminding's, for drawings."""
    decisive: int | None = None
    """The section of the input to highlight."""

    @cached_property
    def svg(self) -> str | None:
        """The drawing beside its reminding: SVG with no script, style or outside reference. Descriptions have none."""
        if self.figures is None:
            return None
        label, name, *_ = self.reminding
        captions = ("This drawing", ""), (str(label), ", ".join(filter(None, (name, self.figures[1].pose))))
        panels = [
            Panel(
                self.figures[side],
                *captions[side],
                [(each.mark, each.sections[side]) for each in self.correspondences],
                [(each.mark, each.sections) for each in self.differences if each.kind == kind],
                None if side else self.decisive,
            )
            for side, kind in enumerate(("extra", "missing"))
        ]
        return pair_svg(panels, f"The drawing beside {name} of {label}")

    def proof(self) -> Iterator[str]:
        """Yield the lines of each finding's grounds, then Prolog's own scoring of the mapping."""
        claims = [(each.text, each.grounds) for each in self.correspondences]
        claims += [(f"{each.kind.title()}: {each.part}.", each.grounds) for each in self.differences]
        for claim, grounds in claims:
            yield from (claim, *(f"  {ground}" for ground in grounds))
        scoring = self.match.mapping.explain_score()
        yield from (scoring.sentence, *(f"  {premise.sentence}" for premise in scoring.premises))

    def to_json(self) -> dict[str, Any]:
        return {
            "reminding": self.reminding.to_json(),
            "correspondences": [each.to_json() for each in self.correspondences],
            "differences": [each.to_json() for each in self.differences],
        }


def account_in_parts(reminding: Share, match: Match, figure: Figure, remembered: Figure, decisive: int) -> Account:
    """Have `rules/account.pl` derive the account of a mapping between two drawings."""
    pairs = match.pairs[match.pairs[:, 0] < len(match.base.entities)]
    is_packed = match.probe.attributes is not None
    alike = likenesses(match.base, match.probe, pairs, match.rules) if is_packed else np.ones(len(pairs))
    mapping = ",".join(f"pair({base},{target},{each:.4f})" for (base, target), each in zip(pairs, alike, strict=True))
    findings = match.rules.table().ask(f"account({_as_prolog(remembered)},{_as_prolog(figure)},[{mapping}])")
    likeness = dict(zip(pairs[:, 1].tolist(), alike.tolist(), strict=True))
    correspondences: list[Correspondence] = []
    differences: list[Difference] = []
    letters = _letters()
    for kind, *found in findings:
        if kind == "corresponds":
            theirs, ours, traits, close = found
            grounds = [
                f"{match.base.entities[base]} corresponds to {match.probe.entities[target]}"
                + (f": they share {likeness[target]:.0%} of their facts." if is_packed else ".")
                for _, base, target in close
            ]
            shared = {family: word for _, family, word in traits}
            mark = str(len(correspondences) + 1)
            correspondences.append(_correspondence(mark, (figure, ours), (remembered, theirs), shared, grounds))
        else:
            side, case = (remembered, match.base) if kind == "missing" else (figure, match.probe)
            for name, sections in _named_sections(side, *found[:2]):
                alone = [entity for entity in found[2] if side.owners[entity] in sections]
                grounds = [f"{case.entities[entity]} lies on it and has no close partner." for entity in alone]
                probability = None if side.probabilities is None else float(side.probabilities[sections].mean())
                differences.append(Difference(kind, next(letters), name, probability, grounds, tuple(sections)))
    return Account(reminding, correspondences, differences, match, (figure, remembered), decisive)


def account_in_facts(reminding: Share, match: Match, item: Generalization) -> Account:
    """Give the account of a mapping between two descriptions, from Prolog's own inferences."""
    mapping, probe = match.mapping, match.probe
    facts: dict[str, list[str]] = {target: [] for _, target in mapping.entities}
    for _, fact in mapping.top_expressions:
        for word in dict.fromkeys(re.findall(r'"(?:[^"\\]|\\.)*"|[^\s()]+', fact)):
            facts.get(word, []).append(fact)
    correspondences = []
    for number, (base, target) in enumerate(mapping.entities, 1):
        holders = [
            f"{left} corresponds to {right}." for left, right in mapping.top_expressions if right in facts[target]
        ]
        text = f"{target} plays the part of {base}."
        correspondences.append(Correspondence(str(number), [target], [base], facts[target], text, holders))
    letters, differences = _letters(), []
    for inference in mapping.inferences:
        support = mapping.explain_inference(inference)
        root = match.base.texts.index(support.items[0])
        probability = None if item.is_outlier else int(item.counts[root]) / len(item.members)
        differences.append(Difference("missing", next(letters), inference, probability, support.text.splitlines()))
    for root in np.setdiff1d(probe.roots, match.pairs[:, 1]):
        differences.append(Difference("extra", next(letters), probe.texts[root], None, ["It has no partner."]))
    return Account(reminding, correspondences, differences, match)


def _as_prolog(figure: Figure) -> str:
    parts = []
    for number, part in enumerate(figure.parts):
        traits = ",".join(f"{family}-{atom(word)}" for family, word in part.traits.items())
        sections = (f"section({each},{np.flatnonzero(figure.owners == each).tolist()})" for each in figure.of([number]))
        parts.append(f"part({number},[{traits}],[{','.join(sections)}])")
    return f"[{','.join(parts)}]"


def _correspondence(
    mark: str,
    ours: tuple[Figure, list[int]],
    theirs: tuple[Figure, list[int]],
    shared: dict[str, str],
    grounds: list[str],
) -> Correspondence:
    parts, counterparts = ([figure.parts[each].name for each in numbers] for figure, numbers in (ours, theirs))
    if len(parts) == len(counterparts) == 1 and "kind" in shared:
        text = f"Both have {with_article(phrase(shared))}."
    else:
        text = f"Its {listed(parts)[4:]} {'match' if parts[1:] else 'matches'} {listed(counterparts)} there."
    sections = ours[0].of(ours[1]), theirs[0].of(theirs[1])
    return Correspondence(mark, parts, counterparts, list(shared.values()), text, grounds, sections)


def _named_sections(figure: Figure, part: int, sections: Sequence[int]) -> list[tuple[str, list[int]]]:
    """Name the whole part if these are all of its sections, and otherwise each of them."""
    if sections == figure.of([part]):
        return [(figure.parts[part].name, list(sections))]
    return [(figure.sections[section].name, [section]) for section in sections]


def _letters() -> Iterator[str]:
    return ("".join(letters) for size in count(1) for letters in product(ascii_uppercase, repeat=size))
