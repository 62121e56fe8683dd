"""How learning and classifying grow: to all 60,000 digits, and to 1,000 labels.

Usage: python -m benchmarks.scale [digits|labels]...
"""

import resource
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median

import numpy as np

import wixkb
from benchmarks.accuracy import accuracy, print_row
from benchmarks.data import experiment
from benchmarks.speed import seconds
from tests.drawings import examples


def digits(count):
    train, labels, test, truth = next(experiment("protocol").mnist(count // 10 if count < 60_000 else count))
    return train, labels, test, truth


def symbols(count):
    """Invented symbols of three random strokes, ten wobbly examples of each."""
    rng = np.random.default_rng(0)
    kinds = {f"symbol {number}": [rng.random((3, 2)) for _ in range(3)] for number in range(count)}
    return *examples(kinds, 10, size=48, pen=2), *examples(kinds, 2000 // count, seed=1, size=48, pen=2)


def measure(data, count):
    """Runs in a process of its own, so that the peak memory is this job's."""
    train, labels, test, truth = data(count)
    wixkb.KnowledgeBase().learn(train[:: len(train) // 20], [str(number % 2) for number in range(20)])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "scale.wixkb"
        with wixkb.KnowledgeBase(path) as kb:
            learning, info = seconds(kb.learn, train, labels), kb.info()
            classifying, score = seconds(kb.classify, test), accuracy(kb, test, truth)
            one_more = median(
                seconds(lambda k: (kb.learn([test[k]], [truth[k]]), kb.classify([test[-k]])), k) for k in range(9)
            )
        return (
            f"{info['examples']:,} of {len(info['labels']):,} labels",
            info["generalizations"] + info["outliers"],
            f"{score:.2f}",
            f"{learning:.1f} s",
            f"{1000 * classifying / len(test):.2f} ms",
            f"{1000 * one_more:.0f} ms",
            f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3:.0f} MB",
            f"{path.stat().st_size / 1e6:.0f} MB",
        )


def main():
    jobs = {"digits": [(digits, 6_000), (digits, 60_000)], "labels": [(symbols, 100), (symbols, 1000)]}
    print_row("examples", "items", "accuracy", "learn", "classify each", "teach and ask one", "peak memory", "file")
    print_row(*["---"] * 8)
    for name in sys.argv[1:] or jobs:
        for job in jobs[name]:
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                print_row(*process.submit(measure, *job).result())


if __name__ == "__main__":
    main()
