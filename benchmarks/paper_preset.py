"""The experiments of Chen, Rabkina, McLure and Forbus (2019), under `--preset paper`.

Usage: python -m benchmarks.paper_preset [mnist-10 mnist-100 mnist-500 icons]

Digits are learned from three draws and tested on all 10,000. Icons are left out in turn, with closed cycles only; they
stand in for the paper's colouring books, which are much harder, so that figure has nothing to be compared with.
"""

import sys

import numpy as np

import wixkb
from benchmarks.data import experiment

PUBLISHED = {"mnist-10": "54.9", "mnist-100": "76.24", "mnist-500": "85.03", "icons": ""}


def accuracies(task: str) -> list[float]:
    """Return the percentage right on each split of a task."""
    scores = []
    for train, labels, test, truth in experiment("protocol").TASKS[task]():
        with wixkb.KnowledgeBase() as kb:
            kb.learn(train, labels.tolist(), preset="paper", closed_only=task == "icons")
            scores.append(100 * float(np.mean(truth == [answer.label for answer in kb.classify(test)])))
    return scores


def main() -> None:
    print("| task | the paper | `--preset paper` | standard deviation | each split |\n|---|---|---|---|---|")
    for task in sys.argv[1:] or PUBLISHED:
        scores = accuracies(task)
        each = ", ".join(f"{score:.1f}" for score in scores)
        print(
            f"| {task} | {PUBLISHED[task]} | {np.mean(scores):.2f} | {np.std(scores, ddof=1):.2f} | {each} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
