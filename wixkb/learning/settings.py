"""Everything but the examples that a knowledge base's answers depend on, for one kind of example."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from wixkb.analogy.prolog.rules import Rules, StoredRules
from wixkb.cases import Case
from wixkb.learning.example import KINDS, Content, Example, Kind, cases_at
from wixkb.learning.options import Options
from wixkb.learning.profiles import Profile
from wixkb.learning.recipes import Recipe, recipe_for
from wixkb.learning.twins import Twins
from wixkb.sketch.fragments.variations import Variation, variations
from wixkb.support.digests import code_digest, digest
from wixkb.support.errors import WixkbError
from wixkb.support.resources import PACKAGE

PAPER_THRESHOLD = 0.9
_FEWEST_UPRIGHT = 5
"""So many labels that stand one way are a script. Fewer may only happen to, and would lose to rivals that turn."""


class Basis(NamedTuple):
    """What the choices for the whole knowledge base were made from."""

    examples: int = 0
    """How many there were; 0 if nothing has been chosen yet."""
    sample: tuple[tuple[str, ...], ...] = ()
    """The start of each sampled example's digest, label by label."""
    tolerance: float = 0.0
    """The share of that sample which may change before the choices could."""


@dataclass(frozen=True)
class Settings:
    """The first four fields are primary data. The rest follow from them and the examples."""

    kind: Kind
    fixed: Options = field(default_factory=Options)
    """What the user chose."""
    integer_labels: bool = False
    """Every label was given as an integer, and is given back as one."""
    integers: frozenset[str] = frozenset()
    """Otherwise, those that were. They are given back as integers again once the others are forgotten."""
    chosen: Options = field(default_factory=Options)
    """What the knowledge base chose."""
    basis: Basis = field(default_factory=Basis)
    inverse_temperature: float = 0.0
    """The power of the labels' scores that their probabilities are in proportion to."""
    profiles: Mapping[str, Profile] = field(default_factory=dict, hash=False)
    twins: frozenset[Twins] = frozenset()

    @cached_property
    def options(self) -> Options:
        return self.chosen.overruled_by(self.fixed)

    @cached_property
    def recipe(self) -> Recipe:
        return recipe_for(self.kind, self.options)

    @cached_property
    def rules(self) -> Rules:
        return (self.options.rules or StoredRules()).load()

    def threshold_of(self, label: str, size: int) -> float:
        """Return SAGE's assimilation threshold for a label with so many examples."""
        if self.fixed.threshold is not None:
            return self.fixed.threshold
        return min(self.profiles[label].threshold(size), PAPER_THRESHOLD)

    @property
    def mirror(self) -> bool:
        return bool(self.recipe.choices.get("mirror"))

    @property
    def turn(self) -> bool:
        return bool(self.recipe.choices.get("turn"))

    @property
    def flip(self) -> bool:
        return bool(self.recipe.choices.get("flip"))

    @property
    def fingerprint(self) -> str:
        """A token that changes with anything, other than the examples, that pools and chosen settings depend on."""
        code = code_digest(PACKAGE / "analogy", PACKAGE / "learning")
        return digest(self.recipe.matched.fingerprint, self.rules.fingerprint, code)

    def primary(self) -> Settings:
        """Return these settings with nothing chosen yet."""
        return Settings(self.kind, self.fixed, self.integer_labels, self.integers)

    def is_integer(self, label: str) -> bool:
        return self.integer_labels or label in self.integers

    def with_labels(self, are_integers: Mapping[str, bool]) -> Settings:
        """Return these settings for the labels that there now are, given whether each was taught as an integer."""
        integers = frozenset(label for label, is_integer in are_integers.items() if is_integer)
        are_all = len(integers) == len(are_integers)
        return replace(self, integer_labels=are_all and bool(integers), integers=frozenset() if are_all else integers)

    def case_of(self, content: Content, name: str = "example") -> Case:
        """Return the case that is matched and generalised."""
        return self.recipe.matched.view(content, name).case

    def cases_of(self, examples: Sequence[Example]) -> list[Case]:
        return cases_at(self.recipe.matched, examples)

    def with_choices(self, **choices: Any) -> Settings:
        """Return these settings with other choices, named as in `Options`. What the user fixed still overrules."""
        return replace(self, chosen=replace(self.chosen, **choices))

    @property
    def variations(self) -> list[Variation]:
        """Those that any label may appear in."""
        return variations(mirror=self.mirror, turn=self.turn, flip=self.flip)

    @cached_property
    def never_mirrored(self) -> frozenset[str]:
        """The labels that mirroring would make into another and, unless the user asked, those that face one way."""
        habitual = [label for label, each in self.profiles.items() if each.faces_one_way and not self.fixed.mirror]
        return frozenset(habitual).union(*(pair[:2] for pair in self.twins if not pair.by_turning))

    @cached_property
    def never_turned(self) -> frozenset[str]:
        """The same, of turning and flipping."""
        habitual = [label for label, each in self.profiles.items() if each.stands_one_way]
        is_exempt = len(habitual) >= _FEWEST_UPRIGHT and not (self.fixed.turn or self.fixed.flip)
        return frozenset(habitual if is_exempt else ()).union(*(pair[:2] for pair in self.twins if pair.by_turning))

    def variations_of(self, label: str) -> list[Variation]:
        mirror, is_free = self.mirror and label not in self.never_mirrored, label not in self.never_turned
        return variations(mirror=mirror, turn=self.turn and is_free, flip=self.flip and is_free)

    def summary(self) -> dict[str, Any]:
        """Return the choices that bear on this kind of example, by the names of the options that would fix them."""
        summary = {**self.recipe.choices, "rules": self.rules.name}
        if "mirror" in summary:
            summary |= {name: tuple(sorted(getattr(self, name))) for name in ("never_mirrored", "never_turned")}
        return summary | {"fixed": list(self.fixed.given()), "chosen_from": self.basis.examples}

    def to_json(self) -> str:
        fields: dict[str, Any] = {
            "kind": self.kind,
            "options": self.fixed.to_fields(),
            "integer_labels": self.integer_labels,
            "integers": sorted(self.integers),
        }
        if self.basis.examples:
            fields["fingerprint"] = self.fingerprint
            fields["derived"] = {
                "chosen": self.chosen.to_fields(),
                "basis": self.basis,
                "inverse_temperature": self.inverse_temperature,
                "profiles": dict(self.profiles),
                "twins": sorted(self.twins),
            }
        return json.dumps(fields, sort_keys=True)

    @classmethod
    def from_json(cls, text: str) -> Settings:
        """Read what any version's `to_json` wrote. What was chosen is kept only if its fingerprint still fits."""
        try:
            fields = json.loads(text)
            if fields["kind"] not in KINDS:
                raise ValueError(f"{fields['kind']!r} is no kind of example")
            labels = bool(fields["integer_labels"]), frozenset(fields.get("integers", ()))
            primary = cls(fields["kind"], Options.from_fields(fields["options"]), *labels)
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise WixkbError(f"These are not wixkb's settings ({error!r}). Export the knowledge base again.") from None
        try:
            settings = primary._with_derived(**fields["derived"])
        except AttributeError, KeyError, TypeError, ValueError, WixkbError:
            return primary
        return settings if settings.fingerprint == fields.get("fingerprint") else primary

    def _with_derived(self, chosen: Any, basis: Any, inverse_temperature: Any, profiles: Any, twins: Any) -> Settings:
        examples, sample, tolerance = basis
        return replace(
            self,
            chosen=Options.from_fields(chosen),
            basis=Basis(int(examples), tuple(map(tuple, sample)), float(tolerance)),
            inverse_temperature=float(inverse_temperature),
            profiles={
                label: Profile._make(
                    kind(value) for kind, value in zip(Profile.__annotations__.values(), values, strict=True)
                )
                for label, values in profiles.items()
            },
            twins=frozenset(Twins(str(first), str(second), bool(by_turning)) for first, second, by_turning in twins),
        )
