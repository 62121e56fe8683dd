"""Accuracy floors on real digits."""

import numpy as np

from tests.digits import digits
from wixkb import KnowledgeBase


def percent_right(examples_each, draws, tested_each=100, **options):
    pictures, truth = digits(500 - tested_each, 500)
    right = []
    for draw in range(draws):
        with KnowledgeBase() as kb:
            kb.learn(*digits(draw * examples_each, (draw + 1) * examples_each), **options)
            right.append([answer.label for answer in kb.classify(pictures)] == truth)
    return 100 * np.mean(right)


def test_one_example_of_each_digit_needs_structure_mapping():
    """Content vectors alone reach 76."""
    assert percent_right(1, draws=10) >= 81


def test_ten_examples_of_each_digit():
    assert percent_right(10, draws=2) >= 95.8


def test_the_papers_method_needs_structure_mapping():
    """MAC's first reminding alone reaches 68.5."""
    assert percent_right(10, draws=3, tested_each=50, preset="paper") >= 70.5
