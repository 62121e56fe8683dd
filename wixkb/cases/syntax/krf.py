"""Sentences in microtheories: KRF, as Companions reads it, and KIF."""

import logging
import re
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from pathlib import Path

from wixkb.cases.sexpr import Form, Text, error_at, parse_forms, read_forms
from wixkb.cases.terms import Term, format_term
from wixkb.support.errors import WixkbError

type Sentence = tuple[Term, ...]
"""A top-level form. Its strings keep their quotes, so that `format_term` writes it as it was read."""

KRF_SUFFIXES = frozenset({".krf", ".meld", ".kif"})

_KIF_NAMES: dict[Term, Term] = {"isa": "instance", "genls": "subclass", "genlPreds": "subrelation"}
_CYC_NAMES: dict[Term, Term] = {kif: cyc for cyc, kif in _KIF_NAMES.items()}
_BOOKKEEPING = {"comment", "documentation", "genlMt"}


def read_sentences(path: str | Path) -> Iterator[tuple[Term | None, Sentence]]:
    """Yield each sentence of a file after its microtheory, if the file has named one."""
    microtheory = None
    for form in read_forms(path):
        sentence = sentence_of(form)
        directive = str(sentence[0]).lower().rpartition(":")[2] if sentence else None
        if directive == "in-microtheory":
            if len(sentence) < 2 or isinstance(form[1], Text):
                raise error_at(path, form.line, "this form names no microtheory. Write (in-microtheory NAME).")
            if len(sentence) > 2:
                logging.getLogger("wixkb").warning("%s, line %d: the loader's options were ignored.", path, form.line)
            microtheory = sentence[1]
        elif directive is None:
            raise error_at(path, form.line, "() says nothing. Remove it.")
        elif directive != "in-package":
            yield in_microtheory(sentence, microtheory)


def in_microtheory(sentence: Sentence, otherwise: Term | None) -> tuple[Term | None, Sentence]:
    """Take a sentence out of its `ist` or `ist-Information`, if it has one."""
    match sentence:
        case ("ist" | "ist-Information", microtheory, tuple(inner)) if inner and "?" not in format_term(microtheory):
            return in_microtheory(from_kif(inner), microtheory)
    return otherwise, sentence


def read_microtheories(path: Path) -> dict[str, list[Term]]:
    """Return the facts that each microtheory of a file has to match. The file names those before any is named."""
    sentences: dict[str, list[Term]] = {}
    for microtheory, sentence in read_sentences(path):
        sentences.setdefault(path.stem if microtheory is None else format_term(microtheory), []).append(sentence)
    found = {name: facts for name, stated in sentences.items() if (facts := matchable(stated))}
    if not found:
        raise WixkbError(f"{path} holds no facts to match. Write some, such as (isa Rex Dog).")
    return found


def parse_sentence(text: str) -> Sentence:
    """Return the one sentence in `text`, whose outer parentheses may be left out.

    >>> parse_sentence("subclass cat animal")
    ('genls', 'cat', 'animal')
    """
    if re.search("[\ud800-\udfff]", text):
        raise WixkbError(f"The fact {text[:60]!r} is not UTF-8 text. Set the terminal's encoding to UTF-8.")
    forms = parse_forms(text if text.lstrip().startswith("(") else f"({text}\n)", f"The fact {text[:60]!r}")
    if len(forms) != 1 or not forms[0]:
        raise WixkbError(f"{text[:60]!r} is not one fact. Write one such as (genls cat animal).")
    return sentence_of(forms[0])


def in_kif(sentence: Sentence) -> Sentence:
    """Return a sentence with KIF's word for `isa`, `genls` or `genlPreds`."""
    return _renamed(sentence, _KIF_NAMES)


def from_kif(sentence: Sentence) -> Sentence:
    """Undo `in_kif`."""
    return _renamed(sentence, _CYC_NAMES)


def matchable(sentences: Iterable[Term]) -> list[Term]:
    """Return a microtheory's facts without its bookkeeping, and with `TheList` at the head of each bare list."""
    return [
        _with_predicates(sentence)
        for sentence in sentences
        if sentence[0] not in _BOOKKEEPING and (sentence[0], sentence[-1]) != ("isa", "Microtheory")
    ]


def sentence_of(form: Form) -> Sentence:
    return from_kif(_terms(form))


def _renamed(sentence: Sentence, names: dict[Term, Term]) -> Sentence:
    return (names.get(sentence[0], sentence[0]), *sentence[1:]) if len(sentence) == 3 else sentence


def _terms(form: Form) -> Sentence:
    """Cyc writes `#$` before a constant, and Lisp a quote mark before a list. Neither changes what is said."""
    return tuple(
        _terms(part)
        if isinstance(part, Form)
        else part.quoted()
        if isinstance(part, Text)
        else part.removeprefix("#$") or part
        for part, following in zip_longest(form, form[1:])
        if not (type(part) is str and part in ("'", "`") and isinstance(following, Form))
    )


def _with_predicates(term: Term) -> Term:
    if isinstance(term, str):
        return term
    parts = tuple(map(_with_predicates, term))
    return parts if parts and isinstance(parts[0], str) else ("TheList", *parts)
