"""Cases from `.dgr` files, s-expression text and tuples."""

import logging
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from wixkb.cases.case import Case
from wixkb.cases.sexpr import MAX_DEPTH, Form, Text, error_at, parse_forms, read_text
from wixkb.cases.syntax.declarations import (
    HIERARCHY_PREDICATES,
    declared_in,
    describe_guesses,
    form_head,
    infer_vocabulary,
    read_vocabulary,
)
from wixkb.cases.syntax.krf import KRF_SUFFIXES, read_microtheories
from wixkb.cases.terms import Term, as_attribute
from wixkb.cases.vocabulary import Predicate, Vocabulary
from wixkb.support.errors import WixkbError, did_you_mean

DESCRIPTION_SUFFIXES = frozenset({".dgr"}) | KRF_SUFFIXES
MAX_FACT_SIZE = 100_000
"""How many symbols a fact may have once its named parts are written out."""

type VocabularySource = Vocabulary | str | Path | None

_KEYS = ("expressions", "entities", "documentation", "notes")
_log = logging.getLogger("wixkb")


def read_case(path: str | Path, vocabulary: VocabularySource = None) -> Case:
    """Read a file that holds one description. See `read_cases`."""
    cases = read_cases(path, vocabulary)
    if len(cases) > 1:
        names = ", ".join(case.name for case in cases[:5])
        raise WixkbError(f"{path} holds {len(cases)} descriptions ({names}). Give a file with one, or use read_cases.")
    return cases[0]


def read_cases(path: str | Path, vocabulary: VocabularySource = None) -> list[Case]:
    """Read each `defdescription` or KRF microtheory of a file. Bare facts are one case, named after the file.

    With a `vocabulary`, every predicate must be declared. Without one, declarations come from the `.vcb` file beside
    `path` that knows most of its predicates; the rest are inferred, and a warning says what was assumed.
    """
    path = Path(path)
    if path.suffix.lower() in KRF_SUFFIXES:
        return [case_of_facts(facts, vocabulary, name) for name, facts in read_microtheories(path).items()]
    text = read_text(path)
    forms = parse_forms(text.lower() if path.suffix.lower() in DESCRIPTION_SUFFIXES else text, path)
    return _cases(forms, vocabulary, path, path.stem)


def case_of_facts(facts: str | Iterable[Any], vocabulary: VocabularySource, name: str) -> Case:
    forms: list[Form] = []
    for fact in [facts] if isinstance(facts, str) else facts:
        forms += parse_forms(fact, name) if isinstance(fact, str) else [_as_form(fact, name)]
    cases = _cases(forms, vocabulary, name, name)
    if len(cases) > 1:
        raise WixkbError(f"{name} holds {len(cases)} descriptions. Parse them one at a time.")
    return cases[0]


def _as_form(parts: Any, source: str, depth: int = 1) -> Form:
    if not isinstance(parts, tuple | list):
        raise error_at(source, 0, f"{parts!r} is not a fact. Give text, or a tuple like ('hot', 'tea').")
    if depth > MAX_DEPTH:
        raise error_at(source, 0, f"a fact nests more than {MAX_DEPTH} deep. Split it.")
    form = Form(_as_form(part, source, depth + 1) if isinstance(part, tuple | list) else str(part) for part in parts)
    form.line = 0
    return form


def _cases(forms: list[Form], vocabulary: VocabularySource, source: str | Path, name: str) -> list[Case]:
    descriptions = [_description(form, source) for form in forms if form_head(form) == "defdescription"]
    if descriptions:
        inline = declared_in(forms, source)
    else:
        inline = declared_in([form for form in forms if _is_declaration(form)], source)
        descriptions = [_Description(name, [form for form in forms if not _is_declaration(form)], source)]
        if not descriptions[0].facts:
            raise WixkbError(f"{source} holds no facts. Write some, such as (defdescription tea (hot tea)).")

    if vocabulary is None:
        used = {name for description in descriptions for name, _, _ in description.uses}
        known = _vocabulary_beside(source, used) if isinstance(source, Path) else Vocabulary()
    else:
        known = Vocabulary(vocabulary) if isinstance(vocabulary, dict) else read_vocabulary(vocabulary)
    known.update(inline)
    for description in descriptions:
        description.facts += [link for link in description.links if link[0] in known]  # Declared, it is a fact too.
        known.update({name: Predicate(name, "attribute", 1) for name in description.collections if name not in known})
    complete = known
    if vocabulary is None:
        complete = infer_vocabulary([*description.facts for description in descriptions], known)
        if guessed := [predicate for name, predicate in complete.items() if name not in known]:
            _log.warning("%s has undeclared predicates. Assumed %s.", source, describe_guesses(guessed))
    for use in (*description.uses for description in descriptions):
        _check_use(*use, complete, source)
    for description in descriptions:
        for _, specific, general in description.links:
            if specific in complete:
                complete.add_parent(specific, general)
    return [Case.from_facts(description.facts, complete, name=description.name) for description in descriptions]


def _is_declaration(form: Form) -> bool:
    return form_head(form) in ("defpredicate", "defubiquitous-predicate", "defentity", "in-package")


def _check_use(name: str, count: int, line: int, vocabulary: Vocabulary, source: str | Path) -> None:
    if name not in vocabulary:
        advice = did_you_mean(name.lower(), vocabulary, "Declare it with defpredicate.")
        raise error_at(source, line, f"the predicate {name!r} is not declared in the vocabulary. {advice}")
    predicate = vocabulary[name]
    if count > predicate.arity and not predicate.n_ary:
        problem = f"{name!r} has {count} arguments here but is declared with {predicate.arity}."
        raise error_at(source, line, f"{problem} Check the parentheses, or declare it with :n-ary? t.")


