"""A Prolog process that holds one program and answers questions about it. A runaway question costs only itself."""

import threading
from collections import defaultdict
from collections.abc import Hashable
from typing import Any

from wixkb.analogy.prolog.rules import MAX_SECONDS
from wixkb.analogy.prolog.worker import Worker
from wixkb.cases import Term, format_term
from wixkb.cases.rdf.hierarchy import Hierarchy
from wixkb.reasoning.answers import Answers, Derivation, derivations, shown
from wixkb.reasoning.clauses import CannotRun, Goals, Indicator, built_ins, heads_in, variables_in
from wixkb.reasoning.program import Program
from wixkb.reasoning.prolog_terms import from_prolog
from wixkb.support.errors import WixkbError, did_you_mean
from wixkb.support.resources import resource_folder
from wixkb.support.sidecar import SidecarDied, SidecarOverran

DEFAULT_SECONDS = 5.0

_GRACE_SECONDS = 3.0
_MOST_LISTED = 60
_LOOPS = "Look for a rule that never ends."
_PROBLEMS = {
    "paradox": "has no definite answer: it rests on its own negation. Look for a rule that recurs through `not`.",
    "existence_error": "recurs through findall, a cut or a condition, which need all their answers first.",
    "cyclic": "has an answer that contains itself.",
    "resource_error": f"ran out of memory and was stopped. {_LOOPS}",
    "instantiation_error": "used a variable before it had a value. Put the goal that gives it one first.",
    "type_error": "gave a built-in the wrong kind of thing, such as arithmetic on a name.",
    "evaluation_error": "did arithmetic that has no value, such as dividing by zero.",
}


class Question:
    """A goal as Prolog text. Its answers give the variables that are not private to a negation or an aggregate."""

    def __init__(self, goal: Term) -> None:
        goals = Goals()
        try:
            self.text = goals.text(goal, is_top=False)
        except CannotRun as error:
            raise WixkbError(f"The goal cannot be run, as {error}.") from None
        self.goal, self.calls = goal, goals.calls
        self.functions = frozenset(heads_in(goal)) - {name for name, _ in self.calls}
        self.variables = {name: goals.variables[name] for name in variables_in(goal) if not name.startswith("?_")}


class Session:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._worker: Worker | None = None
        self._loaded: dict[str, Hashable] = {}

    def stop(self) -> None:
        if self._worker is not None:
            self._worker.sidecar.stop()

    def ask(
        self,
        question: Question,
        program: Program,
        hierarchy: Hierarchy,
        version: Hashable,
        context: str,
        seconds: float,
        *,
        why: bool,
    ) -> Answers:
        """`version` changes with the program and the hierarchy."""
        if not 0 < seconds <= MAX_SECONDS:
            raise WixkbError(f"The time limit is {seconds}. Give a number of seconds above 0, up to {MAX_SECONDS:g}.")
        options = f"options({seconds:f}, {str(why).lower()})"
        request = f"question([{', '.join(question.variables.values())}], {question.text}, {context}, {options})"
        with self._lock:
            try:
                worker = self._informed(program, hierarchy, version, question.functions)
                status, *details = worker.ask(request, seconds + _GRACE_SECONDS)
            except SidecarOverran:
                status, details = "error", ["time_limit_exceeded"]
            except SidecarDied, RecursionError:
                status, details = "error", ["resource_error"]
        if details[-1] == "time_limit_exceeded":
            raise WixkbError(f"The goal was stopped after {seconds:g} seconds. {_LOOPS} Or raise the timeout.")
        if status != "ok":
            raise WixkbError(f"The goal {_PROBLEMS.get(details[-1], f'raised {details[-1]} in Prolog.')}")
        try:
            return _answers(question, program, details[0])
        except RecursionError:
            raise WixkbError(f"The goal has an answer that nests too deeply to be written. {_LOOPS}") from None

    def _informed(self, program: Program, hierarchy: Hierarchy, version: Hashable, functions: frozenset[str]) -> Worker:
        if self._worker is None or not self._worker.sidecar.is_running:
            self._worker, self._loaded = Worker(resource_folder("rules"), ""), {}
        requests = {
            "facts": lambda: f"facts([{', '.join(f'{fact}-{where}' for fact, where in program.facts)}])",
            "rules": lambda: (
                f"rules({program.rules_text(hierarchy, functions)}, [{', '.join(program.links(hierarchy))}])"
            ),
        }
        for (name, request), wanted in zip(requests.items(), (version, (version, functions)), strict=True):
            if self._loaded.pop(name, None) != wanted and self._worker.ask(request(), MAX_SECONDS)[0] != "ok":
                raise SidecarDied
            self._loaded[name] = wanted
        return self._worker


def require_known(calls: set[Indicator], defined: set[Indicator]) -> None:
    arities = defaultdict(list)
    for name, arity in sorted(defined):
        arities[name].append(str(arity))
    for name, arity in sorted(calls - defined - built_ins()):
        if name in arities:
            raise WixkbError(f"{name} takes {' or '.join(arities[name])} arguments here, not {arity}.")
        known = sorted(arities, key=str.casefold)
        listed = ", ".join(known[:_MOST_LISTED]) + (", and more" if known[_MOST_LISTED:] else "")
        advice = f"{did_you_mean(name, known, '')} There are: {listed}.".lstrip()
        raise WixkbError(f"There is no predicate {name!r}. {advice}")


def _answers(question: Question, program: Program, reply: list[Any]) -> Answers:
    answers, rules = Answers(), [rule.text for rule in program.rules] if reply[-1] else []
    if reply[0] == "none":
        steps = derivations(reply[1], rules, program.names)
        answers.why_not = Derivation("no_answer", (shown(question.goal, program.names),), steps) if steps else None
        return answers
    names = [name[1:] for name in question.variables]
    rows = [[format_term(from_prolog(value)) for value in row] for row in reply[1]]
    answers += [{name: value for name, value in zip(names, row, strict=True) if value[0] != "?"} for row in rows]
    answers.names = {value: program.names[value] for row in rows for value in row if value in program.names}
    for answer, steps in zip(answers, reply[2], strict=False):
        premises = derivations(steps, rules, program.names)
        whole = Derivation("answer", (shown(_filled(question.goal, answer), program.names),), premises)
        answers.proofs.append(premises[0] if len(premises) == 1 else whole)
    return answers


def _filled(term: Term, answer: dict[str, str]) -> Term:
    if isinstance(term, str):
        return answer.get(term[1:], term) if term.startswith("?") else term
    return tuple(_filled(part, answer) for part in term)
