"""Accuracy on the fixed splits with default settings, beside the paper and the peers, and what each idea adds.

Usage: python -m benchmarks.accuracy [--ideas] [TASK...]
"""

import argparse
from collections import defaultdict

import numpy as np
from sklearn.metrics import roc_auc_score

import wixkb
from benchmarks.data import experiment
from wixkb.analogy.macfac import CaseLibrary
from wixkb.ink import to_drawings
from wixkb.learning.recognizer import Recognizer

# The paper, HOG + SVM, DINOv2 with logistic regression, and the target. `peers.py` in the experiments gives the peers'.
OTHERS = {
    "mnist-1": ("", 66.8, "", 82),
    "mnist-10": (54.9, 89.6, 73.3, 95.5),
    "mnist-100": (76.24, 96.8, "", 98.5),
    "mnist-500": (85.03, 98.2, "", 99.0),
    "omniglot": ("", 34.3, 34.1, 81),
    "icons": ("", 84.7, 91.6, 92.5),
    "tuberlin": ("", 58.8, 71.7, 76),
    "quickdraw": ("", 50.7, 71.0, 71.5),
}


class LibraryWithoutFac(CaseLibrary):
    """MAC's scores stand in for SME's, and are weighed just as those would be."""

    def similarities(self, probes, shortlists):
        return np.where(shortlists < 0, 0.0, np.take_along_axis(self.content_scores(probes), shortlists, axis=1))

    def mutual_similarities(self, groups):
        vectors = np.array([case.content_vector for case in self])
        return np.array([vectors[group] @ vectors[group].T for group in groups], float)


def calibration_error(confidences, right):
    """Expected calibration error, over ten bins of equal width."""
    bins = np.minimum(confidences * 10, 9).astype(int)
    return np.abs(np.bincount(bins, confidences - right)).sum() / len(right)


def learned(pictures, labels, **options):
    kb = wixkb.KnowledgeBase()
    kb.learn(pictures, labels, **options)
    return kb


def accuracy(kb, pictures, truth):
    return 100 * np.mean([answer.label == label for answer, label in zip(kb.classify(pictures), truth, strict=True)])


def without_each_idea(kb, train, labels, test, truth):
    """Return the accuracy with one idea at a time taken out, and the other settings left to be chosen."""
    memory = kb.memory()
    settings, inks = memory.settings, [drawing.ink for drawing in to_drawings(test)]
    chosen = {name: settings.summary()[name] for name in ("pose", "detail", "mirror", "turn")}
    as_chosen = accuracy(kb, test, truth)

    def relearned(**changes):
        is_same = chosen | changes == chosen
        return as_chosen if is_same else accuracy(learned(train, labels, **changes), test, truth)

    def rescored(recognizer):
        changed = memory.with_settings(settings)
        vars(changed)["recognizer"] = recognizer
        return 100 * np.mean([answer.label for answer in changed.classify(inks)] == truth)

    pools = {label: pool.items for label, pool in memory.pools.items()}
    no_fac = Recognizer(pools, settings)
    no_fac.library.cases = LibraryWithoutFac(no_fac.library.cases)
    entries = memory.recognizer.library.entries
    best = [
        entries[memory.recognizer.library.cases.retrieve(settings.case_of(ink), 20)[0].position].label for ink in inks
    ]
    return {
        "no FAC": rescored(no_fac),
        "best reminding only": 100 * np.mean(np.array(best, int) == truth),
        "no SAGE": relearned(threshold=1.0),
        "no choice of pose, mirror or turn": relearned(pose="unslanted", mirror=False, turn=False),
        "no choice of detail": relearned(detail="coarse"),
    }


def measure(task, with_ideas):
    figures = defaultdict(list)
    confidences, shares, right = [], [], []
    for train, labels, test, truth in experiment("protocol").TASKS[task]():
        kb = learned(train, labels)
        answers = kb.classify(test)
        confidences += [answer.confidence for answer in answers]
        shares += [answer.distribution.max() for answer in answers]
        right += [answer.label == label for answer, label in zip(answers, truth, strict=True)]
        figures["wixkb"].append(100 * np.mean(right[-len(test) :]))
        figures["items"].append(kb.info()["generalizations"] + kb.info()["outliers"])
        for idea, figure in (without_each_idea(kb, train, labels, test, truth) if with_ideas else {}).items():
            figures[idea].append(figure)
    confidences, right = np.array(confidences), np.array(right)
    errors = f"{calibration_error(confidences, right):.3f}, {calibration_error(np.array(shares), right):.3f}"
    return figures, errors, roc_auc_score(right, confidences)


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="*", default=list(OTHERS), metavar="TASK")
    parser.add_argument("--ideas", action="store_true", help="also take out one idea at a time")
    arguments = parser.parse_args()
    print_row("task", "the paper", "HOG + SVM", "DINOv2", "target", "wixkb", "range", "items", "ECE", "AUROC")
    print_row(*["---"] * 10)
    results = {}
    for task in arguments.tasks:
        figures, error, ranking = measure(task, arguments.ideas)
        scores, items = figures["wixkb"], max(figures.pop("items"))
        spread = f"{min(scores):.1f} to {max(scores):.1f}" if len(scores) > 1 else ""
        print_row(task, *OTHERS[task], f"**{np.mean(scores):.2f}**", spread, items, error, f"{ranking:.2f}")
        results[task] = {name: np.mean(values) for name, values in figures.items()}
    if arguments.ideas:
        print()
        print_row("change in points", *results)
        print_row(*["---"] * (len(results) + 1))
        for idea in list(results[arguments.tasks[0]])[1:]:
            print_row(idea, *(f"{means[idea] - means['wixkb']:+.1f}" for means in results.values()))


if __name__ == "__main__":
    main()
