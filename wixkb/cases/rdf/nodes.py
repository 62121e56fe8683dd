"""RDF nodes, held as N-Triples text, and the symbols that stand for them in s-expressions."""

import re
from functools import lru_cache
from urllib.parse import quote, unquote

from pyoxigraph import Literal, NamedNode, RdfFormat, parse

from wixkb.cases.ontology import RDF, RDFS, WIX, XSD
from wixkb.cases.sexpr import Text
from wixkb.cases.terms import Term

Node = str
Triple = tuple[Node, Node, Node]

TERMS = "urn:wixkb:term:"
OWL = "http://www.w3.org/2002/07/owl#"
PREFIXES = {"": TERMS, "wix": WIX, "wixkb": "urn:wixkb:", "rdf": RDF, "rdfs": RDFS, "owl": OWL, "xsd": XSD}


def wix(name: str) -> Node:
    """Return the node of one of the ontology's terms."""
    return f"<{WIX}{name}>"


ISA, GENLS, GENL_PREDS, GENL_MT, BASE_KB = map(wix, ("isa", "genls", "genlPreds", "genlMt", "BaseKB"))
TWINS = {ISA: f"<{RDF}type>", GENLS: f"<{RDFS}subClassOf>", GENL_PREDS: f"<{RDFS}subPropertyOf>"}
"""The W3C's name for each of Cyc's. Triples are kept under Cyc's, and shown under both."""
UNTWINNED = {twin: cyc for cyc, twin in TWINS.items()}
OWN_BLANK_NODE = re.compile(r"_:wix[0-9a-f]{32}")
"""The blank nodes that an import has named, and that therefore keep their names."""

_CORE_NAMES = ("isa", "genls", "genlPreds", "genlMt", "inverse", "arity", "arg1Isa", "arg2Isa", "arg3Isa")
_CORE = {"comment": f"<{RDFS}comment>"} | {name: wix(name) for name in (*_CORE_NAMES, "Microtheory", "BaseKB")}
_CORE_SYMBOLS = {node: symbol for symbol, node in _CORE.items()}
_NUMBER = re.compile(
    r"[+-]?(?:(?P<integer>\d+)|(?P<decimal>\d*\.\d+)|(?P<double>(?:\d+\.?\d*|\.\d+)[eE][+-]?\d+))", re.ASCII
)
_ATOM = re.compile(r'[^\s();"|\x00-\x1f]+|\|[^|\x00-\x1f]*\|')
_UNSAFE_IN_IRI = re.compile(r"[^\w.~-]|\.\Z")  # rdflib cannot read a prefixed name that ends in a full stop.
_UNSAFE_IN_STRING = re.compile(r"[\x00-\x08\x0b-\x1f]")
_LITERAL_FN, _ESCAPED_FN = "wix:LiteralFn", "wix:PercentEncodedFn"


def escape(name: str) -> str:
    """Return any text as the last part of an IRI.

    >>> escape("café au lait/2")
    'café%20au%20lait%2F2'
    """
    return _UNSAFE_IN_IRI.sub(lambda unsafe: "".join(f"%{byte:02X}" for byte in unsafe[0].encode()), name)


def term_node(name: str) -> Node:
    """Return the node of a user's own name, such as a label."""
    return f"<{TERMS}{escape(name)}>"


def literal(value: str | int | float) -> Node:
    """Return a value's node. A float keeps every digit."""
    return str(Literal(value))


def parse_literal(node: Node) -> Literal:
    value = next(parse(f"_:s <urn:wixkb:p> {node} .", RdfFormat.N_TRIPLES)).object
    assert isinstance(value, Literal)
    return value


def is_variable(term: Term) -> bool:
    return isinstance(term, str) and len(term) > 1 and term[0] in "?@"


def atom_node(term: Term) -> Node | None:
    """Return the node of a symbol, number or string, or None for an expression.

    >>> [atom_node(atom) for atom in ("cat", "|hot dog|", "genls", "wix:Hole", '"hi"')]
    ['<urn:wixkb:term:cat>', '<urn:wixkb:term:hot%20dog>', '<urn:wixkb:ontology:genls>', \
'<urn:wixkb:ontology:Hole>', '"hi"']
    """
    if isinstance(term, str):
        return symbol_node(term)
    match term:
        case (head, str(text)) if head == _ESCAPED_FN and text.startswith('"'):
            return literal(unquote(_unquoted(text)))
        case (head, text, str(kind)) if head == _LITERAL_FN and (plain := atom_node(text) or "").endswith('"'):
            node = f"{plain}@{_unquoted(kind)}" if kind.startswith('"') else f"{plain}^^{symbol_node(kind)}"
            try:
                return str(parse_literal(node))
            except SyntaxError:
                return None
    return None


@lru_cache(maxsize=65536)
def symbol_node(symbol: str) -> Node:
    if symbol.startswith('"'):
        return literal(_unquoted(symbol))
    if number := _NUMBER.fullmatch(symbol):
        return f'"{symbol}"^^<{XSD}{number.lastgroup}>'
    if is_variable(symbol):
        return f"{literal(symbol)}^^{wix('Variable')}"
    if OWN_BLANK_NODE.fullmatch(symbol):
        return symbol
    name = symbol.replace("|", "")
    prefix, colon, local = symbol.partition(":")
    try:
        if prefix and colon and prefix in PREFIXES:
            return str(NamedNode(PREFIXES[prefix] + local))
        if name.startswith("<") and name.endswith(">"):
            return str(NamedNode(name[1:-1]))
    except ValueError:  # Only a symbol that looks like an IRI, such as <=>.
        pass
    return _CORE.get(symbol) or term_node(name)


@lru_cache(maxsize=65536)
def node_term(node: Node) -> Term:
    """Return the plainest term that `atom_node` turns back into `node`.

    >>> [node_term(node) for node in (term_node("cat"), term_node("3"), "<http://a.example/b>", '"chat"@fr')]
    ['cat', '|3|', '|<http://a.example/b>|', ('wix:LiteralFn', '"chat"', '"fr"')]
    """
    if node.startswith('"'):
        return _literal_term(node)
    if node in _CORE_SYMBOLS or node.startswith("_"):
        return _CORE_SYMBOLS.get(node, node)
    iri = node[1:-1]
    name = unquote(iri.removeprefix(TERMS))
    spellings = [name, f"|{name}|"] if iri.startswith(TERMS) else []
    spellings += [f"{prefix}:{iri.removeprefix(start)}" for prefix, start in PREFIXES.items() if iri.startswith(start)]
    return next(
        (symbol for symbol in spellings if _ATOM.fullmatch(symbol) and symbol_node(symbol) == node), f"|{node}|"
    )


def _literal_term(node: Node) -> Term:
    value = parse_literal(node)
    if _NUMBER.fullmatch(value.value) and symbol_node(value.value) == node:
        return value.value
    text: Term = Text(value.value).quoted()
    if _UNSAFE_IN_STRING.search(value.value):  # Lisp strings have no escapes, and readers change line endings.
        text = (_ESCAPED_FN, f'"{quote(value.value, safe=" ")}"')
    if value.language:
        return (_LITERAL_FN, text, f'"{node.rpartition("@")[2]}"')
    return text if node.endswith('"') else (_LITERAL_FN, text, node_term(str(value.datatype)))


def _unquoted(string: str) -> str:
    return re.sub(r"\\(.)", r"\1", string[1:-1], flags=re.DOTALL)
