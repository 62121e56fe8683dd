"""Where a drawing's fragments are cut closest, and so what counts most in a match."""

from typing import Literal, NamedTuple, get_args

Focus = Literal["whole", "middle", "rim"]
"""Everything alike; a mark inside a frame; or the frame itself."""

FOCUSES: tuple[Focus, ...] = get_args(Focus)


class Emphasis(NamedTuple):
    """The first three make a point's weight: each of two factors is one, plus so much."""

    middle: float = 0.0
    """At the centroid. It falls off as a Gaussian."""
    deviation: float = 1.0
    """Of that Gaussian, in drawing widths."""
    bends: float = 0.0
    """At a sharp bend, which writing has far more of than a frame."""
    room: float = 1.0
    """A factor on the page's span. Writing draws the ink's moments in, and would push its frame off the page."""
    wear: float = 1.0
    """A factor on how far strokes are thinned. Among frames of one shape, a heavy one means something else."""


EMPHASES: dict[Focus, Emphasis] = {
    "whole": Emphasis(),
    "middle": Emphasis(middle=6.0, deviation=0.12, room=0.85, wear=0.3),
    "rim": Emphasis(middle=-0.95, deviation=0.4, bends=-0.8, room=1.25),
}
