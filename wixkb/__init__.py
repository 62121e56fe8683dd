"""Learn what drawings mean from a handful of examples, by analogy, and see why."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from wixkb.support.errors import WixkbError as WixkbError
from wixkb.support.version import __version__ as __version__

if TYPE_CHECKING:
    from wixkb.analogy.macfac import CaseLibrary as CaseLibrary
    from wixkb.analogy.prolog.rules import load_rules as load_rules
    from wixkb.analogy.sage import GeneralizationPool as GeneralizationPool
    from wixkb.analogy.sme.matching import check_mapping as check_mapping
    from wixkb.analogy.sme.matching import match as match
    from wixkb.analogy.sme.proofs import InconsistentMapping as InconsistentMapping
    from wixkb.cases import Case as Case
    from wixkb.cases import infer_vocabulary as infer_vocabulary
    from wixkb.cases import parse_case as parse_case
    from wixkb.cases import read_case as read_case
    from wixkb.cases import read_cases as read_cases
    from wixkb.cases import read_vocabulary as read_vocabulary
    from wixkb.diagrams.comparing import compare as compare
    from wixkb.diagrams.diagram import Diagram as Diagram
    from wixkb.estimator import AnalogicalClassifier as AnalogicalClassifier
    from wixkb.ink import Strokes as Strokes
    from wixkb.knowledge_base import KnowledgeBase as KnowledgeBase

# Imported on first use, so that the command line starts without NumPy and Numba.
_HOMES = {
    "AnalogicalClassifier": "wixkb.estimator",
    "CaseLibrary": "wixkb.analogy.macfac",
    "Diagram": "wixkb.diagrams.diagram",
    "GeneralizationPool": "wixkb.analogy.sage",
    "KnowledgeBase": "wixkb.knowledge_base",
    "Strokes": "wixkb.ink",
    "InconsistentMapping": "wixkb.analogy.sme.proofs",
    "check_mapping": "wixkb.analogy.sme.matching",
    "compare": "wixkb.diagrams.comparing",
    "load_rules": "wixkb.analogy.prolog.rules",
    "match": "wixkb.analogy.sme.matching",
    "Case": "wixkb.cases",
    "infer_vocabulary": "wixkb.cases",
    "parse_case": "wixkb.cases",
    "read_case": "wixkb.cases",
    "read_cases": "wixkb.cases",
    "read_vocabulary": "wixkb.cases",
}
__all__ = ["WixkbError", *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'wixkb' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
