"""Everything but the examples that a knowledge base's answers depend on, for one kind of example."""

import json
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from wixkb.analogy.prolog.rules import Rules, StoredRules
from wixkb.cases import Case
from wixkb.learning.example import KINDS, Content, Example, Kind, cases_at
from wixkb.learning.options import Options
from wixkb.learning.recipes import Recipe, recipe_for
from wixkb.sketch.fragments.variations import Variation, variations
from wixkb.support.digests import code_digest, digest
from wixkb.support.errors import WixkbError
from wixkb.support.resources import PACKAGE

PAPER_THRESHOLD = 0.9

_DERIVED = ("never_mirrored", "never_turned", "inverse_temperature", "novelty_threshold", "chosen_from")


@dataclass(frozen=True)
class Settings:
    """The first three fields are primary data. The rest follow from them and the examples."""

    kind: Kind
    fixed: Options = field(default_factory=Options)
    """What the user chose."""
    integer_labels: bool = False
    """Every label was given as an integer, and is given back as one."""
    chosen: Options = field(default_factory=Options)
    """What the knowledge base chose."""
    never_mirrored: tuple[str, ...] = ()
    """Labels that mirroring would confuse with another, as b with d."""
    never_turned: tuple[str, ...] = ()
    inverse_temperature: float = 0.0
    """The power of the labels' scores that calibrated probabilities are in proportion to."""
    novelty_threshold: float = 0.0
    """The similarity below which even the best reminding resembles nothing learned."""
    chosen_from: int = 0
    """How many examples there were when all this was chosen; 0 if it is yet to be."""

    @cached_property
    def options(self) -> Options:
        return self.chosen.overruled_by(self.fixed)

    @cached_property
    def recipe(self) -> Recipe:
        return recipe_for(self.kind, self.options)

    @cached_property
    def rules(self) -> Rules:
        return (self.options.rules or StoredRules()).load()

    @property
    def threshold(self) -> float:
        """SAGE's assimilation threshold."""
        return PAPER_THRESHOLD if self.options.threshold is None else self.options.threshold

    @property
    def mirror(self) -> bool:
        return bool(self.recipe.choices.get("mirror"))

    @property
    def turn(self) -> bool:
        return bool(self.recipe.choices.get("turn"))

    @property
    def fingerprint(self) -> str:
        """A token that changes with anything, other than the examples, that pools and chosen settings depend on."""
        code = code_digest(PACKAGE / "analogy", PACKAGE / "learning")
        return digest(self.recipe.matched.fingerprint, self.rules.fingerprint, code)

    def primary(self) -> "Settings":
        """Return these settings with nothing chosen yet."""
        return Settings(self.kind, self.fixed, self.integer_labels)

    def case_of(self, content: Content, name: str = "example") -> Case:
        """Return the case that is matched and generalised."""
        return self.recipe.matched.view(content, name).case

    def cases_of(self, examples: Sequence[Example]) -> list[Case]:
        return cases_at(self.recipe.matched, examples)

    def with_choices(self, **choices: Any) -> "Settings":
        """Return these settings with other choices, named as in `Options`. What the user fixed still overrules."""
        return replace(self, chosen=replace(self.chosen, **choices))

    def variations_of(self, label: str) -> list[Variation]:
        mirror, turn = self.mirror and label not in self.never_mirrored, self.turn and label not in self.never_turned
        return variations(mirror=mirror, turn=turn)

    def with_label_renamed(self, label: str, new_label: str) -> "Settings":
        return self._with_exempt(lambda labels: {new_label if each == label else each for each in labels})

    def without_labels(self, gone: Set[str]) -> "Settings":
        return self._with_exempt(lambda labels: set(labels) - gone)

    def _with_exempt(self, change: Callable[[tuple[str, ...]], Set[str]]) -> "Settings":
        never_mirrored, never_turned = (
            tuple(sorted(change(each))) for each in (self.never_mirrored, self.never_turned)
        )
        return replace(self, never_mirrored=never_mirrored, never_turned=never_turned)

    def summary(self) -> dict[str, Any]:
        """Return the choices that bear on this kind of example, by the names of the options that would fix them."""
        summary = {"threshold": self.threshold, **self.recipe.choices, "rules": self.rules.name}
        if "mirror" in summary:
            summary |= {"never_mirrored": self.never_mirrored, "never_turned": self.never_turned}
        return summary | {"fixed": list(self.fixed.given()), "chosen_from": self.chosen_from}

    def to_json(self) -> str:
        fields: dict[str, Any] = {
            "kind": self.kind,
            "options": self.fixed.to_fields(),
            "integer_labels": self.integer_labels,
        }
        if self.chosen_from:
            derived = {name: getattr(self, name) for name in _DERIVED} | {"chosen": self.chosen.to_fields()}
            fields |= {"derived": derived, "fingerprint": self.fingerprint}
        return json.dumps(fields, sort_keys=True)

    @classmethod
    def from_json(cls, text: str) -> "Settings":
        """Read what any version's `to_json` wrote. What was chosen is kept only if its fingerprint still fits."""
        try:
            fields = json.loads(text)
            if fields["kind"] not in KINDS:
                raise ValueError(f"{fields['kind']!r} is no kind of example")
            primary = cls(fields["kind"], Options.from_fields(fields["options"]), bool(fields["integer_labels"]))
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise WixkbError(f"These are not wixkb's settings ({error!r}). Export the knowledge base again.") from None
        try:
            values = {name: type(getattr(primary, name))(fields["derived"][name]) for name in _DERIVED}
            settings = replace(primary, chosen=Options.from_fields(fields["derived"]["chosen"]), **values)
        except (AttributeError, KeyError, TypeError, ValueError, WixkbError):
            return primary
        return settings if settings.fingerprint == fields.get("fingerprint") else primary
