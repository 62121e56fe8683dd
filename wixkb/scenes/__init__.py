"""The scene dictionary: scenes from words, senses from scenes, and labels from both."""

from wixkb.scenes.analysis import Analysis, theoretical_recall
from wixkb.scenes.identification import Candidate, Identification, Question
from wixkb.scenes.memory import EVERYDAY, Link, SceneMemory, SceneSummary
from wixkb.scenes.page import SeenObject, SeenPage
from wixkb.scenes.senses import Sense
from wixkb.scenes.tables import read_table

__all__ = [
    "EVERYDAY",
    "Analysis",
    "Candidate",
    "Identification",
    "Link",
    "Question",
    "SceneMemory",
    "SceneSummary",
    "SeenObject",
    "SeenPage",
    "Sense",
    "read_table",
    "theoretical_recall",
]
