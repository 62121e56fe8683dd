"""Each level describes some real digits, and some drawn figures, exactly as it did when its version was last raised.

After a deliberate change, raise the level's `version`. The next run records its descriptions in `golden/`; commit them.
"""

import json
import os
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from tests.digits import digits
from tests.drawings import OUTLINES, TWINS, draw, examples
from wixkb.ink import to_drawings
from wixkb.sketch.fragments.level import FragmentLevel
from wixkb.sketch.parts.level import PartLevel
from wixkb.sketch.strokes.level import StrokeLevel
from wixkb.support.digests import digest

LEVELS = {
    "fragments": [
        FragmentLevel(),
        FragmentLevel("upright", "fine"),
        FragmentLevel("evened", "coarse", keep_texture=True),
        FragmentLevel(detail="fine", focus="middle"),
        FragmentLevel(detail="fine", focus="rim"),
    ],
    "parts": [PartLevel(), PartLevel(closed_only=True, strips_texture=False)],
    "strokes": [StrokeLevel(), StrokeLevel(keep_texture=True)],
}


def hatched(lines, angle):
    chords = [[(x, 0.5 + side * np.sqrt(x - x * x)) for side in (-1, 1)] for x in np.arange(1, lines) / lines]
    return draw([*OUTLINES["ellipse"], *chords], np.random.default_rng(lines), pen=2, angle=angle)


def summary(case):
    """A digest of all the facts, and the two commonest predicates, to hint at what changed."""
    facts = sorted(map(str, case.facts(derived=True)))
    vector = None if case.content_vector is None else case.content_vector.tolist()
    common = Counter(fact[0] for fact in case.facts()).most_common(2)
    return f"{digest(facts, vector)[:12]}: {len(facts)} facts, {', '.join(f'{n} {name}' for name, n in common)}"


@pytest.mark.parametrize("name", LEVELS)
def test_a_level_describes_as_its_version_did(name):
    pictures = [*digits(0, 1)[0], *examples(TWINS, 1)[0], *(hatched(lines, lines) for lines in range(8, 14))]
    inks = [drawing.ink for drawing in to_drawings(pictures)]
    found = {repr(level): [summary(level.view(ink).case) for ink in inks] for level in LEVELS[name]}
    golden = Path(__file__).with_name("golden") / f"{name}-{LEVELS[name][0].version}.json"
    if not golden.exists() and not os.environ.get("CI"):
        golden.write_text(json.dumps(found, indent=1) + "\n")
    for level, expected in json.loads(golden.read_text()).items():
        # Another processor rounds otherwise, which can tip a value over a threshold in the odd drawing.
        changed = [(now, then) for now, then in zip(found[level], expected, strict=True) if now != then]
        assert len(changed) <= 1, f"{level} has changed. Raise its version."
