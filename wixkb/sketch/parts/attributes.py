"""The paper's eight attributes, made qualitative."""

from bisect import bisect

from wixkb.sketch.parts.decomposition import Decomposition

_RISING, _FALLING = ("Low", "Medium", "High"), ("High", "Medium", "Low")
# Circularity and ellipsity are measured as a departure, so a circle has the least and is called `HighCircularity`.
_SCALES = {
    "eccentricity": ((0.35, 0.7), _RISING),
    "compactness": ((0.2, 0.6), _RISING),
    "circularity": ((0.08, 0.42), _FALLING),
    "ellipsity": ((0.07, 0.3), _FALLING),
    "convexity": ((0.9, 0.98), _RISING),
    "solidity": ((0.45, 0.85), _RISING),
}
_AREA_SHARES = (0.15, 0.35)
_ROUND = 0.08
_ORIENTATIONS = ("Horizontal", "Rising", "Vertical", "Falling")

ATTRIBUTES = (*_SCALES, "orientation", "area_size")
DEFAULT_ATTRIBUTES = ("eccentricity", "convexity", "solidity", "orientation", "area_size")


def qualities(decomposition: Decomposition, attribute: str) -> list[str | None]:
    """Return the collection, such as `HighSolidity`, into which one of the `ATTRIBUTES` puts each part.

    A part that is about as wide as it is long has no main axis, and so no orientation.
    """
    parts = decomposition.parts
    if attribute == "orientation":
        return [
            f"{_ORIENTATIONS[round(each.orientation / 45) % 4]}Orientation" if each.eccentricity > _ROUND else None
            for each in (part.measures for part in parts)
        ]
    if attribute == "area_size":
        whole = {part.name: part.measures.area for part in parts}
        roots = sum(part.measures.area for part in parts if part.parent is None)
        shares = (part.measures.area / (whole[part.parent] if part.parent else roots) for part in parts)
        return [f"{('Small', 'Medium', 'Large')[bisect(_AREA_SHARES, share)]}AreaSize" for share in shares]
    thresholds, levels = _SCALES[attribute]
    names = [level + attribute.title() for level in levels]
    return [names[bisect(thresholds, getattr(part.measures, attribute))] for part in parts]
