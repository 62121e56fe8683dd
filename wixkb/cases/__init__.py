"""Cases, their vocabulary and their text formats."""

from wixkb.cases.case import AttributeScheme, Case, PackedAttributes
from wixkb.cases.parsing import parse_case
from wixkb.cases.syntax.declarations import infer_vocabulary, read_vocabulary
from wixkb.cases.syntax.descriptions import DESCRIPTION_SUFFIXES, read_case, read_cases
from wixkb.cases.terms import Term, format_term
from wixkb.cases.vocabulary import Predicate, Vocabulary

__all__ = [
    "DESCRIPTION_SUFFIXES",
    "AttributeScheme",
    "Case",
    "PackedAttributes",
    "Predicate",
    "Term",
    "Vocabulary",
    "format_term",
    "infer_vocabulary",
    "parse_case",
    "read_case",
    "read_cases",
    "read_vocabulary",
]
