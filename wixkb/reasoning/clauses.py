"""Sentences as Horn clauses: the `<==` of KRF, and those implications of KIF that are Horn."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import combinations, count, groupby
from typing import NamedTuple

from wixkb.cases import Term, format_term
from wixkb.cases.rdf.nodes import is_variable
from wixkb.cases.sexpr import read_text
from wixkb.cases.syntax.krf import Sentence, from_kif
from wixkb.reasoning.prolog_terms import LIST, Variables, as_prolog, name_of
from wixkb.support.resources import resource_folder

Indicator = tuple[str, int]
"""A predicate's name and arity."""

_COMPARISONS: dict[Term, str] = {
    "lessThan": "<",
    "greaterThan": ">",
    "lessThanOrEqualTo": "=<",
    "greaterThanOrEqualTo": ">=",
    "<=": "=<",
}
_ARITHMETIC: dict[Term, str] = {
    **dict.fromkeys(("PlusFn", "AdditionFn"), "+"),
    **dict.fromkeys(("DifferenceFn", "SubtractionFn"), "-"),
    **dict.fromkeys(("TimesFn", "MultiplicationFn"), "*"),
    **dict.fromkeys(("QuotientFn", "DivisionFn"), "/"),
    **dict.fromkeys(("MaximumFn", "MaxFn"), "max"),
    **dict.fromkeys(("MinimumFn", "MinFn"), "min"),
    **{name: name for name in ("+", "-", "*", "/", "max", "min")},
}
_NEGATIONS = ("not", "uninferredSentence", "unknownSentence")
_TESTS = {*_NEGATIONS, *_COMPARISONS, "different", "forall"}
"""These wait until the other goals have bound their variables."""
_GOAL_PLACES: dict[tuple[Term, int], tuple[int, ...]] = {
    **{(name, 3): (2,) for name in ("findall", "aggregate_all", "bagof", "setof")},
    **{(name, 2): (1, 2) for name in ("forall", "->")},
    **{(name, 1): (1,) for name in ("once", "\\+")},
    ("ist", 2): (2,),
    ("^", 2): (2,),
}
_SIDE_EFFECTS = {"tell", "untell", "shell", "assert", "assertz", "asserta", "retract", "halt", "consult", "call"}
_NOT_HORN = {"=>", "<=>", "<==", "or", "not", "exists", "forall", "equal", "holdsDuring", *_COMPARISONS}


class CannotRun(Exception):
    """Says what keeps a sentence from being a Horn clause."""


class Clause(NamedTuple):
    head: str
    body: str
    """Both are Prolog text."""
    concludes: Indicator
    calls: frozenset[Indicator]
    needs: frozenset[str]
    """The predicates and functions without which a rule of KIF cannot hold."""
    gives: frozenset[str]


def is_rule(sentence: Sentence) -> bool:
    return sentence[0] in ("<==", "=>", "<=>") or bool(variables_in(sentence))


def variables_in(term: Term) -> list[str]:
    if isinstance(term, str):
        return [term] if is_variable(term) else []
    return list(dict.fromkeys(*variables_in(part) for part in term))


def clauses_of(rule: Sentence) -> list[Clause]:
    """Return the clauses that a rule stands for, or raise `CannotRun`.

    >>> clauses_of(("=>", ("instance", "?x", "Cat"), ("likes", "?x", "Fish")))[0][:2]
    ("likes(V0, 'Fish')", "'$known'(isa(V0, 'Cat'))")
    """
    match rule:
        case ("<==", head, *body):
            return [_clause(head, ("and", *body), is_kif=False)]
        case ("forall", _, tuple(inner)):
            return clauses_of(inner)
        case ("=>" | "<=>" as arrow, condition, conclusion):
            pairs = [(condition, conclusion), (conclusion, condition)][: 1 + (arrow == "<=>")]
            clauses, problem = [], CannotRun("it concludes nothing")
            for given, concluded in (*_implications(*pair) for pair in pairs):
                try:
                    clauses.append(_clause(concluded, given, is_kif=True))
                except CannotRun as error:
                    problem = error
            if not clauses:
                raise problem
            return clauses
    return [_clause(rule, ("and",), is_kif=False)]


