"""Why a knowledge base answered as it did: in words, in numbers that add up, and in a picture."""

from wixkb.explaining.explainer import explain
from wixkb.explaining.explanation import Explanation
from wixkb.explaining.habits import Habit, habits, in_words
from wixkb.explaining.rivals import Rival, rivals
from wixkb.explaining.svg import generalization_svg

__all__ = ["Explanation", "Habit", "Rival", "explain", "generalization_svg", "habits", "in_words", "rivals"]
