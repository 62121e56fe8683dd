import joblib
import numpy as np
import pandas
import pytest
from PIL import Image
from sklearn.base import clone
from sklearn.datasets import load_digits
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from tests.digits import digits
from tests.drawings import PLAIN, draw, examples
from wixkb import AnalogicalClassifier

PICTURES, LABELS = examples(PLAIN, 2, size=40, pen=2)


def test_flattened_digits_with_integer_labels_on_two_processes():
    X, y = load_digits(return_X_y=True)
    assert cross_val_score(AnalogicalClassifier(), X[:200], y[:200], cv=2, n_jobs=2).mean() > 0.8


def test_predictions_are_the_labels_as_given_and_probabilities_follow_the_classes():
    pictures = [draw(PLAIN["Y"], size=50), draw(PLAIN["ring"], size=90), draw(PLAIN["bar"])]
    model = AnalogicalClassifier().fit(pictures, [10, 9, -1])
    assert model.predict(pictures).tolist() == [10, 9, -1]
    assert model.classes_.tolist() == [-1, 9, 10]
    assert model.predict_proba(pictures).argmax(axis=1).tolist() == [2, 1, 0]
    assert model.predict_proba(pictures).sum(axis=1) == pytest.approx(1)


def test_partial_fit_adds_labels_and_fit_starts_afresh():
    model = AnalogicalClassifier().partial_fit([draw(PLAIN["Y"])], ["Y"]).partial_fit([draw(PLAIN["ring"])], ["ring"])
    assert model.predict([draw(PLAIN["Y"], pen=8), draw(PLAIN["ring"], pen=8)]).tolist() == ["Y", "ring"]
    assert model.fit([draw(PLAIN["bar"])], ["bar"]).classes_.tolist() == ["bar"]
    with pytest.raises(NotFittedError):
        clone(model).predict([draw(PLAIN["bar"])])


def test_a_grid_search_over_a_pipeline_survives_joblib(tmp_path):
    pipeline = make_pipeline(FunctionTransformer(np.invert), AnalogicalClassifier())
    search = GridSearchCV(pipeline, {"analogicalclassifier__threshold": [0.7, 0.9]}, cv=2).fit(
        np.array(PICTURES), LABELS
    )
    joblib.dump(search, tmp_path / "model")
    assert joblib.load(tmp_path / "model").predict(np.array(PICTURES)).tolist() == LABELS


def test_generators_and_a_single_picture_are_taken(tmp_path):
    model = AnalogicalClassifier(keep_texture=True).fit(iter(PICTURES), iter(LABELS))
    picture = Image.fromarray(PICTURES[0])
    picture.save(tmp_path / "one.png")
    for one in (picture, tmp_path / "one.png", str(tmp_path / "one.png")):
        assert model.predict(one).tolist() == LABELS[:1]


def test_a_row_that_is_no_square_is_refused():
    with pytest.raises(ValueError, match="30 numbers"):
        AnalogicalClassifier().fit(np.eye(30)[:2], [0, 1])


def test_what_a_parameter_search_and_pandas_give_is_taken():
    pictures, labels = digits(0, 3)
    table = pandas.DataFrame(np.reshape(pictures, (len(labels), -1))).convert_dtypes()
    model = AnalogicalClassifier(mirror=np.False_, threshold=np.float32(0.75)).fit(table, labels)
    assert (model.score(table, labels), model.n_features_in_) == (1, 784)
    for bad in (AnalogicalClassifier(mirror="no"), AnalogicalClassifier(threshold="high")):
        with pytest.raises(ValueError, match="must be"):
            bad.fit(table, labels)
    with pytest.raises(ValueError, match="NaN"):
        model.predict(table.mask(table == 0))