def why_not_runnable(rule: Sentence) -> str | None:
    try:
        clauses_of(rule)
    except CannotRun as error:
        return str(error)
    return None


def _implications(condition: Term, conclusion: Term) -> Iterator[tuple[Term, Term]]:
    match conclusion:
        case ("and", *parts):
            yield from (*_implications(condition, part) for part in parts)
        case ("forall", _, inner):
            yield from _implications(condition, inner)
        case ("=>", further, inner):
            yield from _implications(("and", condition, further), inner)
        case _:
            yield condition, conclusion


def _clause(head: Term, body: Term, *, is_kif: bool) -> Clause:
    head = from_kif((head,) if isinstance(head, str) else head)
    if not head or not isinstance(head[0], str) or is_variable(head[0]) or head[0] in _NOT_HORN:
        raise CannotRun(f"it concludes {format_term(head)[:60]}, which is no plain fact")
    if any(variable.startswith("@") for variable in variables_in((head, body))):
        raise CannotRun("it has a row variable")
    goals = Goals(is_kif=is_kif)
    written, conditions, needs = goals.fact(head), goals.text(body), set[str]()
    if is_kif:
        if not set(variables_in(head)) <= set(variables_in(body)):
            raise CannotRun("its conclusion has a variable that its condition lacks")
        # KIF's functions denote things that exist anyway. Making a new term for each would never end.
        if built := [part for part in head[1:] if not isinstance(part, str) and variables_in(part)]:
            conditions = f"(ground({as_prolog((LIST, *variables_in(tuple(built))), goals.variables)}), {conditions})"
        if "equal" in heads_in(body):  # It can leave a variable without a value.
            conditions = f"({conditions}, ground({written}))"
        needs = {*_needs(body), *(*heads_in(part) for part in built)}
    concludes = name_of(head[0]), len(head) - 1
    return Clause(written, conditions, concludes, frozenset(goals.calls), frozenset(needs), frozenset(heads_in(head)))


def heads_in(term: Term) -> Iterator[str]:
    """Yield the name of each predicate and function, at any depth."""
    if not isinstance(term, str) and term:
        yield from [name_of(term[0])] if isinstance(term[0], str) else ()
        yield from (*heads_in(part) for part in term)


def _needs(goal: Term) -> Iterator[str]:
    match goal:
        case ("and", *parts) | ("exists", _, *parts):
            yield from (*_needs(part) for part in parts)
        case ("equal", *parts):
            yield from (name for part in parts for name in heads_in(part) if name not in _ARITHMETIC)
        case tuple() if _is_lookup(goal, is_kif=True):
            yield from heads_in(from_kif(goal))


