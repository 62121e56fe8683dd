"""The choices for a whole knowledge base. They are made from a sample that depends on the examples alone."""

from collections.abc import Callable
from dataclasses import replace

from wixkb.cases.level import Level
from wixkb.learning.example import inks_of
from wixkb.learning.settings import Basis, Settings
from wixkb.learning.shelf import Shelf, quotas, sample_of
from wixkb.learning.tuning.trials import Trials
from wixkb.sketch.fragments.level import FragmentLevel
from wixkb.sketch.parts import select_attributes
from wixkb.sketch.parts.level import PartLevel

_SAMPLED = 300
_SAMPLED_FOR_ATTRIBUTES = 2000
_DIGITS_KEPT = 8
_MOST_TOLERANCE = 1 / 8
_TOLERANCE_PER_EXAMPLE = 1 / 3000
"""Choosing takes longer with a larger sample, which is therefore not chosen from again after every lesson."""
_STANDARD_ERRORS = 2.5
_FEW_EXAMPLES = 40
"""Up to so many, choosing is quick enough to be done again for every new label."""


def is_due(settings: Settings, shelf: Shelf) -> bool:
    """Say whether the examples now differ enough from those that the settings were chosen from."""
    basis, sample, holdings = settings.basis, _sampled_digests(shelf), shelf.holdings()
    before, now = ({*label for label in each} for each in (basis.sample, sample))
    size = sum(holding.size for holding in holdings.values())
    return (
        len(before ^ now) > basis.tolerance * len(now)
        or not basis.examples / 2 < size < 2 * basis.examples
        or (len(sample) < len(basis.sample))
        or (len(sample) > len(basis.sample) and size <= _FEW_EXAMPLES)
    )


def chosen(settings: Settings, shelf: Shelf) -> Settings:
    """Return the settings with their open choices made afresh."""
    tune, sample = _TUNERS.get(type(settings.primary().recipe.matched)), _sampled_digests(shelf)
    tuned, margin = tune(settings.primary(), shelf) if tune else (settings.primary(), float("inf"))
    # Replacing a share f of a sample moves its mean by about √f standard errors.
    tolerance = max(min(margin / _STANDARD_ERRORS, 1) ** 2, _TOLERANCE_PER_EXAMPLE * sum(map(len, sample)))
    size = sum(holding.size for holding in shelf.holdings().values())
    return replace(settings, chosen=tuned.chosen, basis=Basis(size, sample, round(min(tolerance, _MOST_TOLERANCE), 4)))


def _sampled_digests(shelf: Shelf) -> tuple[tuple[str, ...], ...]:
    return tuple(
        tuple(digest[:_DIGITS_KEPT] for digest in shelf.first_digests(label, count))
        for label, count in quotas(shelf.holdings(), _SAMPLED).items()
    )


def _tune_fragments(settings: Settings, shelf: Shelf) -> tuple[Settings, float]:
    trials = Trials(sample_of(shelf, _SAMPLED))
    return trials.best(settings), trials.closest_call


def _tune_parts(settings: Settings, shelf: Shelf) -> tuple[Settings, float]:
    level = settings.recipe.matched
    assert isinstance(level, PartLevel)
    if settings.fixed.attributes is not None:
        return settings, float("inf")
    sample = sample_of(shelf, _SAMPLED_FOR_ATTRIBUTES)
    decompositions = [level.decompose(ink) for ink in inks_of(sample)]
    return settings.with_choices(attributes=select_attributes(decompositions, [each.label for each in sample])), 0.0


_TUNERS: dict[type[Level], Callable[[Settings, Shelf], tuple[Settings, float]]] = {
    FragmentLevel: _tune_fragments,
    PartLevel: _tune_parts,
}
"""Each returns the settings, and by how many standard errors its closest call was made."""
