"""Entities and expressions as nested tuples."""

type Term = str | tuple[Term, ...]
"""An entity's name, or an expression: a predicate's name followed by its arguments."""


def format_term(term: Term) -> str:
    """Return a term as s-expression text.

    >>> format_term(("greater", ("speed", "hare"), "zero"))
    '(greater (speed hare) zero)'
    """
    return term if isinstance(term, str) else f"({' '.join(map(format_term, term))})"


def as_attribute(expression: tuple[Term, ...]) -> tuple[Term, ...]:
    """Return `(C x)` for `(isa x C)`, and any other expression as it is."""
    is_membership = expression[0] == "isa" and len(expression) == 3 and isinstance(expression[2], str)
    return (expression[2], expression[1]) if is_membership else expression
