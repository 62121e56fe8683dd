"""The paper's eight attributes, made qualitative."""

from bisect import bisect

from wixkb.sketch.parts.decomposition import Decomposition

_THRESHOLDS = {
    "eccentricity": (0.36, 0.52),
    "compactness": (0.52, 0.73),
    "circularity": (0.26, 0.38),
    "ellipsity": (0.13, 0.22),
    "convexity": (0.974, 0.995),
    "solidity": (0.86, 0.96),
}
_AREA_SHARES = (0.15, 0.35)
_ORIENTATIONS = ("Horizontal", "Rising", "Vertical", "Falling")

ATTRIBUTES = (*_THRESHOLDS, "orientation", "area_size")
DEFAULT_ATTRIBUTES = ("eccentricity", "convexity", "solidity", "orientation", "area_size")


def qualities(decomposition: Decomposition, attribute: str) -> list[str]:
    """Return the collection, such as `HighSolidity`, into which one of the `ATTRIBUTES` puts each part."""
    parts = decomposition.parts
    if attribute == "orientation":
        return [f"{_ORIENTATIONS[round(part.measures.orientation / 45) % 4]}Orientation" for part in parts]
    if attribute == "area_size":
        whole = {part.name: part.measures.area for part in parts}
        roots = sum(part.measures.area for part in parts if part.parent is None)
        shares = (part.measures.area / (whole[part.parent] if part.parent else roots) for part in parts)
        return [f"{('Small', 'Medium', 'Large')[bisect(_AREA_SHARES, share)]}AreaSize" for share in shares]
    names = [level + attribute.title() for level in ("Low", "Medium", "High")]
    return [names[bisect(_THRESHOLDS[attribute], getattr(part.measures, attribute))] for part in parts]