class Goals:
    """Writes the goals of one clause or question, and notes what they call. In KIF, `not` is no mere failure."""

    def __init__(self, *, is_kif: bool = False) -> None:
        self.variables, self.calls, self._is_kif, self._fresh = Variables(), set[Indicator](), is_kif, count()

    def fact(self, sentence: Sentence) -> str:
        return as_prolog(sentence if sentence[1:] else sentence[0], self.variables)

    def text(self, goal: Term, *, is_top: bool = True) -> str:
        goal = from_kif((goal,) if isinstance(goal, str) else goal)
        match goal:
            case ("and", *parts):
                return self._conjunction(parts, is_top)
            case ("or", *parts):
                return f"({' ; '.join(self.text(part, is_top=False) for part in parts) or 'fail'})"
            case ("exists" | "thereExists", _, inner) | ("lookupOnly", inner):
                return self.text(inner, is_top=False)
            case ("not", ("equal", *things)) | ("different", *things):
                pairs = (self._call("dif", *pair) for pair in combinations(things, 2))
                return f"({', '.join(pairs) or 'true'})"
            case (str(name), inner) if name in _NEGATIONS and not self._is_kif:
                return self.text(("\\+", inner))
            case ("ist-Information", microtheory, inner):
                return self.text(("ist", microtheory, inner))
            case ("evaluate", value, ("CardinalityFn", ("TheClosedRetrievalSetOf" | "TheSetOf", each, inner))):
                found = f"?_set{next(self._fresh)}"
                return self.text(("and", ("aggregate_all", ("set", each), inner, found), ("length", found, value)))
            case ("evaluate" | "equal" | "equals", value, (name, *_) as formula) if name in _ARITHMETIC:
                return f"'$if_numbers'({self._call('is', value, _formula(formula))})"
            case ("equal" | "equals", left, right):
                return self._call("=", left, right)
            case (str(name), left, right) if name in _COMPARISONS:
                return f"'$if_numbers'({self._call(_COMPARISONS[name], _formula(left), _formula(right))})"
            case (str(name), *arguments) if is_variable(name) and arguments and not self._is_kif:
                return f"'$apply'({self.variables[name]}, {as_prolog((LIST, *arguments), self.variables)})"
            case (str(name), *arguments) if not is_variable(name):
                return self._literal(name, arguments)
        raise CannotRun(f"{format_term(goal)[:60]} is no goal")

    def _literal(self, name: str, arguments: list[Term]) -> str:
        if (
            name in _SIDE_EFFECTS
            or name in ("evaluate", "!")
            or (self._is_kif and name in _NOT_HORN)
            or name.startswith("$")
        ):
            raise CannotRun(f"it uses {name}" + " within a choice" * (name == "!"))
        if (places := _GOAL_PLACES.get((name, len(arguments)))) and not self._is_kif:
            parts = [
                self.text(each, is_top=False) if n in places else as_prolog(each, self.variables)
                for n, each in enumerate(arguments, 1)
            ]
            return f"{as_prolog(name)}({', '.join(parts)})"
        self.calls.add((name_of(name), len(arguments)))
        return f"'$known'({self.fact((name, *arguments))})" if self._is_kif else self.fact((name, *arguments))

    def _call(self, name: str, *arguments: Term) -> str:
        return as_prolog((name, *arguments), self.variables)

    def _conjunction(self, parts: list[Term], is_top: bool) -> str:
        """Facts may be looked up in any order. Whatever else there is stays in its place, or waits for them."""
        parts = [inner for part in parts for inner in (part[1:] if part[:1] == ("and",) else [part])]
        has_cut = is_top and "!" in parts
        if not has_cut:
            parts = _with_tests_late(parts)
        texts = []
        for is_lookup, run in groupby(parts, lambda part: not has_cut and _is_lookup(part, self._is_kif)):
            written = ["!" if part == "!" and has_cut else self.text(part, is_top=False) for part in run]
            texts += [f"'$any_order'([{', '.join(written)}])"] if is_lookup else written
        return texts[0] if len(texts) == 1 else f"({', '.join(texts) or 'true'})"


def _with_tests_late(parts: list[Term]) -> list[Term]:
    """Move each test behind the last goal that first mentions one of its variables."""
    first: dict[str, int] = {}
    for place, part in enumerate(parts):
        if not _is_test(part):
            first = dict.fromkeys(variables_in(part), place) | first
    places = [
        max([place, *(first.get(each, 0) for each in variables_in(part) if _is_test(part))])
        for place, part in enumerate(parts)
    ]
    return [parts[n] for n in sorted(range(len(parts)), key=lambda n: (places[n], _is_test(parts[n])))]


def _is_test(goal: Term) -> bool:
    return not isinstance(goal, str) and bool(goal) and goal[0] in _TESTS


def _is_lookup(goal: Term, is_kif: bool) -> bool:
    if isinstance(goal, str) or len(goal) < 2 or not isinstance(name := goal[0], str) or is_variable(name):
        return False
    is_control = (
        name in {*_TESTS, *_NOT_HORN, "and", "evaluate", "equals", "ist-Information"}
        or (name, len(goal) - 1) in _GOAL_PLACES
    )
    return not is_control and (is_kif or (name_of(name), len(goal) - 1) not in built_ins())


def _formula(term: Term) -> Term:
    if isinstance(term, str) or not term:
        return term
    head, *parts = map(_formula, term)
    if head not in _ARITHMETIC or len(parts) < 3:
        return _ARITHMETIC.get(head, head), *parts
    return _formula((head, (head, *parts[:2]), *parts[2:]))


@cache
def built_ins() -> frozenset[Indicator]:
    """Return what `rules/pure.pl` lists."""
    listed = read_text(resource_folder("rules") / "pure.pl").rpartition("member(Indicator,")[2]
    return frozenset((name.strip("()"), int(arity)) for name, arity in re.findall(r"([^\s\[,]+)/(\d)", listed))
