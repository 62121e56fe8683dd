"""The cookbook against rdflib's own engine, the file's size, and a second `wixkb query` against `wixkb classify`.

Run as `python -m benchmarks.sparql [DIGITS_PER_CLASS]`.
"""

import gc
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import psutil
import rdflib
from PIL import Image

from benchmarks.data import SHARED, experiment
from wixkb import KnowledgeBase
from wixkb.cases.rdf.nodes import PREFIXES
from wixkb.exchange.sparql.cookbook import recipes
from wixkb.scenes import EVERYDAY

PATIENCE = 8
"""Processor seconds that rdflib has for one query. Beyond them, the ratio is a lower bound."""


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)  # The run that other work disturbed least.


def megabytes(path: Path) -> float:
    return sum(file.stat().st_size for file in ([path] if path.is_file() else path.rglob("*"))) / 1e6


def same_data_in_rdflib(kb: KnowledgeBase) -> rdflib.Dataset:
    """Return all that queries see, inferences included, so that rdflib has nothing more to work out."""
    dataset = rdflib.Dataset(default_union=True)
    graphs = {row.g: dataset.graph(row.g) for row in kb.query("SELECT ?g { GRAPH ?g {} }")}
    for name, graph in graphs.items():
        dataset.addN((*row, graph) for row in kb.query(f"SELECT ?s ?p ?o {{ GRAPH <{name}> {{ ?s ?p ?o }} }}"))
    return dataset


def give_up(*_: object) -> None:
    raise KeyboardInterrupt  # rdflib swallows ordinary exceptions inside filters.


def cpu_seconds(work: Callable[[], object]) -> float:
    """Return the processor time of one run, the query worker's included, over at least a second's worth of runs."""
    children = psutil.Process().children()

    def used() -> float:
        return time.process_time() + sum(sum(child.cpu_times()[:2]) for child in children)

    start, runs = used(), 0
    while used() - start < 1:
        work()
        runs += 1
    return (used() - start) / runs


def compare(kb: KnowledgeBase, dataset: rdflib.Dataset, query: str) -> str:
    rows, theirs = kb.query(query), []
    ours = cpu_seconds(lambda: kb.query(query))
    line = f"{len(rows):6} rows {ours * 1000:8.1f} ms   rdflib"
    signal.signal(signal.SIGPROF, give_up)
    signal.setitimer(signal.ITIMER_PROF, PATIENCE)
    try:
        peer = cpu_seconds(lambda: theirs.append(list(dataset.query(query, initNs=PREFIXES))))
    except KeyboardInterrupt:
        return f"{line} over {PATIENCE} s   over {PATIENCE / ours:.0f} times"
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    agreement = "" if sorted(map(tuple, rows)) == sorted(map(tuple, theirs[0])) else "   THE ANSWERS DIFFER"
    return f"{line} {peer * 1000:8.0f} ms   {peer / ours:.0f} times{agreement}"


def main(per_class: int = 500) -> None:
    train, labels, test, _ = next(experiment("protocol").mnist(per_class))
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = f"{scratch}/cache"
        path, picture = Path(scratch, "digits.wixkb"), Path(scratch, "digit.png")
        Image.fromarray(test[0]).save(picture)
        with KnowledgeBase(path) as kb:
            kb.learn(train, labels.tolist())
        print(f"{len(train)} digits: the file is {megabytes(path):.1f} MB")
        with KnowledgeBase(path) as kb:
            kb.scenes.learn_table(EVERYDAY)
            kb.import_(*sorted((SHARED / "data/kb/junqi").glob("*.krf")))
            for digit in range(10):
                kb.add_fact(f"(genls {digit} {'odd' if digit % 2 else 'even'})")
            first = seconds(lambda: kb.query("ASK {}"))
            triples = kb.query("SELECT (COUNT(*) AS ?n) { ?s ?p ?o }")[0].n.toPython()
            print(
                f"first query {first:.1f} s: {triples:,} triples, {megabytes(Path(scratch, 'cache')):.0f} MB of index"
            )
            kb.learn(test[1], 2)
            print(f"query after learning one more: {seconds(lambda: kb.query('ASK {}')):.2f} s")

        def command(*words: object) -> float:
            line = [sys.executable, "-m", "wixkb", *map(str, words)]
            return seconds(lambda: subprocess.run(line, check=True, capture_output=True), 5)

        classify, query = command("classify", path, picture), command("query", path, "two-holes")
        print(f"wixkb query {query:.2f} s, wixkb classify {classify:.2f} s: {query / classify:.2f} times as long")
        with KnowledgeBase(path) as kb:
            dataset = same_data_in_rdflib(kb)
            dataset.query("ASK {}")  # Its parser is built on first use.
            gc.freeze()  # Or both sides would pay for sweeps through rdflib's million triples.
            for name, recipe in recipes().items():
                print(f"{name:18} {compare(kb, dataset, recipe.query)}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
