"""The scene dictionary's accuracy, speed and growth. Usage: python -m benchmarks.scenes [PART...]"""

import random
import sys
import tempfile
import time
import tracemalloc
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.data import SHARED, experiment
from wixkb import KnowledgeBase
from wixkb.scene_memory import SceneMemory
from wixkb.scenes import read_table
from wixkb.store.database import Database

Example = tuple[str, list[str]]


def taught(examples: Iterable[Example], database: Database | None = None) -> SceneMemory:
    database = database or Database()
    memory = SceneMemory(database)
    with database.writing():
        for scene, words in examples:
            memory.learn(scene, words)
    return memory


def random_dictionary(times: int = 1) -> Iterable[Example]:
    """The paper's size, with so many times the scenes and the words."""
    chance, vocabulary = random.Random(0), [f"w{number}" for number in range(11_711 * times)]
    return ((f"scene {number}", chance.sample(vocabulary, 184)) for number in range(384 * times))


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def accuracy() -> None:
    """Unseen ADE20K images, from 1, 3, 5 and all of their words."""
    train, test = experiment("scenes").split()
    memory = taught(train)
    for method, complete in (("wave", False), ("exact", False), ("default", False), ("default", True)):
        figures = []
        for count in (None,) if complete else (1, 3, 5, None):
            best = [memory.identify(words[:count], method=method, complete=complete)[0] for _, words in test]
            right = np.mean([found.scene == scene for found, (scene, _) in zip(best, test, strict=True)])
            claimed = f" (claims {np.mean([found.score for found in best]):.1%})" if method == "default" else ""
            figures.append(f"{count or 'all'}: {right:.1%}{claimed}")
        print(method + " --complete" * complete, *figures, sep="  ")


def sentences(part: str = "test") -> None:
    """People's descriptions of rooms. The picture dictionary is model-written, and was used in tuning."""
    protocol = experiment("real_protocol")
    rows = protocol.lines(SHARED / f"data/scenes/descriptions-{part}.jsonl")
    print("ADE20K", protocol.sentences_by_photographs(rows))
    print("everyday", protocol.sentences_by_pages(rows))
    pages = {f"The {name.title()}": name for name in ("bedroom", "living room", "kitchen", "bathroom", "dining room")}
    known = [(row["text"], page) for row in rows for page in pages if pages[page] == row["scene"].replace("_", " ")]
    strangers = [row["text"] for row in rows if row["scene"] in protocol.FAR_FROM_ANY - {"laundromat"}]
    with KnowledgeBase() as kb:
        kb.scenes.learn_table(Path(__file__).with_name("picture_dictionary.tsv"))
        print("picture dictionary", protocol.sentences(kb, known, strangers))


def tuning() -> None:
    sentences("tune")


def recall() -> None:
    """Stored scenes from their own words: a random dictionary beside the formula, and WordNet's topics."""
    memory = taught(random_dictionary())
    print(f"analysis of the paper's size: {seconds(memory.analyze):.1f} s")
    analysis = memory.analyze()
    print(f"random: {analysis.self_information:.2f} bits")
    for step in analysis.recall[:4]:
        print(f"  {step.words} words: simulated {step.exact:.1%}, formula {step.theory:.1%}")
    topics = SceneMemory(Database())
    topics.learn_table(SHARED / "data/scenes/wordnet_topics.tsv", scene="topic")
    five = topics.analyze().recall[4]
    print(f"WordNet, 5 words: default {five.default:.1%}, WAVE {five.wave:.1%}, EXACT {five.exact:.1%}")


def senses() -> None:
    """Every use of an ambiguous word in WordNet's topics, with four other words of its topic, ten times over."""
    sightings = read_table(SHARED / "data/scenes/wordnet_topics.tsv", scene="topic", sense="word_synset")
    memory = SceneMemory(Database())
    memory.add(sightings)
    uses: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for sighting in sightings:
        for word, sense, _ in sighting.senses:
            uses[word.lower()][sense] += 1
    chance, wrong = random.Random(0), []
    for sighting in sightings * 10:
        for word, sense, _ in sighting.senses:
            others = [other for other in sighting.words if other.lower() != word.lower()]
            if len(uses[word.lower()]) > 1 and len(others) >= 4:
                weighed = next(iter(memory.senses([word, *chance.sample(others, 4)]).values()))
                wrong.append((weighed[0].sense != sense, uses[word.lower()].most_common(1)[0][0] != sense))
    in_context, commonest = np.mean(wrong, axis=0)
    print(f"senses wrong in {len(wrong):,} trials: {in_context:.1%} in context, {commonest:.1%} by the commonest")


def speed() -> None:
    """One query at a time, beside scikit-learn: the best of three runs of each."""
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.naive_bayes import MultinomialNB

    train, test = experiment("scenes").split()
    pages = list(random_dictionary())
    for name, examples, asked in (("ADE20K", train, test), ("the paper's size", pages, pages * 4)):
        vectorizer = CountVectorizer(analyzer=list)
        counts = vectorizer.fit_transform(words for _, words in examples)
        bayes = MultinomialNB().fit(counts, [scene for scene, _ in examples])
        queries = [words[:5] for _, words in asked]
        with tempfile.TemporaryDirectory() as folder:
            memory = taught(examples, Database(Path(folder, "scenes.wixkb")))
            calls = (memory.identify, lambda words, b=bayes, v=vectorizer: b.predict(v.transform([words])))
            runs = [[seconds(partial(list, map(call, queries))) for call in calls] for _ in range(3)]
        ours, theirs = 1e6 * np.min(runs, axis=0) / len(queries)
        print(f"{name}: {ours:.0f} us a query, scikit-learn {theirs:.0f} us: {theirs / ours:.1f} times as fast")


def growth() -> None:
    """Random dictionaries of 1, 10 and 100 times the paper's scenes and words. Making them is not timed."""
    for times in (1, 1, 10, 100):  # The first warms up.
        with tempfile.TemporaryDirectory() as folder:
            _measure_growth(times, Database(Path(folder, "scenes.wixkb")))


def _measure_growth(times: int, database: Database) -> None:
    lines = [(scene, " ".join(words)) for scene, words in random_dictionary(times)]
    learning = seconds(lambda: taught(((scene, words.split()) for scene, words in lines), database))
    memory = SceneMemory(database)
    queries = [words.split()[:5] for _, words in lines[:200]]
    loading = seconds(lambda: memory.identify(queries[0]))
    asking = seconds(lambda: [memory.identify(words) for words in queries]) / len(queries)
    teaching = seconds(lambda: [(memory.learn("new", words), memory.identify(words)) for words in queries])
    tracemalloc.start()
    memory = SceneMemory(database)
    memory.identify(queries[0])
    megabytes = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    print(
        f"x{times}: learn {learning:.3f} s, load {loading:.3f} s, {megabytes:.1f} MB, query {1e3 * asking:.2f} ms, "
        f"learn one and query {1e3 * teaching / len(queries):.2f} ms"
    )


PARTS = {part.__name__: part for part in (accuracy, sentences, tuning, recall, senses, speed, growth)}

if __name__ == "__main__":
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
