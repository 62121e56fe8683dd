"""Bringing a memory into line with its examples, after some were taught, renamed or forgotten.

The result depends on the examples that there are, and not on their history. A label's profile, twins and pool follow
every change to it. The choices for the whole knowledge base are made again once enough has changed to overturn them.
"""

from collections.abc import Collection, Mapping, Sequence, Set
from dataclasses import replace
from functools import cache
from itertools import batched
from statistics import median

from wixkb.analogy.generalization import Generalization
from wixkb.analogy.sage import GeneralizationPool
from wixkb.cases import Case
from wixkb.ink.measures import MEASURES, measure
from wixkb.learning.calibration import calibrated
from wixkb.learning.example import Example, inks_of
from wixkb.learning.memory import Memory
from wixkb.learning.options import Options
from wixkb.learning.profiles import PROFILED, Profile, profile_of
from wixkb.learning.settings import Settings
from wixkb.learning.shelf import Shelf, by_label, sample_of
from wixkb.learning.tuning.choosing import chosen, is_due
from wixkb.learning.twins import COMPARED, find_twins
from wixkb.support.cluster import Workers
from wixkb.support.digests import digest
from wixkb.support.progress import Progress, silent
from wixkb.support.threads import single_threaded_blas

_CALIBRATION_EXAMPLES = 400

_Job = tuple[float, list[Generalization], list[Example]]
"""A threshold, a pool's items so far, and the examples to add."""


@single_threaded_blas
def revised(
    memory: Memory,
    shelf: Shelf,
    workers: Workers,
    *,
    added: Sequence[Example] = (),
    replayed: Set[str] = frozenset(),
    options: Options | None = None,
    progress: Progress = silent,
) -> Memory:
    """Return the memory of what is now on the shelf.

    `added` examples came after all others of their labels. `replayed` labels have changed in any other way.
    """
    old = memory.settings
    settings, labels = replace(old, fixed=old.fixed.overruled_by(options or Options())), shelf.holdings().keys()
    if not labels:
        return Memory(settings.primary())
    if is_chosen_again := settings.fixed != old.fixed or is_due(settings, shelf):
        progress("Choosing settings", 0, None)
        settings = chosen(settings, shelf)
    if (settings.recipe.matched, settings.rules) != (old.recipe.matched, old.rules):
        replayed = labels
    groups, replayed = by_label(added), replayed | (labels - memory.pools.keys() - {each.label for each in added})
    touched = labels if is_chosen_again else (groups.keys() | replayed) & labels
    profiles = {
        label: _profile(label, shelf, settings) if label in touched else old.profiles[label] for label in labels
    }
    settings = replace(settings, profiles=profiles)

    jobs: dict[str, _Job] = {}
    for label in touched:
        pool, threshold = memory.pools.get(label), settings.threshold_of(label, shelf.holdings()[label].size)
        if label in replayed or (pool is not None and pool.threshold != threshold):
            jobs[label] = threshold, [], shelf.in_order(label)
        elif label in groups:
            jobs[label] = threshold, pool.items if pool else [], groups[label]
    pools = {label: pool for label, pool in memory.pools.items() if label in labels}
    pools |= _grown(jobs, memory, settings, workers, progress)
    grown = Memory(settings, {label: pool for label, pool in pools.items() if pool.items}, memory.fac_tables)

    changed = [label for label in touched if profiles[label] != old.profiles.get(label) and label in grown.pools]
    grown = grown.with_settings(_with_twins(grown, changed, shelf))
    if not (is_chosen_again and grown.pools):
        return grown
    progress("Calibrating", 0, None)
    return grown.with_settings(calibrated(grown.recognizer, sample_of(shelf, _CALIBRATION_EXAMPLES)))


def _profile(label: str, shelf: Shelf, settings: Settings) -> Profile:
    """Return a label's profile, which is the one that it has unless its first examples or their encoding are others."""
    encoding = settings.recipe.matched, settings.variations, settings.rules.fingerprint
    key = digest(shelf.first_digests(label, PROFILED), encoding)[:12]
    if label in settings.profiles and settings.profiles[label].key == key:
        return settings.profiles[label]
    first = shelf.first(label, PROFILED)
    views = [settings.recipe.matched.view(example.content, example.id) for example in first]
    profile = profile_of([view.case for view in views], settings.variations, settings.recipe.decision, settings.rules)
    size, weight = (float(f"{median([measure(ink, name) for ink in inks_of(first)] or [0]):.4g}") for name in MEASURES)
    intricacy = round(sum(view.intricacy for view in views) / max(len(views), 1), 4)
    return profile._replace(key=key, intricacy=intricacy, size=size, weight=weight)


def _with_twins(memory: Memory, changed: Collection[str], shelf: Shelf) -> Settings:
    settings = memory.settings

    @cache
    def first_cases(label: str) -> list[Case]:
        return settings.cases_of(shelf.first(label, COMPARED))

    standing = memory.pools.keys() - set(changed)
    known = {label: [item.case for item in pool.items[:COMPARED]] for label, pool in memory.pools.items()}
    found = find_twins(changed, known, first_cases, settings.profiles, settings.variations, settings.recipe.decision)
    return replace(settings, twins=frozenset(pair for pair in settings.twins if standing >= {*pair[:2]}).union(found))


def _grown(
    jobs: Mapping[str, _Job], before: Memory, settings: Settings, workers: Workers, progress: Progress
) -> dict[str, GeneralizationPool]:
    pools, done, total = {}, 0, sum(len(examples) for *_, examples in jobs.values())
    is_same_level = (settings.recipe.matched, settings.rules) == (before.settings.recipe.matched, before.settings.rules)
    progress("Learning", done, total)
    shared = replace(settings, profiles={})
    for (label, (threshold, _, examples)), items in zip(
        jobs.items(), workers.map(_grow, shared, jobs.values()), strict=True
    ):
        # An item that has come out as it was stays the same object, so that it is not stored or matched again.
        earlier = (
            {item.members: item for item in before.pools[label].items}
            if is_same_level and label in before.pools
            else {}
        )
        kept = [
            same if (same := earlier.get(item.members)) and same.case.name == item.case.name else item for item in items
        ]
        pools[label] = GeneralizationPool(threshold, rules=settings.rules, items=kept)
        done += len(examples)
        progress("Learning", done, total)
    return pools


@single_threaded_blas
def _grow(settings: Settings, job: _Job) -> list[Generalization]:
    threshold, items, examples = job
    pool = GeneralizationPool(threshold, rules=settings.rules, items=items)
    for batch in batched(examples, 1024):
        for case in settings.cases_of(batch):
            pool.add(case)
    return pool.items
