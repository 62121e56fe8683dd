"""Cases, their vocabulary and their text formats."""

from wixkb.cases.case import AttributeScheme, Case, PackedAttributes, Term, format_term
from wixkb.cases.vocabulary import Predicate, Vocabulary

__all__ = ["AttributeScheme", "Case", "PackedAttributes", "Predicate", "Term", "Vocabulary", "format_term"]
