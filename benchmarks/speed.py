"""Recognition's speed targets, each as a ratio to a peer in the same run.

Usage: python -m benchmarks.speed [classify|learn|teach|start|objects]...
`objects` needs torch and transformers. For one-core ratios, run under `taskset -c 0`.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
from PIL import Image
from sklearn.model_selection import GridSearchCV

import wixkb
from benchmarks.data import experiment


def seconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def report(work, ours, peer, theirs, target):
    print(f"| {work} | {ours:.3g} s | {peer}, {theirs:.3g} s | {target} | **{theirs / ours:.2f}** |", flush=True)


def digits(per_class):
    return next(experiment("protocol").mnist(per_class))


def hog_svm(pictures, labels):
    features, model = experiment("peers").hog_svm()
    fitted = model().fit(features(pictures), labels)
    return lambda probes: fitted.predict(features(probes))


def classify(folder):
    for per_class, target in ((500, 2), (100, 1.2)):
        train, labels, test, _ = digits(per_class)
        kb, peer = wixkb.KnowledgeBase(), hog_svm(train, labels)
        kb.learn(train, labels)
        work = f"Classify 10,000 digits, {per_class} examples a digit"
        report(work, seconds(kb.classify, test), "HOG + SVM", seconds(peer, test), target)


def learn(folder):
    def ours():
        with wixkb.KnowledgeBase(folder / "learn.wixkb") as kb:
            kb.learn(train, labels)

    train, labels, _, _ = digits(500)
    features, model = experiment("peers").hog_svm()
    theirs = seconds(lambda: GridSearchCV(model(), {"C": [1, 10, 100]}, cv=3).fit(features(train), labels))
    report("Learn 5,000 digits, to a file", seconds(ours), "HOG + SVM with a search for C", theirs, 1)


def teach(folder):
    train, labels, test, truth = digits(500)
    with wixkb.KnowledgeBase(folder / "teach.wixkb") as kb:
        kb.learn(train, labels)
        ours = median(
            seconds(lambda k: (kb.learn([test[k]], [truth[k]]), kb.classify([test[-k]])), k) for k in range(21)
        )
    theirs = seconds(lambda: hog_svm([*train, test[0]], np.r_[labels, truth[0]])(test[1:2]))
    report("Teach one more and classify one, with 5,000 known", ours, "refitting HOG + SVM", theirs, 20)


def start(folder):
    def process(*words):
        return median(seconds(lambda: subprocess.run(words, check=True, capture_output=True)) for _ in range(5))

    train, labels, test, _ = digits(500)
    with wixkb.KnowledgeBase(folder / "start.wixkb") as kb:
        kb.learn(train, labels)
    Image.fromarray(test[0]).save(folder / "digit.png")
    command, peer = Path(sys.executable).with_name("wixkb"), "importing Numba, OpenCV and rdflib"
    theirs = process(sys.executable, "-c", "import numba, cv2, rdflib")
    ours = process(command, "classify", folder / "start.wixkb", folder / "digit.png")
    report("`wixkb classify` of one picture, with 5,000 known", ours, peer, theirs, "1/6")
    report("`wixkb --help`", process(command, "--help"), peer, theirs, 1)


def objects(folder):
    protocol = experiment("protocol")
    train, labels, test, _ = next(protocol.tuberlin())
    kb = wixkb.KnowledgeBase()
    kb.learn(train, labels)
    ours = seconds(kb.classify, test)
    features, model = experiment("peers").dino_logistic()
    both_ways, both_labels = protocol.with_mirror_images(train, labels)
    fitted = model().fit(features(both_ways), both_labels)
    report("Classify `tuberlin`", ours, "DINOv2", seconds(lambda: fitted.predict(features(test))), 20)


def main():
    measures = {measure.__name__: measure for measure in (classify, learn, teach, start, objects)}
    warm = (
        wixkb.KnowledgeBase()
    )  # Loads the compiled kernels and starts Prolog, as the peers' imports are left out too.
    warm.learn(*digits(3)[:2])
    print("| work | wixkb | peer | target ratio | ratio |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[1:] or list(measures)[:-1]:
            measures[name](Path(folder))


if __name__ == "__main__":
    main()
