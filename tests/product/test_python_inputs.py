import io

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from tests.drawings import PLAIN, draw
from wixkb import KnowledgeBase, WixkbError

LABELS = ["Y", "ring", "equals"]
PICTURES = [np.array(Image.fromarray(draw(PLAIN[label])).resize((28, 28))) for label in LABELS]
EQUALS = [[(0, 0), (9, 0)], [(0, 4), (9, 4)]]


def png(picture):
    file = io.BytesIO()
    Image.fromarray(picture).save(file, "png")
    return file.getvalue()


@pytest.fixture(scope="module")
def kb():
    with KnowledgeBase() as kb:
        kb.learn(iter(PICTURES), pd.DataFrame({"label": LABELS}))
        yield kb


@pytest.mark.parametrize(
    "collect",
    [
        tuple,
        iter,
        np.stack,
        lambda pictures: np.reshape(pictures, (3, 784)),
        lambda pictures: pd.DataFrame(np.reshape(pictures, (3, 784))),
        lambda pictures: pd.DataFrame({"file": [png(each) for each in pictures]}, index=[7, 8, 9]),
        lambda pictures: [io.BytesIO(png(each)) for each in pictures],
    ],
)
def test_any_collection_gets_an_answer_for_each_picture(kb, collect):
    assert [answer.label for answer in kb.classify(collect(PICTURES))] == LABELS


@pytest.mark.parametrize(
    "one", [PICTURES[2], bytearray(png(PICTURES[2])), io.BytesIO(png(PICTURES[2])), EQUALS, list(np.array(EQUALS))]
)
def test_one_picture_gets_one_answer(kb, one):
    assert [answer.label for answer in kb.classify(one)] == ["equals"]


def test_a_list_of_drawings_as_strokes_is_not_taken_for_one(kb):
    assert [answer.label for answer in kb.classify([EQUALS, EQUALS])] == ["equals", "equals"]


@pytest.mark.parametrize(
    ("pictures", "labels"),
    [(PICTURES, set(LABELS)), (PICTURES, dict(enumerate(LABELS))), (PICTURES, b"abc"), ({"a/b.png": "Y"}, None)],
)
def test_labels_that_would_go_to_the_wrong_pictures_are_refused(pictures, labels):
    with KnowledgeBase() as kb, pytest.raises(WixkbError, match="label"):
        kb.learn(pictures, labels)
