"""Whether explanations are true to the decision. Usage: python -m benchmarks.explanations [TASK ...]

For 200 drawings of each task, the part that the explanation names as decisive is erased. So is, in turn, as much ink
elsewhere: the pixels nearest to a random one, outside that part. The explanation passes if the first lowers the label's
margin over all other labels by more. Settings are left to the knowledge base. A drawing taken for a stranger has
no decisive part, and is passed over.
"""

import sys
import time
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import wixkb
from benchmarks.data import experiment
from wixkb.explaining import Explanation
from wixkb.ink import Drawing, Ink, to_drawing

TASKS = ("mnist-10", "omniglot", "tuberlin", "quickdraw")
DRAWINGS = 200
CONTROLS = 5


class Trial(NamedTuple):
    passed: float
    """The share of the controls that the decisive part beat."""
    decisive_drop: float
    control_drop: float
    erased: float
    """The share of the ink."""
    error: float
    """How far the contributions are from adding up to the score that decided."""
    milliseconds: float


def margin(kb: wixkb.KnowledgeBase, ink: Ink, explanation: Explanation) -> float:
    memory = kb.memory()
    scores = memory.recognizer.judge([memory.settings.case_of(ink)]).scores[0]
    label = memory.labels.index(explanation.label)
    return float(scores[label] - np.delete(scores, label).max())


def without(ink: Ink, pixels: NDArray[np.int64]) -> Ink:
    erased = ink.copy()
    erased[pixels[:, 1], pixels[:, 0]] = 0
    return erased


def patch(ink: Ink, pixels: NDArray[np.int64], amount: float, random: np.random.Generator) -> NDArray[np.int64]:
    """Return the pixels nearest to a random one that hold this amount of ink."""
    darkness = ink[pixels[:, 1], pixels[:, 0]].astype(float)
    centre = random.choice(pixels, p=darkness / darkness.sum())
    order = np.argsort(((pixels - centre) ** 2).sum(axis=1), kind="stable")
    return pixels[order[: 1 + np.searchsorted(darkness[order].cumsum(), amount)]]


def trial(kb: wixkb.KnowledgeBase, ink: Ink, random: np.random.Generator) -> Trial:
    kb.classify([Drawing(ink)])
    start = time.process_time()
    explanation = kb.explain(Drawing(ink))
    explanation.to_json(), explanation.svg
    milliseconds = 1000 * (time.process_time() - start)
    memory, account = kb.memory(), explanation.winner.account
    decided = memory.recognizer.judge([memory.settings.case_of(ink)]).scores.max()
    error = abs(sum(each.score for each in explanation.contributions) - decided)
    assert account.figures is not None
    if explanation.decisive is None:  # To name no part counts as a failure.
        return Trial(0, np.nan, np.nan, np.nan, error, milliseconds)
    pixels = np.argwhere(ink)[:, ::-1]
    is_decisive = account.figures[0].pixel_owners[ink > 0] == explanation.decisive.section
    amount = float(ink[ink > 0][is_decisive].sum())
    patches = [pixels[is_decisive], *(patch(ink, pixels[~is_decisive], amount, random) for _ in range(CONTROLS))]
    before = margin(kb, ink, explanation)
    decisive, *controls = (before - margin(kb, without(ink, each), explanation) for each in patches)
    passed = float(np.mean(decisive > np.array(controls)))
    return Trial(passed, decisive, float(np.mean(controls)), amount / ink.sum(), error, milliseconds)


def trials(task: str) -> list[Trial]:
    """Take drawings at random from each of the task's splits in turn, until there are enough."""
    random = np.random.default_rng(0)
    done: list[Trial] = []
    for train, labels, test, _ in experiment("protocol").TASKS[task]():
        with wixkb.KnowledgeBase() as kb:
            kb.learn(train, labels.tolist())
            familiar = [place for place, answer in enumerate(kb.classify(test)) if answer.doubt != "stranger"]
            chosen = random.permutation(familiar)[: DRAWINGS - len(done)]
            done += [trial(kb, to_drawing(test[each]).ink, random) for each in chosen]
        if len(done) == DRAWINGS:
            break
    return done


def summary(done: list[Trial]) -> str:
    passed, decisive, control, erased, error, milliseconds = np.array(done).T
    return (
        f"{passed.mean():.1%} | {np.mean(decisive > control):.1%} | {np.nanmean(decisive):.2f} | "
        f"{np.nanmean(control):.2f} | {np.nanmean(erased):.0%} | {error.max():.0e} | {np.median(milliseconds):.0f}"
    )


def main() -> None:
    columns = "beats one control | beats the controls' mean | drop | control's drop | ink erased | largest error"
    print(f"| task | {columns} | median CPU ms |\n{'|---' * 8}|")
    for task in sys.argv[1:] or TASKS:
        print(f"| {task} | {summary(trials(task))} |", flush=True)


if __name__ == "__main__":
    main()
