"""An evaluation on boxed pages as one self-contained page, with a picture of each slip."""

import cv2
import numpy as np

from wixkb.evaluation import PageEvaluation, Slipped
from wixkb.support.html import ink_uri, render


def page_evaluation_page(evaluation: PageEvaluation, title: str) -> str:
    slips = [each._asdict() | {"picture": ink_uri(_framed(each))} for each in evaluation.slips]
    return render("reports/templates/page_evaluation.html", title=title, figures=evaluation.to_json(), slips=slips)


def _framed(slip: Slipped) -> np.ndarray:
    left, top, right, bottom = slip.frame
    return np.maximum(
        255 - slip.picture, cv2.rectangle(np.zeros_like(slip.picture), (left, top), (right, bottom), (210,))
    )
