"""How well a dictionary tells its scenes apart: the theory, simulations and distributions of the 1994 paper."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import get_args

import numpy as np
lazy from scipy.sparse import csr_array
lazy from scipy.stats import hypergeom

from wixkb.scenes.dictionary import Dictionary, Floats, summed
from wixkb.scenes.model import SceneModel
from wixkb.scenes.postings import Integers
from wixkb.scenes.reading import Reading
from wixkb.scenes.scoring import Method, weights
from wixkb.scenes.words import TRIVIAL
from wixkb.support.errors import WixkbError

TRIALS = 1000
_MOST_WORDS = 10
_SCENES_COMPARED = 1000
WEIGHT_BINS = 20

_Trial = tuple[int, list[str]]


@dataclass(frozen=True)
class Step:
    """What so many of a scene's own words achieve. A scene is recalled only if it wins outright; entropy is in bits."""

    words: int
    theory: float
    default: float
    wave: float
    exact: float
    conditional_entropy: float
    mutual_information: float


@dataclass(frozen=True)
class Analysis:
    """The paper's summary table and the data of its Figures 6 to 10. A distribution maps a value to its frequency."""

    scenes: int
    sightings: int
    words: int
    simple_words: int
    trivial_words: int
    links: int
    mean_words_per_scene: float
    mean_scenes_per_word: float
    self_information: float
    trials: int
    recall: list[Step]
    words_for_90_percent: int | None
    words_per_scene: dict[int, int]
    scenes_per_word: dict[int, int]
    words_to_single_out: dict[int, int]
    never_singled_out: int
    overlap: dict[str, dict[int, float]]
    weights: dict[float, int]

    def to_json(self) -> dict[str, object]:
        return asdict(self)


def theoretical_recall(scenes: int, vocabulary: int, words_per_scene: float, given: int) -> float:
    """Return the chance that no other scene has all `given` words of one, if scenes draw their words at random.

    That is (1 - C(n-s, k-s) / C(n, k)) ** (m-1), for m scenes of k words out of n, and s words given.

    >>> [round(theoretical_recall(384, 11_711, 184.2, given), 3) for given in (1, 2, 3)]
    [0.002, 0.91, 0.999]
    """
    drawn = range(min(given, math.floor(words_per_scene)))
    shared = math.prod((words_per_scene - taken) / (vocabulary - taken) for taken in drawn)
    return float((1 - shared) ** (scenes - 1))


def analyze(model: SceneModel, trials: int, seed: int) -> Analysis:
    """Simulate: each trial picks a scene, every one alike, and gives its words in random order.

    Recall from s words is measured on the scenes that have so many. Entropy is measured on all, so that it only falls.
    """
    dictionary = model.dictionary
    if not dictionary.scenes:
        raise WixkbError("There are no scenes to analyse. Teach some with `wixkb scene learn`.")
    if trials < 1 or seed < 0:
        raise WixkbError(f"Give at least 1 trial and a seed of 0 or more, not {trials} and {seed}.")
    random = np.random.default_rng(seed)
    keys = dictionary.lexicon.keys
    rows = [dictionary.terms_of(scene) for scene in range(len(dictionary.scenes))]
    sizes = np.array([len(terms) for terms, _ in rows])
    terms, counts = (np.concatenate(part) for part in zip(*rows, strict=True))

    def draw(fewest: int, most: int | None) -> list[_Trial]:
        scenes = random.choice((sizes >= fewest).nonzero()[0], trials).tolist()
        return [(scene, [keys[term] for term in random.permutation(rows[scene][0])[:most]]) for scene in scenes]

    told = [words for _, words in draw(1, None)]
    entropies = np.append(math.log2(len(rows)), np.mean([_entropies(dictionary, words, sizes) for words in told], 0))
    needed = [_words_to_single_out(dictionary, words) for words in told]
    lengths = range(1, min(_MOST_WORDS, sizes.max()) + 1)
    recall = [_step(model, draw(given, given), given, sizes, entropies) for given in lengths]
    simple_words = {*key.split() for key in keys}
    compared = random.permutation(len(rows))[:_SCENES_COMPARED]
    bins = np.ceil(WEIGHT_BINS * counts.astype(float) / dictionary.frequencies(terms)).astype(int)
    return Analysis(
        scenes=len(rows),
        sightings=int(dictionary.sighting_counts.sum()),
        words=len(keys),
        simple_words=len(simple_words),
        trivial_words=len(simple_words & TRIVIAL),
        links=len(terms),
        mean_words_per_scene=len(terms) / len(rows),
        mean_scenes_per_word=len(terms) / len(keys),
        self_information=math.log2(len(rows)),
        trials=trials,
        recall=recall,
        words_for_90_percent=next((step.words for step in recall if step.wave >= 0.9), None),
        words_per_scene=_distribution(sizes),
        scenes_per_word=_distribution(np.bincount(terms)),
        words_to_single_out=dict(sorted(Counter(filter(None, needed)).items())),
        never_singled_out=needed.count(None),
        overlap=_overlaps([[keys[term] for term in rows[scene][0]] for scene in compared], len(keys), sizes.mean()),
        weights={top / WEIGHT_BINS: count for top, count in _distribution(bins).items()},
    )


