"""A query's own words: what is wrong with them, and which graphs they name. The engine's errors list its grammar."""

import re
from collections.abc import Iterator, Mapping
from functools import cache

from wixkb.cases.ontology import WIX, ontology_triples
from wixkb.support.errors import did_you_mean

_TOKEN = re.compile(
    r"""\#[^\n]*|(?P<text>"{3}(?:[^\\]|\\.)*?"{3}|'{3}(?:[^\\]|\\.)*?'{3}|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')"""
    r"""|(?P<iri><[^<>"{}|^`\\\s]*>)|(?P<value>[?$@][\w-]+|\d[\w.]*(?<!\.))"""
    r"|(?P<name>(?:\w[\w.-]*)?:(?:[\w:%.-]|\\.)*(?<!\.))|(?P<word>\w+)|(?P<bracket>[][(){}])",
    re.DOTALL,
)
_KEYWORDS = """
A ABS AS ASC ASK AVG BASE BIND BNODE BOUND BY CEIL COALESCE CONCAT CONSTRUCT CONTAINS COUNT DATATYPE DAY DESC DESCRIBE
DISTINCT ENCODE_FOR_URI EXISTS FALSE FILTER FLOOR FROM GRAPH GROUP GROUP_CONCAT HAVING HOURS IF IN IRI ISBLANK ISIRI
ISLITERAL ISNUMERIC ISURI LANG LANGMATCHES LATERAL LCASE LIMIT MAX MD5 MIN MINUS MINUTES MONTH NAMED NOT NOW OFFSET
OPTIONAL ORDER PREFIX RAND REDUCED REGEX REPLACE ROUND SAMETERM SAMPLE SECONDS SELECT SEPARATOR SHA1 SHA256 SHA384
SHA512 SILENT STR STRAFTER STRBEFORE STRDT STRENDS STRLANG STRLEN STRSTARTS STRUUID SUBSTR SUM TIMEZONE TRUE TZ UCASE
UNDEF UNION URI UUID VALUES WHERE YEAR
"""
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_STORED_AS = {"instance": "isa", "subclass": "genls", "subrelation": "genlPreds"}
_STORED_AS |= {name: name for name in _STORED_AS.values()}


def mistake_in(query: str, prefixes: Mapping[str, str]) -> str | None:
    """Name the first unknown word or prefix, or the unmatched bracket, of a query that does not parse.

    >>> mistake_in("SELECT * { ?s ?p ?o } ODER BY ?s", {})
    "line 1, column 23: 'ODER' is no word of SPARQL. Did you mean 'ORDER'?"
    """
    known, opened, previous = {*prefixes, "_"}, list[re.Match[str]](), ""
    for token in _tokens(query):
        text, prefix = token[0], token[0].partition(":")[0]
        if token["name"] and previous == "PREFIX":
            known.add(prefix)
        elif token["name"] and prefix not in known:
            return _at(token, f"the prefix {prefix + ':'!r} is not declared. Start with PREFIX {prefix}: <...>.")
        elif text.upper() == "SERVICE":
            return _at(token, "queries may not use SERVICE. Import the data instead.")
        elif token["word"] and text.upper() not in _KEYWORDS.split():
            advice = did_you_mean(text.upper(), _KEYWORDS.split(), "Write a variable as ?name, and a term as :name.")
            return _at(token, f"{text!r} is no word of SPARQL. {advice}")
        elif text in _CLOSERS:
            opened.append(token)
        elif token["bracket"] and not (opened and _CLOSERS[opened.pop()[0]] == text):
            return _at(token, f"this {text} closes nothing. Check the brackets before it.")
        previous = text.upper()
    return _at(opened[-1], f"this {opened[-1][0]} is never closed.") if opened else None


def hints_for(query: str) -> Iterator[str]:
    """Say of each name that can match nothing what may have been meant."""
    if re.search(r"(?i)prefix\s+(wix)?:", query):
        return
    for prefix, _, name in (
        text.partition(":") for text in dict.fromkeys(each[0] for each in _tokens(query) if each["name"])
    ):
        if prefix == "wix" and name and name not in _own_names() and not re.fullmatch(r"arg\d+", name):
            yield f"The ontology has no wix:{name}. {did_you_mean(name, _own_names(), '')}".strip()
        elif not prefix and name in _STORED_AS:
            yield f"Facts with {name} are stored as wix:{_STORED_AS[name]}."


def dataset_clauses(query: str) -> tuple[str, list[str], list[str]]:
    """Return the prologue, and the graphs after FROM and after FROM NAMED as they are written.

    >>> dataset_clauses("PREFIX e: <urn:e:> ASK FROM e:a FROM NAMED <urn:b> {}")
    ('PREFIX e: <urn:e:> ', ['e:a'], ['<urn:b>'])
    """
    tokens = list(_tokens(query))
    words = [token[0].upper() for token in tokens]
    start = next((each.start() for each in tokens if each[0].upper() in ("SELECT", "CONSTRUCT", "ASK", "DESCRIBE")), 0)
    default, named = (
        [token[0] for token, word in zip(tokens[1:], words, strict=False) if word == keyword and not token["word"]]
        for keyword in ("FROM", "NAMED")
    )
    return query[:start], default, named


def _tokens(query: str) -> Iterator[re.Match[str]]:
    return (token for token in _TOKEN.finditer(query) if token.lastgroup)


def _at(token: re.Match[str], problem: str) -> str:
    lines = token.string[: token.start()].split("\n")
    return f"line {len(lines)}, column {len(lines[-1]) + 1}: {problem}"


@cache
def _own_names() -> list[str]:
    return sorted({str(quad.subject)[1:-1].removeprefix(WIX) for quad in ontology_triples()})
