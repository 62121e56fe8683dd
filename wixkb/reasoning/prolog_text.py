"""Prolog files and goals, read by Prolog itself and rewritten as sentences. Nothing in them is run."""

import re
from collections.abc import Iterator
from pathlib import Path

from wixkb.analogy.prolog.rules import load_rules
from wixkb.analogy.prolog.worker import quoted
from wixkb.cases import Term, format_term
from wixkb.cases.sexpr import MAX_DEPTH, error_at, parse_forms
from wixkb.cases.syntax.krf import Sentence, from_kif, sentence_of
from wixkb.reasoning.clauses import CannotRun, built_ins, clauses_of, is_rule
from wixkb.reasoning.prolog_terms import from_prolog
from wixkb.support.errors import WixkbError

_NEEDLESS_DIRECTIVES = {
    "table",
    "dynamic",
    "discontiguous",
    "multifile",
    "module",
    "encoding",
    "use_module",
    "style_check",
}
_OFTEN_TRIED = """
    write writeln writeq write_term write_canonical print print_message format nl read read_term open close see tell
    put_char get_char assert asserta assertz retract retractall abolish shell halt sleep throw catch call maplist
    include exclude foldl nb_setval nb_getval b_setval b_getval thread_create process_create load_files
    ensure_loaded
"""
_NOT_RUN = frozenset(_OFTEN_TRIED.split())
"""The prover runs only pure built-ins. These are refused by name, as they would otherwise just fail."""
_CONNECTIVES: dict[Term, str] = {",": "and", "|;|": "or"}
_IS_PROLOG = re.compile(r"\s*(?!\()|\s*\(+\s*[\w']+\(")


def read_prolog(text: str, source: str | Path) -> Iterator[tuple[Term | None, Sentence]]:
    """Yield each clause as a fact or a `<==` rule, after the microtheory that `ist/2` gives it."""
    found = [(line, *_sentence(term, source, line)) for line, term in _terms(text, source)]
    found = [each for each in found if each[2]]
    rules = []
    for line, _, sentence in found:
        try:
            rules += [(line, clause) for clause in (clauses_of(sentence) if is_rule(sentence) else ())]
        except CannotRun as error:
            raise error_at(source, line, f"this clause cannot be run, as {error}.") from None
    own = {clause.concludes for _, clause in rules} | {(sentence[0], len(sentence) - 1) for *_, sentence in found}
    for line, clause in rules:
        for name, arity in sorted(clause.calls - own - built_ins()):
            if name in _NOT_RUN:
                raise error_at(
                    source, line, f"a rule may not call {name}/{arity}. Use facts, rules and pure built-ins."
                )
    return ((microtheory, sentence) for _, microtheory, sentence in found)


def parse_goal(text: str) -> Term:
    """Read a goal in either syntax. Several s-expressions must all hold."""
    if not isinstance(text, str) or not text.strip():
        raise WixkbError('The goal is empty. Give one such as "(isa ?x resistor)".')
    if not _IS_PROLOG.match(text):
        return ("and", *map(sentence_of, parse_forms(text, "The goal")))
    terms = _terms(f"{text.strip().removeprefix('?-').rstrip('. ')}\n.", "The goal")
    if len(terms) != 1:
        raise WixkbError("The goal has a full stop in it. Join its parts with commas.")
    return ("and", _goal(terms[0][1]))


def _terms(text: str, source: str | Path) -> list[tuple[int, Term]]:
    try:
        terms = [
            (line, from_prolog(term))
            for line, term in load_rules().table().ask(f"clauses({quoted(text)})", source=source)
        ]
    except RecursionError:
        terms = None
    if terms is None or any(_depth(term) > MAX_DEPTH for _, term in terms):
        raise WixkbError(f"{source} nests more than {MAX_DEPTH} deep. Split its clauses.")
    return terms


def _depth(term: Term) -> int:
    return 0 if isinstance(term, str) else 1 + max(map(_depth, term))


def _sentence(term: Term, source: str | Path, line: int) -> tuple[Term | None, Sentence]:
    match term:
        case (":-" | "?-", directive):
            if directive[0] not in _NEEDLESS_DIRECTIVES:
                raise error_at(
                    source, line, f"the directive {format_term(directive)[:60]} would not be run. Remove it."
                )
            return None, ()
        case ("-->", *_):
            raise error_at(source, line, "grammar rules are not supported. Write the clause out.")
        case (":-", head, body):
            microtheory, conclusion = _sentence(head, source, line)
            conditions = _goal(body)
            return microtheory, ("<==", conclusion, *(conditions[1:] if conditions[0] == "and" else [conditions]))
        case ("ist", microtheory, fact):
            return microtheory, _sentence(fact, source, line)[1]
    return None, from_kif((term,) if isinstance(term, str) else term)


def _goal(term: Term) -> Term:
    """Give Prolog's commas and semicolons their names, at every depth."""
    if isinstance(term, str):
        return term
    head, *parts = map(_goal, term)
    if head not in _CONNECTIVES:
        return ("\\+" if head == "not" else head), *parts
    name = _CONNECTIVES[head]
    return name, parts[0], *(parts[1][1:] if parts[1][0] == name else parts[1:])