def _vocabulary_beside(path: Path, used: set[str]) -> Vocabulary:
    """Return what the neighbouring `.vcb` file that knows most of `used` declares; its namesake comes first."""
    namesake = path.with_suffix(".vcb")
    files = [namesake] if namesake.is_file() else sorted(path.parent.glob("[!.]*.[vV][cC][bB]"))
    known = {file: _read_unchanged(file.resolve(), file.stat().st_mtime_ns) for file in files}
    relevant = {file: {name: known[file][name] for name in known[file].keys() & used} for file in files}
    most = max(map(len, relevant.values()), default=0)
    if not most:
        return Vocabulary()
    best, *rivals = (file for file in files if len(relevant[file]) == most)
    for rival in rivals:
        if relevant[rival] != relevant[best]:
            raise WixkbError(f"Both {best} and {rival} could be the vocabulary of {path.name}. Name the one to use.")
    _announce(best.resolve())
    return Vocabulary(known[best])


@lru_cache(maxsize=16)
def _read_unchanged(path: Path, _modified: int) -> Vocabulary:
    return read_vocabulary(path)


@lru_cache(maxsize=16)
def _announce(path: Path) -> None:
    _log.warning("No vocabulary was given. Assumed %s, which lies beside the description.", path.name)


def _description(form: Form, source: str | Path) -> _Description:
    if len(form) < 2 or not isinstance(form[1], str):
        raise error_at(source, form.line, "this description has no name. Write (defdescription NAME FACT...).")
    body = form[3:] if len(form) > 2 and isinstance(form[2], Text) else form[2:]
    facts: list[Form | str] = []
    parts = iter(body)
    for part in parts:
        if isinstance(part, Form):
            facts.append(part)
            continue
        key, value = part.lower().removeprefix(":"), next(parts, None)
        if key not in _KEYS or value is None:
            raise error_at(source, form.line, f"{part!r} is neither a fact nor one of {', '.join(_KEYS)} with a value.")
        if key == "expressions" and value != "nil":
            facts += value if isinstance(value, Form) else [value]
    for fact in facts:
        if isinstance(fact, str):
            problem = f"{fact!r} stands among the facts of this description. Put each fact in its own parentheses."
            raise error_at(source, form.line, problem)
    return _Description(str(form[1]), [fact for fact in facts if isinstance(fact, Form)], source)


class _Description:
    """The facts of one description as terms, with each `:name` replaced by the fact that it stands for."""

    def __init__(self, name: str, forms: Sequence[Form], source: str | Path) -> None:
        self.name = name
        self.uses: list[tuple[str, int, int]] = []
        """A predicate, its number of arguments and its line, for each expression."""
        self.collections: list[str] = []
        self.links: list[tuple[str, str, str]] = []
        self._source = source
        self._named: dict[str, list[Form]] = {}
        self._built: dict[int, tuple[Term, int, int]] = {}
        self._open: set[int] = set()
        for form in forms:
            self._collect_names(form)
        self.facts: list[Term] = []
        for form in forms:
            match form:
                case [str(head), str(specific), str(general)] if form_head(form) in HIERARCHY_PREDICATES:
                    self.links.append((head, specific, general))
                case _:
                    self.facts.append(self._build(form)[0])

    def _collect_names(self, form: Form) -> None:
        match form:
            case [Form() as fact, str(key), str(name)] if key.lower() == ":name":
                self._named.setdefault(name, []).append(fact)
        for part in form:
            if isinstance(part, Form):
                self._collect_names(part)

    def _build(self, form: Form) -> tuple[Term, int, int]:
        """Return a form's term, with its depth and its size when written out."""
        match form:
            case [Form() as fact, str(key), str()] if key.lower() == ":name":
                return self._build(fact)
        if id(form) in self._built:
            return self._built[id(form)]
        if not form or not isinstance(form[0], str):
            problem = "this list does not start with a predicate. Write (PREDICATE ARGUMENT...) or (FACT :name NAME)."
            raise error_at(self._source, form.line, problem)
        if len(form) > 2 and type(form[1]) is str and form[1] == "/":
            raise error_at(
                self._source, form.line, "this is PENMAN notation. Give its triples, as (ROLE SOURCE TARGET)."
            )
        if id(form) in self._open:
            raise error_at(self._source, form.line, "this fact contains itself through a :name. Choose another name.")
        self._open.add(id(form))
        below = [self._argument(part, form) for part in form[1:]] if len(self._open) <= MAX_DEPTH else []
        depth, size = 1 + max((part[1] for part in below), default=0), 1 + sum(part[2] for part in below)
        if max(depth, len(self._open)) > MAX_DEPTH or size > MAX_FACT_SIZE:
            problem = f"written out, this fact is over {MAX_DEPTH} deep or {MAX_FACT_SIZE:,} symbols long. Split it."
            raise error_at(self._source, form.line, problem)
        self._open.remove(id(form))
        written = (str(form[0]), *(part[0] for part in below))
        term = as_attribute(written)
        if term is not written:
            self.collections.append(str(term[0]))
        self.uses.append((str(term[0]), len(term) - 1, form.line))
        self._built[id(form)] = term, depth, size
        return term, depth, size

    def _argument(self, part: Form | str, holder: Form) -> tuple[Term, int, int]:
        if isinstance(part, Form):
            return self._build(part)
        if isinstance(part, Text):
            return part.quoted(), 0, 1
        if part.lower() == ":name":
            raise error_at(self._source, holder.line, ":name stands inside this fact. Write (FACT :name NAME).")
        if part not in self._named:
            return part, 0, 1
        first, *others = self._named[part]
        for other in others:
            if other != first:
                problem = f"{part!r} names two facts, on lines {first.line} and {other.line}. Rename one."
                raise error_at(self._source, holder.line, problem)
        return self._build(first)
