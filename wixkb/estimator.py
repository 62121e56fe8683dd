"""wixkb as a scikit-learn classifier."""

import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, column_or_1d
from sklearn.utils.multiclass import unique_labels
from sklearn.utils.validation import check_is_fitted

from wixkb.analogy.prolog.rules import RulesSource
from wixkb.inputs import Given, as_array
from wixkb.knowledge_base import KnowledgeBase
from wixkb.support.errors import WixkbError


class AnalogicalClassifier(ClassifierMixin, BaseEstimator):
    """Learns labels from a few drawings of each, by analogy.

    `X` holds pictures of any sizes, as `KnowledgeBase.learn` takes them, or is a table with a flattened square picture
    in each row. A parameter that is `None` is chosen from the examples. Once fitted, `knowledge_base_` is the
    knowledge base in memory, which can explain an answer or be exported; `classes_` holds the labels. After a table,
    `n_features_in_` is its width, though pictures of other sizes can still be classified.
    """

    def __init__(
        self,
        preset: str = "default",
        *,
        pose: str | None = None,
        detail: str | None = None,
        focus: str | None = None,
        mirror: bool | None = None,
        turn: bool | None = None,
        flip: bool | None = None,
        threshold: float | None = None,
        keep_texture: bool | None = None,
        measures: tuple[str, ...] | None = None,
        closed_only: bool | None = None,
        rules: RulesSource = None,
    ) -> None:
        self.preset = preset
        self.pose = pose
        self.detail = detail
        self.focus = focus
        self.mirror = mirror
        self.turn = turn
        self.flip = flip
        self.threshold = threshold
        self.keep_texture = keep_texture
        self.measures = measures
        self.closed_only = closed_only
        self.rules = rules

    def fit(self, X: Iterable[Given], y: ArrayLike) -> Self:
        """Forget everything, and learn these examples."""
        return self._teach(KnowledgeBase(), X, y, [])

    def partial_fit(self, X: Iterable[Given], y: ArrayLike, classes: ArrayLike | None = None) -> Self:
        """Learn these examples too. New labels may come at any time, so `classes` is never needed."""
        known = [labels for labels in (getattr(self, "classes_", None), classes) if labels is not None]
        return self._teach(getattr(self, "knowledge_base_", None) or KnowledgeBase(), X, y, known)

    def predict(self, X: Iterable[Given]) -> NDArray[Any]:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def predict_proba(self, X: Iterable[Given]) -> NDArray[np.float64]:
        """Return a row for each picture, with a column for each of `classes_`."""
        check_is_fitted(self)
        with _as_value_errors():
            answers = self.knowledge_base_.classify(_pictures(X))
        columns = {_text(label): column for column, label in enumerate(self.classes_)}
        places = {labels: [columns[str(label)] for label in labels] for labels in {each.labels for each in answers}}
        probabilities = np.zeros((len(answers), len(columns)))
        for row, answer in enumerate(answers):
            probabilities[row, places[answer.labels]] = answer.distribution
        return probabilities

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.three_d_array = tags.input_tags.string = True
        return tags

    def _teach(self, knowledge_base: KnowledgeBase, X: Iterable[Given], y: ArrayLike, known: list[ArrayLike]) -> Self:
        labels = column_or_1d(list(y) if isinstance(y, Iterator) else y, warn=True)
        classes = unique_labels(labels, *known)
        with _as_value_errors():
            if not (pictures := _pictures(X)):
                raise WixkbError("There are no examples. Give at least one.")
            knowledge_base.learn(pictures, [_text(label) for label in labels], **self.get_params())
        self.__dict__.pop("n_features_in_", None)
        match getattr(X, "shape", ()):
            case (_, width):
                self.n_features_in_: int = width
        self.knowledge_base_, self.classes_ = knowledge_base, classes
        return self


class BadInputError(WixkbError, ValueError):
    """scikit-learn expects bad input to raise `ValueError`."""


@contextmanager
def _as_value_errors() -> Iterator[None]:
    try:
        yield
    except WixkbError as error:
        raise BadInputError(str(error)) from None


def _text(label: object) -> str:
    """A label's name in the knowledge base, which is the same for 1, 1.0 and True, as they are one class."""
    return unicodedata.normalize("NFC", label) if isinstance(label, str) else str(int(label))  # type: ignore[call-overload]


def _pictures(X: Any) -> list[Given]:
    """Each row of `X` is one picture, whatever the shape of the whole."""
    if isinstance(X, str | bytes) or not isinstance(X, Iterable):
        return [X]
    rows = X.toarray() if hasattr(X, "toarray") else as_array(X)
    return [
        row[0] if isinstance(row, list | np.ndarray) and len(row) == 1 and isinstance(row[0], str) else row
        for row in rows
    ]
