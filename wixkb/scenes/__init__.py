"""The scene dictionary: scenes from words, senses from scenes, and labels from both."""

from wixkb.scenes.analysis import Analysis, theoretical_recall
from wixkb.scenes.identification import Candidate, Identification, Question
from wixkb.scenes.reranking import SeenObject, SeenPage
from wixkb.scenes.senses import Sense
from wixkb.scenes.tables import EVERYDAY, read_table

__all__ = [
    "EVERYDAY",
    "Analysis",
    "Candidate",
    "Identification",
    "Question",
    "SeenObject",
    "SeenPage",
    "Sense",
    "read_table",
    "theoretical_recall",
]
