"""The choices that shape how a knowledge base learns. A user may fix any of them; it makes the rest itself."""

from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

import numpy as np

from wixkb.analogy.prolog.rules import MAX_SECONDS, SHIPPED_RULES, StoredRules, load_rules
from wixkb.ink.measures import MEASURES, Measure
from wixkb.sketch.fragments.families import DETAILS, Detail
from wixkb.sketch.fragments.focus import FOCUSES, Focus
from wixkb.sketch.fragments.normalization import POSES, Pose
from wixkb.sketch.parts import ATTRIBUTES
from wixkb.support.errors import WixkbError

Preset = Literal["default", "paper"]
PRESETS: tuple[Preset, ...] = get_args(Preset)


@dataclass(frozen=True)
class Options:
    """`None` leaves a choice open."""

    preset: Preset | None = None
    pose: Pose | None = None
    detail: Detail | None = None
    focus: Focus | None = None
    mirror: bool | None = None
    turn: bool | None = None
    flip: bool | None = None
    threshold: float | None = None
    attributes: tuple[str, ...] | None = None
    closed_only: bool | None = None
    keep_texture: bool | None = None
    measures: tuple[Measure, ...] | None = None
    rules: StoredRules | None = None
    """May be given as anything that `load_rules` takes."""

    def __post_init__(self) -> None:
        for name, value in self.given().items():
            if isinstance(value, np.generic):  # As a parameter search gives them.
                object.__setattr__(self, name, value.item())
        for name, value in self.given("mirror", "turn", "flip", "closed_only", "keep_texture").items():
            if value not in (True, False):
                raise WixkbError(f"{name} must be True, False or None, not {value!r}.")
        _check("preset", self.preset, PRESETS)
        _check("pose", self.pose, POSES)
        _check("detail", self.detail, DETAILS)
        _check("focus", self.focus, FOCUSES)
        if self.attributes is not None:
            object.__setattr__(self, "attributes", tuple(self.attributes))
            for attribute in self.attributes:
                _check("attribute", attribute, tuple(ATTRIBUTES))
        if self.measures is not None:
            for name in (given := [self.measures] if isinstance(self.measures, str) else [*self.measures]):
                _check("measure", name, MEASURES)
            object.__setattr__(self, "measures", tuple(name for name in MEASURES if name in given))
        if self.threshold is not None and not (isinstance(self.threshold, int | float) and 0 <= self.threshold <= 1):
            raise WixkbError(f"The assimilation threshold must be from 0 to 1, not {self.threshold!r}.")
        if self.rules is not None and not isinstance(self.rules, StoredRules):
            object.__setattr__(self, "rules", load_rules(self.rules).stored())

    def given(self, *names: str) -> dict[str, Any]:
        """Return the choices that are not open: all of them, or those among `names`."""
        return {name: value for name in names or vars(self) if (value := getattr(self, name)) is not None}

    def overruled_by(self, later: Options) -> Options:
        return replace(self, **later.given())

    def to_fields(self) -> dict[str, Any]:
        return self.given() | ({} if self.rules is None else {"rules": self.rules._asdict()})

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> Options:
        """Read what `to_fields` wrote. It may come from an imported file, and so never names a file to load."""
        if fields.get("rules") is None:
            return cls(**fields)
        name, source, defaults, seconds = StoredRules(**fields["rules"])
        if not (source or name in SHIPPED_RULES) or not 0 < seconds <= MAX_SECONDS:
            raise ValueError(f"the rules {name!r} have no text, or no time limit")
        return cls(**{**fields, "rules": StoredRules(str(name), str(source), str(defaults), float(seconds))})


def _check(name: str, value: object, allowed: tuple[str, ...]) -> None:
    if value is not None and value not in allowed:
        raise WixkbError(f"There is no {name} {value!r}. Choose from {', '.join(allowed)}.")
