"""Recognition under awkward conditions: twins, rare labels, tilt, any angle, strangers, and other ways of teaching.

Usage: python -m benchmarks.conditions
"""

import cv2
import numpy as np

import wixkb
from benchmarks.accuracy import accuracy, learned, print_row
from benchmarks.data import experiment
from tests.drawings import TWINS, examples, outlines_at_any_angle


def task(name):
    return next(experiment("protocol").TASKS[name]())


def report(condition, target, figure):
    print_row(condition, target, f"**{figure:.1f}**")


def twins():
    train, labels, _, _ = task("tuberlin")
    objects, names = train[:300], [f"object {label}" for label in labels[:300]]
    test = examples(TWINS, 30, seed=1, wobble=0.03)
    for count in (1, 10):
        pictures, letters = examples(TWINS, count, wobble=0.03)
        condition = f"b, d, p, q, 6, 9, +, x and two arrows, from {count} each"
        report(condition, "told apart", accuracy(learned(pictures, letters), *test))
        report(
            "The same, among 30 kinds of object",
            "told apart",
            accuracy(learned(objects + pictures, names + letters), *test),
        )


def rare_labels():
    """Each label in turn, or each fifth of the labels, keeps only its first example."""
    for name, parts, target in (("mnist-10", 10, 65), ("tuberlin", 5, 55)):
        (train, labels, test, truth), found = task(name), []
        for part in range(parts):
            kept = np.flatnonzero((labels % parts != part) | (labels != np.roll(labels, 1)))
            kb, rows = learned([train[row] for row in kept], labels[kept]), np.flatnonzero(truth % parts == part)
            found.append(accuracy(kb, [test[row] for row in rows], truth[rows]))
        report(f"A label with one example, among labels with ten, on `{name}`", target, np.mean(found))


def rare_nines():
    train, labels, test, truth = task("mnist-500")
    fours, nines, found = np.flatnonzero(labels == 4), np.flatnonzero(labels == 9), []
    for rows in (np.r_[fours, nines[start : start + 3]] for start in range(0, 15, 3)):
        kb = learned([train[row] for row in rows], labels[rows])
        found.append(accuracy(kb, [test[row] for row in np.flatnonzero(truth == 9)], truth[truth == 9]))
    report("Nines, from 3 of them beside 500 fours", 70, np.mean(found))


def mixed_kinds():
    """Ten examples each of the digits and of 20 kinds of doodle."""
    kinds = {}
    for name, source, count in (("digits", "mnist-10", 10), ("doodles", "quickdraw", 20)):
        train, labels, test, truth = task(source)
        kinds[name] = [
            ([pictures[row] for row in rows], [f"{name} {label}" for label in given[rows]])
            for pictures, given in ((train, labels), (test, truth))
            for rows in [np.flatnonzero(given < count)]
        ]
    for name, other in (("digits", "doodles"), ("doodles", "digits")):
        (lesson, test), (other_lesson, _) = kinds[name], kinds[other]
        alone, kb = accuracy(learned(*lesson), *test), learned(*other_lesson)
        kb.learn(*lesson)
        report(f"Points that {name} lose by joining a base of {other}", "at most 2", alone - accuracy(kb, *test))
        for label in set(other_lesson[1]):
            kb.forget(label=label)
        report(f"The same, once the {other} are forgotten", "at most 0.5", alone - accuracy(kb, *test))


def outlines():
    scores = [
        accuracy(learned(*outlines_at_any_angle(10, seed)), *outlines_at_any_angle(100, seed=9)) for seed in range(3)
    ]
    report("Ellipses, rectangles and triangles of any proportion and angle, from 10 each", 92, np.mean(scores))


def tilt():
    def tilted(picture, degrees):
        return cv2.warpAffine(np.pad(picture, 6), cv2.getRotationMatrix2D((19.5, 19.5), degrees, 1), (40, 40))

    def losses(train, labels, test, truth):
        kb = learned(train, labels)
        upright = accuracy(kb, test, truth)
        return [upright - accuracy(kb, [tilted(picture, degrees) for picture in test], truth) for degrees in (-15, 15)]

    for name in ("mnist-10", "mnist-100"):
        worst = np.mean([losses(*draw) for draw in experiment("protocol").TASKS[name]()], axis=0).max()
        report(f"Points lost on `{name}` by a tilt of 15 degrees, the worse way", "at most 3", worst)


def strangers():
    train, labels, test, _ = task("mnist-100")
    kb, (icons, _, more_icons, _) = learned(train, labels), task("icons")
    for what, pictures, target in (("icons", icons + more_icons, 90), ("digits", test, "at most 3")):
        unsure = 100 * np.mean([answer.unsure for answer in kb.classify(pictures)])
        report(f"Unsure of {what}, knowing 100 examples a digit", target, unsure)


def bit_by_bit():
    train, labels, test, truth = task("mnist-500")
    at_once = accuracy(learned(train, labels), test, truth)
    for order, rows in (("shuffled", np.random.default_rng(0).permutation(5000)), ("digit by digit", np.arange(5000))):
        kb = wixkb.KnowledgeBase()
        for batch in np.split(rows, 50):
            kb.learn([train[row] for row in batch], labels[batch])
        report(
            f"Points lost by learning 5,000 digits in 50 calls, {order}",
            "at most 0.5",
            at_once - accuracy(kb, test, truth),
        )


if __name__ == "__main__":
    print_row("condition", "target", "percent")
    print_row(*["---"] * 3)
    for measure in (twins, rare_labels, rare_nines, mixed_kinds, outlines, tilt, strangers, bit_by_bit):
        measure()
