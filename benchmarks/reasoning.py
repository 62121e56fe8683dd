"""Comparing diagrams, and asking Prolog.

python -m benchmarks.reasoning compare | writers | ask
"""

import argparse
import random
import tempfile
import time
from collections import defaultdict
from functools import partial
from itertools import combinations
from pathlib import Path
from statistics import median

import networkx

import wixkb
from benchmarks.data import SHARED, experiment

PEER_SECONDS = 2
protocol = experiment("diagram_protocol")


def pages(name, part):
    return protocol.truths(protocol.DIAGRAMS / name / part)


def timed(function):
    start = time.perf_counter()
    return function(), time.perf_counter() - start


def as_graph(reading):
    graph = networkx.DiGraph()
    graph.add_nodes_from((each["id"], {"label": each["label"]}) for each in reading["symbols"])
    graph.add_edges_from(
        (each["source"], each["target"], {"dashed": bool(each.get("dashed"))}) for each in reading["links"]
    )
    return graph


def compare(part, peers=15):
    """How often the pairs need no more edits than those that were planted, and the time beside NetworkX's."""
    rng = random.Random(0)
    for name in ("flowcharts", "bpmn"):
        truths, right, ours, theirs = [truth for truth in pages(name, part) if truth.get("links")], [], [], []
        wixkb.compare(*[wixkb.Diagram.from_dict(truths[0])] * 2)
        for truth, mistakes in ((truth, mistakes) for truth in truths for mistakes in (1, 2, 3)):
            copy, planted = protocol.miscopied(truth, mistakes, rng)
            found, seconds = timed(partial(wixkb.compare, *map(wixkb.Diagram.from_dict, (truth, copy))))
            right.append(protocol.edits(truth, copy, found.pairs) <= protocol.edits(truth, copy, planted))
            if name == "bpmn" and len(theirs) < peers:
                distance = partial(
                    networkx.graph_edit_distance, as_graph(truth), as_graph(copy), dict.__eq__, dict.__eq__
                )
                ours.append(seconds)
                theirs.append(timed(partial(distance, timeout=PEER_SECONDS))[1])
        speed = (
            f"; {1e3 * median(ours):.1f} ms, {median(theirs) / median(ours):.0f} times NetworkX's speed" if ours else ""
        )
        print(f"{name}: {100 * sum(right) / len(right):.1f}% of {len(right)}{speed}")


def writers(part):
    """How often two pictures of the same true flowchart show no difference, from ten taught pages."""
    groups = defaultdict(list)
    with wixkb.KnowledgeBase() as kb:
        kb.learn(protocol.DIAGRAMS / "flowcharts/teach")
        for truth in pages("flowcharts", part):
            key = len(truth["links"]), *sorted(each["label"] for each in truth["symbols"])
            groups[key].append((as_graph(truth), kb.read(truth["path"])))
    same = [
        not wixkb.compare(one[1], other[1]).differences
        for group in groups.values()
        for one, other in combinations(group, 2)
        if networkx.is_isomorphic(one[0], other[0], dict.__eq__)
    ]
    print(f"no difference in {100 * sum(same) / len(same):.1f}% of {len(same)} pairs")


def ask(_part):
    with wixkb.KnowledgeBase() as kb:
        kb.import_(SHARED / "data/kb/Merge.kif")
        for goal in (
            "(instance ?x UnitOfMeasure)",
            "(instance Meter ?c)",
            "(instance ?x TransitiveRelation)",
            "(instance ?x Entity)",
        ):
            answers, seconds = timed(partial(kb.ask, goal))
            print(f"{goal}: {len(answers)} answers in {seconds:.2f} s")
    rules = "ancestor(X, Y) :- parent(X, Y).\nancestor(X, Y) :- parent(X, Z), ancestor(Z, Y).\n"
    with tempfile.TemporaryDirectory() as folder, wixkb.KnowledgeBase() as kb:
        Path(folder, "rules.pl").write_text(rules)
        Path(folder, "line.krf").write_text("".join(f"(parent p{n + 1} p{n})\n" for n in range(100_000)))
        kb.import_(*Path(folder).iterdir())
        for person in (1, 100, 1000, 10_000, 100_000):
            answers, seconds = timed(partial(kb.ask, f"(ancestor p{person} ?a)"))
            print(f"{len(answers)} ancestors in {seconds:.3f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["compare", "writers", "ask"])
    parser.add_argument("--part", default="test", choices=["tune", "test"])
    arguments = parser.parse_args()
    {"compare": compare, "writers": writers, "ask": ask}[arguments.what](arguments.part)
