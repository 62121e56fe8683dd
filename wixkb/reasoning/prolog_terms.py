"""Terms as Prolog text, and back from the tagged JSON that Prolog answers in."""

import math
import re
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

from wixkb.analogy.prolog.worker import quoted
from wixkb.cases import Term
from wixkb.cases.ontology import WIX, XSD
from wixkb.cases.rdf.nodes import (
    TERMS,
    Node,
    atom_node,
    is_variable,
    literal,
    node_term,
    parse_literal,
    symbol_node,
    term_node,
)

LIST, CONS = "TheList", "TheCons"

_PLAIN_ATOM = re.compile(r"[a-z][a-zA-Z0-9_]*")
_OPERATORS = """
    is mod rem xor div rdiv divmod tdiv as tnot table dynamic public volatile multifile discontiguous initialization
    meta_predicate module_transparent thread_local thread_initialization
"""
_OPERATOR_WORDS = frozenset(_OPERATORS.split())
_INTEGERS = re.compile(
    r"(?:integer|int|long|short|byte|non(?:Negative|Positive)Integer|(?:positive|negative)Integer|unsigned\w+)"
)


class Variables(dict[str, str]):
    """Each variable's name in one clause of Prolog."""

    def __missing__(self, variable: str) -> str:
        return self.setdefault(variable, f"V{len(self)}")


def as_prolog(term: Term, variables: Variables | None = None) -> str:
    """Return a term as Prolog text. Without `variables`, a variable is an atom.

    >>> print(as_prolog(("says", "Ann", '"hi"', ("Plus", "?x", "2e3")), Variables()))
    says('Ann', "hi", 'Plus'(V0, 2000.0))
    """
    if isinstance(term, str):
        if is_variable(term):
            return atom(term) if variables is None else variables[term]
        return node_text(symbol_node(term))
    if term and str(term[0]).startswith("wix:") and (node := atom_node(term)):
        return node_text(node)
    parts = [as_prolog(part, variables) for part in term]
    if len(term) == 3 and term[0] == CONS:
        return f"[{parts[1]}|{parts[2]}]"
    if len(term) > 1 and term[0] != LIST and isinstance(term[0], str) and not is_variable(term[0]):
        return f"{atom(name_of(term[0]))}({', '.join(parts[1:])})"
    return f"[{', '.join(parts[term[:1] == (LIST,) :])}]"


@lru_cache(maxsize=65536)
def node_text(node: Node) -> str:
    if not node.startswith('"'):
        return atom(node_name(node))
    value = parse_literal(node)
    datatype = value.datatype.value.removeprefix(XSD)
    if _INTEGERS.fullmatch(datatype) and re.fullmatch("[+-]?[0-9]{1,4000}", value.value):
        return str(int(value.value))
    try:
        if datatype in ("decimal", "double", "float") and math.isfinite(number := float(value.value)):
            return re.sub(r"^(-?\d+)e", r"\1.0e", repr(number))
    except ValueError:
        pass
    return value.value if datatype == "boolean" and value.value in ("true", "false") else quoted(value.value, '"')


def node_name(node: Node) -> str:
    """Return the atom for a node. The ontology's terms go without `wix:`, as users write them in goals."""
    for start in (TERMS, WIX):
        if node.startswith(start, 1):
            return unquote(node[1 + len(start) : -1])
    return str(node_term(node)).strip("|")


def name_of(symbol: str) -> str:
    node = symbol_node(symbol)
    return symbol if node.startswith('"') else node_name(node)


def atom(name: str) -> str:
    return name if _PLAIN_ATOM.fullmatch(name) and name not in _OPERATOR_WORDS else quoted(name)


def from_prolog(tagged: Any) -> Term:
    """Return the term that `questions.pl` has tagged.

    >>> from_prolog(["compound", "says", "hot dog", ["list", 1, ["string", "hi"]], ["variable", "X"]])
    ('says', '|hot dog|', ('TheList', '1', '"hi"'), '?X')
    """
    if isinstance(tagged, str):
        return _symbol(tagged)
    if not isinstance(tagged, list):
        return repr(tagged)
    tag, *parts = tagged
    if tag == "string":
        return node_term(literal(parts[0]))
    if tag == "variable":
        return f"?{parts[0]}" if isinstance(parts[0], str) else f"?_{parts[0] + 1}"
    if tag == "compound" and parts[0] == "[|]":
        parts[0] = CONS
    return (*([LIST] if tag == "list" else []), *map(from_prolog, parts))


@lru_cache(maxsize=65536)
def _symbol(name: str) -> Term:
    for spelling in (name, f"|{name}|"):
        node = symbol_node(spelling) if name and name[0] != '"' else '"'
        if node[0] != '"' and node_name(node) == name:
            return node_term(node)
    return node_term(term_node(name))
