"""What a preset is: the levels at which an example is described, and how remindings become an answer."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import Any

from wixkb.cases.level import Facts, Level
from wixkb.learning import strangers
from wixkb.learning.decisions import BestReminding, Decision, KernelRidge
from wixkb.learning.descriptions import StructuredFacts
from wixkb.learning.example import Kind
from wixkb.learning.options import Options, Preset
from wixkb.sketch.fragments.families import Detail
from wixkb.sketch.fragments.level import FragmentLevel
from wixkb.sketch.level import SketchLevel
from wixkb.sketch.parts import DEFAULT_ATTRIBUTES
from wixkb.sketch.parts.level import PartLevel
from wixkb.sketch.strokes.level import StrokeLevel

_KERNEL_RIDGES: dict[Detail, KernelRidge] = {
    "coarse": KernelRidge(first=10, second=48, clear_lead=0.6, small_library=160),
    "fine": KernelRidge(first=32, second=200, clear_lead=0.25, small_library=1100),
}


@dataclass(frozen=True)
class Recipe:
    matched: Level
    """What MAC/FAC retrieves by and SAGE generalises. It alone decides an answer."""
    stated: tuple[Level, ...]
    """What RDF states of an example and of a generalisation."""
    drawn: SketchLevel | None
    """What an explanation draws and names. With nothing to draw, it speaks of facts."""
    decision: Decision
    expectation: strangers.Expectation = field(compare=False)
    """How like a label an input must be. It follows from the matched level."""
    choices: dict[str, Any]
    """The value of each option that bears on this recipe."""


def recipe_for(kind: Kind, options: Options) -> Recipe:
    return _PRESETS[options.preset or "default"](options) if kind == "drawing" else _descriptions(options)


def _default(options: Options) -> Recipe:
    fragments = FragmentLevel(**options.given("pose", "detail", "focus", "keep_texture", "measures"))
    parts, strokes = PartLevel(**options.given("closed_only")), StrokeLevel(fragments.keep_texture)
    choices = {
        "preset": "default",
        "mirror": False,
        "turn": False,
        "flip": False,
        "closed_only": False,
        "attributes": parts.attributes,
    }
    choices |= asdict(fragments)
    return Recipe(
        matched=fragments,
        stated=(parts, strokes, fragments),
        drawn=strokes,
        decision=_KERNEL_RIDGES[fragments.detail],
        expectation=partial(strangers.of_fragments, is_fine=fragments.detail == "fine"),
        choices=choices | options.given(*choices),
    )


def _paper(options: Options) -> Recipe:
    parts = PartLevel(strips_texture=False, **options.given("closed_only"))
    chosen = replace(parts, attributes=DEFAULT_ATTRIBUTES if options.attributes is None else options.attributes)
    choices = {"preset": "paper", "attributes": chosen.attributes, "closed_only": parts.closed_only}
    return Recipe(
        matched=chosen,
        stated=(parts,),
        drawn=chosen,
        decision=BestReminding(),
        expectation=strangers.of_parts,
        choices=choices,
    )


def _descriptions(options: Options) -> Recipe:
    is_paper = options.preset == "paper"
    return Recipe(
        matched=Facts() if is_paper else StructuredFacts(),
        stated=(Facts(),),
        drawn=None,
        decision=BestReminding() if is_paper else KernelRidge(first=32, slow=32, tiny_library=200),
        expectation=strangers.of_facts,
        choices={"preset": "paper" if is_paper else "default"},
    )


_PRESETS: dict[Preset, Callable[[Options], Recipe]] = {"default": _default, "paper": _paper}
