"""Sentences as Prolog facts. Each is an argument of `ist/2`, so that none can be a directive or redefine anything."""

import math
import re

from wixkb.cases import Term
from wixkb.cases.ontology import XSD
from wixkb.cases.rdf.nodes import atom_node, is_variable, parse_literal

HEADER = "% ist(Microtheory, Fact): Fact is true in Microtheory.\n:- encoding(utf8).\n:- dynamic(ist/2).\n"

_NEEDS_ESCAPE = re.compile(r"""[\\'"\x00-\x1f\x7f-\x9f\u2028\u2029]""")


def prolog_fact(microtheory: Term, sentence: Term) -> str:
    """Return one clause.

    >>> print(prolog_fact("BaseKB", ("says", "Ann", '"it\\'s"', ("Plus", "1", "2e3"))))
    ist('BaseKB', says('Ann', "it\\'s", 'Plus'(1, 2000.0))).
    """
    return f"ist({_term(microtheory)}, {_term(sentence)})."


def _term(term: Term) -> str:
    if (node := atom_node(term)) and node.startswith('"') and not is_variable(term):
        return _value(node)
    if isinstance(term, str):
        return _atom(term)
    if len(term) > 1 and isinstance(term[0], str):
        return f"{_atom(term[0])}({', '.join(map(_term, term[1:]))})"
    return f"[{', '.join(map(_term, term))}]"


def _value(node: str) -> str:
    value = parse_literal(node)
    datatype = value.datatype.value.removeprefix(XSD)
    if datatype == "integer" and re.fullmatch("[+-]?[0-9]+", value.value):
        return value.value.removeprefix("+")
    try:
        if datatype in ("decimal", "double") and math.isfinite(number := float(value.value)):
            return re.sub(r"^(-?\d+)e", r"\1.0e", repr(number))
    except ValueError:
        pass
    return _quoted(value.value, '"')


def _atom(symbol: str) -> str:
    name = symbol.replace("|", "").removeprefix("wix:")
    return name if re.fullmatch("[a-z][a-zA-Z0-9_]*", name) else _quoted(name, "'")


def _quoted(text: str, quote: str) -> str:
    escaped = _NEEDS_ESCAPE.sub(lambda odd: f"\\{odd[0]}" if odd[0] in "\\'\"" else f"\\x{ord(odd[0]):x}\\", text)
    return quote + escaped + quote
