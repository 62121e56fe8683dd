"""Learn what drawings mean from a handful of examples, by analogy, and see why."""

from wixkb.support.errors import WixkbError
from wixkb.support.version import __version__ as __version__
lazy from wixkb.analogy.macfac import CaseLibrary
lazy from wixkb.analogy.prolog.rules import load_rules
lazy from wixkb.analogy.sage import GeneralizationPool
lazy from wixkb.analogy.sme.matching import check_mapping, match
lazy from wixkb.analogy.sme.proofs import InconsistentMapping
lazy from wixkb.cases import Case, infer_vocabulary, parse_case, read_case, read_cases, read_vocabulary
lazy from wixkb.diagrams.comparing import compare
lazy from wixkb.diagrams.diagram import Diagram
lazy from wixkb.estimator import AnalogicalClassifier
lazy from wixkb.ink import Strokes
lazy from wixkb.knowledge_base import KnowledgeBase

__all__ = [
    "AnalogicalClassifier",
    "Case",
    "CaseLibrary",
    "Diagram",
    "GeneralizationPool",
    "InconsistentMapping",
    "KnowledgeBase",
    "Strokes",
    "WixkbError",
    "check_mapping",
    "compare",
    "infer_vocabulary",
    "load_rules",
    "match",
    "parse_case",
    "read_case",
    "read_cases",
    "read_vocabulary",
]
