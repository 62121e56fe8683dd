"""How a knowledge base learns and judges: what it chose for itself, and what its user fixed."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from wixkb.cases import Case
from wixkb.learning.example import Content, Example, Kind
from wixkb.sketch.encoder import PRESETS, Encoder, Preset
from wixkb.sketch.fragments.families import DETAILS, Detail
from wixkb.sketch.fragments.normalization import POSES, Pose
from wixkb.sketch.fragments.variations import Variation, variations
from wixkb.sketch.parts import ATTRIBUTES
from wixkb.support.errors import WixkbError
from wixkb.support.threads import batched, on_all_cores


@dataclass(frozen=True)
class Options:
    """Choices that overrule the knowledge base's own. `None` leaves a choice to it."""

    preset: Preset | None = None
    pose: Pose | None = None
    detail: Detail | None = None
    mirror: bool | None = None
    turn: bool | None = None
    threshold: float | None = None
    attributes: tuple[str, ...] | None = None
    closed_only: bool | None = None
    keep_texture: bool | None = None

    def __post_init__(self) -> None:
        _check("preset", self.preset, PRESETS)
        _check("pose", self.pose, POSES)
        _check("detail", self.detail, DETAILS)
        if self.attributes is not None:
            object.__setattr__(self, "attributes", tuple(self.attributes))
            for attribute in self.attributes:
                _check("attribute", attribute, tuple(ATTRIBUTES))
        if self.threshold is not None and not 0 <= self.threshold <= 1:
            raise WixkbError(f"The assimilation threshold must be from 0 to 1, not {self.threshold}.")

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None}

    def overruled_by(self, later: "Options") -> "Options":
        return replace(self, **later.given())


@dataclass(frozen=True)
class Settings:
    """Everything but the examples that a knowledge base's answers depend on, for one kind of example."""

    kind: Kind
    options: Options = field(default_factory=Options)
    encoder: Encoder = field(default_factory=Encoder)
    threshold: float = 0.9
    mirror: bool = False
    turn: bool = False
    never_mirrored: tuple[str, ...] = ()
    """Labels that mirroring would confuse with another, as b with d."""
    never_turned: tuple[str, ...] = ()
    decisiveness: float = 5.0
    """The power of the labels' scores that calibrated probabilities are in proportion to."""
    familiarity: float = 0.55
    """The similarity below which even the best reminding resembles nothing learned."""
    chosen_from: int = 0
    """How many examples there were when all this was chosen."""
    integer_labels: bool = False
    """Every label was given as an integer, and is given back as one."""

    @property
    def uses_fragments(self) -> bool:
        return self.kind == "drawing" and self.encoder.preset == "default"

    def case_of(self, content: Content, name: str = "drawing") -> Case:
        """Return the case that is matched and generalised."""
        return replace(content, name=name) if isinstance(content, Case) else self.encoder.for_matching(content, name)

    def cases_of(self, examples: Sequence[Example]) -> list[Case]:
        """Encode examples on all cores, each named by its id."""
        batches = on_all_cores(
            lambda batch: [self.case_of(each.content, each.id) for each in batch], batched(examples, 32)
        )
        return [case for batch in batches for case in batch]

    def changed(self, **choices: Any) -> "Settings":
        """Return these settings with other choices, named as in `Options`, except where the options fix them."""
        choices |= self.options.given()
        of_encoder = {name: choices.pop(name) for name in vars(self.encoder) if name in choices}
        return replace(self, encoder=replace(self.encoder, **of_encoder), **choices)

    def variations_of(self, label: str) -> list[Variation]:
        mirror, turn = self.mirror and label not in self.never_mirrored, self.turn and label not in self.never_turned
        return variations(mirror=mirror, turn=turn)

    def renaming(self, label: str, new_label: str | None) -> "Settings":
        """Return these settings with a label renamed or, for `None`, no longer mentioned."""

        def renamed(labels: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(sorted(set(filter(None, (new_label if each == label else each for each in labels)))))

        return replace(self, never_mirrored=renamed(self.never_mirrored), never_turned=renamed(self.never_turned))

    def summary(self) -> dict[str, Any]:
        """Return the choices that bear on this kind of example, by the names of the options that would fix them."""
        chosen: dict[str, Any] = {"threshold": self.threshold}
        if self.kind == "drawing":
            chosen |= asdict(self.encoder)
        if self.uses_fragments:
            names = ("mirror", "never_mirrored", "turn", "never_turned")
            chosen |= {name: getattr(self, name) for name in names}
        else:
            chosen = {name: value for name, value in chosen.items() if name not in ("pose", "detail", "keep_texture")}
        return chosen | {"fixed": list(self.options.given()), "chosen_from": self.chosen_from}

    def to_json(self) -> str:
        return json.dumps(asdict(self), sort_keys=True)

    @classmethod
    def from_json(cls, text: str) -> "Settings":
        """Read what `to_json` wrote. It may come from an imported file, so it is checked."""
        try:
            fields = json.loads(text)
            encoder = Encoder(**Options(**fields.pop("encoder")).given())
            options = Options(**fields.pop("options"))
            blank = cls(fields["kind"])
            values = {name: type(getattr(blank, name))(value) for name, value in fields.items()}
            return replace(blank, options=options, encoder=encoder, **values)
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise WixkbError(f"These are not wixkb's settings ({error!r}). Export the knowledge base again.") from None


def _check(name: str, value: object, allowed: tuple[str, ...]) -> None:
    if value is not None and value not in allowed:
        raise WixkbError(f"There is no {name} {value!r}. Choose from {', '.join(allowed)}.")