def _step(model: SceneModel, drawn: Sequence[_Trial], given: int, sizes: Integers, entropies: Floats) -> Step:
    theory = theoretical_recall(len(sizes), len(model.dictionary.lexicon.keys), float(sizes.mean()), given)
    default, wave, exact = (
        sum(_wins(model, scene, words, method) for scene, words in drawn) / len(drawn) for method in get_args(Method)
    )
    before, after = entropies[given - 1 : given + 1].tolist()
    return Step(given, theory, default, wave, exact, after, before - after)


def _wins(model: SceneModel, scene: int, words: list[str], method: Method) -> bool:
    if method == "default":
        evidence = model.evidence(Reading(dict.fromkeys(words, 1.0), {}, {}))
        scores = np.where(evidence.support > 0, model.log_prior + model.log_ratios(evidence), -np.inf)
    else:
        scores = summed((weights(model.dictionary, word, method) for word in words), len(model.log_prior))
    return bool(np.flatnonzero(scores >= scores.max() - 1e-9).tolist() == [scene])


def _holders(dictionary: Dictionary, words: list[str]) -> Iterator[Integers]:
    """Yield the scenes that have the first word, then those that have the first two, and so on."""
    holders = dictionary.counts(words[0]).scenes
    for word in words:
        holders = holders[dictionary.counts(word).at(holders) > 0]
        yield holders


def _entropies(dictionary: Dictionary, words: list[str], sizes: Integers) -> Floats:
    """Return the entropy of the scene after each word. A small scene is likelier than a large one to yield it."""
    entropies = np.empty(_MOST_WORDS)
    for given, holders in enumerate(_holders(dictionary, words[:_MOST_WORDS]), 1):
        odds = 1 / (sizes[holders, None] - np.arange(given, dtype=float)).prod(axis=1)
        belief = odds / odds.sum()
        entropies[given - 1 :] = belief @ np.log2(1 / belief)
    return entropies


def _words_to_single_out(dictionary: Dictionary, words: list[str]) -> int | None:
    return next((given for given, holders in enumerate(_holders(dictionary, words), 1) if len(holders) == 1), None)


def _overlaps(scenes: list[list[str]], vocabulary: int, mean_size: float) -> dict[str, dict[int, float]]:
    """Return the share of pairs of scenes that have so many words in common, counted in three ways and in theory."""
    split = [{*key.split() for key in keys} for keys in scenes]
    size = round(mean_size)
    chances = hypergeom.pmf(np.arange(size + 1), vocabulary, size, size)
    return {
        "words": _shared_words([set(keys) for keys in scenes]),
        "simple_words": _shared_words(split),
        "without_trivial_words": _shared_words([words - TRIVIAL for words in split]),
        "theory": {shared: float(chance) for shared, chance in enumerate(chances) if chance > 1e-6},
    }


def _shared_words(scenes: list[set[str]]) -> dict[int, float]:
    numbers: dict[str, int] = {}
    columns = [numbers.setdefault(word, len(numbers)) for words in scenes for word in words]
    starts = np.cumsum([0, *map(len, scenes)])
    table = csr_array((np.ones(len(columns), int), columns, starts), (len(scenes), len(numbers) + 1))
    pairs = (table @ table.T).toarray()[np.triu_indices(len(scenes), 1)]
    return {shared: count / len(pairs) for shared, count in _distribution(pairs).items()}


def _distribution(values: Integers) -> dict[int, int]:
    distinct, counts = np.unique(values, return_counts=True)
    return dict(zip(distinct.tolist(), counts.tolist(), strict=True))
