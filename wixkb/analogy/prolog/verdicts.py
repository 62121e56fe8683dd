"""Prolog's verdicts on pairs of shapes, asked in batches and remembered as arrays for compiled code."""

import itertools
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from wixkb.analogy.prolog import worker
from wixkb.cases import Case, Predicate
from wixkb.cases.sexpr import error_at
from wixkb.support.errors import WixkbError
from wixkb.support.resources import resource_folder
from wixkb.support.sidecar import SidecarDied, SidecarOverran

# The bits of a verdict. Zero means that Prolog has not been asked.
ASKED, PAIRS, SEED, REVERSED, ANY_ORDER = 1, 2, 4, 8, 16
ENTITY_SHAPE = 0

_MAX_SHAPES = 6000
_MAX_TABLES = 32
_SECONDS_PER_VERDICT = 1e-5
_SECONDS_PER_CHARACTER = 1e-5
_ORDERS = {"in_order": 0, "reversed": REVERSED, "any_order": ANY_ORDER}
_REFUSALS = {
    "no_rules": "this file defines none of seed/2, argument_pair/2, argument_order/3, local_score/3 and "
    "trickle_down/1. Define at least one.",
    "syntax": "this is not valid Prolog ({0}). Check the brackets, the commas and the full stop.",
    "directive": "a rule file may not hold directives. Remove this one.",
    "not_a_clause": "this is not a plain clause. Write 'head :- body.', with no module name.",
    "redefines": "{0}/{1} is built in. Give your predicate another name.",
    "unknown_goal": "a rule may not call a variable or a number. Write the goal out.",
    "calls": "a rule may not call {0}/{1}. Use the file's own predicates, the shape queries and pure built-ins.",
    "bad_order": "argument_order/3 must give in_order, reversed or any_order for every pair. Add a last clause.",
    "bad_score": "local_score/3 must give a number from 0 to 1,000,000 for every pair. Add a last clause.",
    "bad_trickle_down": "trickle_down/1 must give a number from 0 to 16.",
}


class RuleText(NamedTuple):
    """All that decides how a rule set answers."""

    source: str
    defaults: str
    seconds: float
    folder: str = ""
    """A copy of `rules/` to run in place of the shipped one."""
    version: str = ""


class Shape(NamedTuple):
    """An expression with its arguments left blank: all that a rule sees of it."""

    predicate: Predicate
    arity: int
    first_order: bool

    def as_prolog(self) -> str:
        name, kind, _, commutative, _, ubiquitous, parents = self.predicate
        traits = (
            "first_order" if self.first_order else "higher_order",
            "commutative" if commutative else "ordered",
            "ubiquitous" if ubiquitous else "distinctive",
        )
        quoted = worker.quoted
        return (
            f"shape({quoted(name)},{quoted(kind)},{self.arity},{','.join(traits)},[{','.join(map(quoted, parents))}])"
        )


class VerdictTable:
    """One rule set's line to Prolog, and what it has answered so far."""

    _serial = itertools.count()

    def __init__(self, name: str, text: RuleText, minimal_ascension: bool) -> None:
        self.name = name
        self.term = f"rules(rules_{next(self._serial)},{str(minimal_ascension).lower()})"
        self.shapes = [Shape(Predicate(""), 0, True)]  # Entities take the first number.
        self.layouts: WeakKeyDictionary[Case, Any] = WeakKeyDictionary()
        self.self_scores: WeakKeyDictionary[Case, float] = WeakKeyDictionary()
        self.arrays = (np.full((1, 1), ASKED | PAIRS, np.uint8), np.zeros((1, 1)))
        """The verdict and the local score for each base shape and target shape."""
        self._text = text
        self._folder = Path(text.folder) if text.folder else resource_folder("rules")
        self._numbers: dict[tuple[Predicate, int, bool], int] = {}
        self.trickle_down = 0.0
        self.ask(f"shapes({self.term},[])")  # Asking anything loads the rules.

    def ask(self, request: str, verdicts: int = 0, *, source: str | Path = "") -> Any:
        """Return Prolog's answer. The time limit grows with the request, and with the `verdicts` that it takes."""
        with worker.lock:
            for _ in range(2):  # The worker may have been killed since the last question.
                with suppress(SidecarDied):
                    return self._ask(self._informed_worker(), request, verdicts, source)
        raise WixkbError(f"Prolog died twice while it ran the rules {self.name}. Look for a rule that uses up memory.")

    def numbers(self, shapes: Sequence[tuple[Predicate, int, bool]]) -> list[int]:
        """Return each shape's row and column in `arrays`, where its verdict with itself is then known."""
        try:
            return [self._numbers[shape] for shape in shapes]
        except KeyError:
            with worker.lock:
                new = [Shape(*shape) for shape in dict.fromkeys(shapes) if shape not in self._numbers]
                numbers = list(range(len(self.shapes), len(self.shapes) + len(new)))
                self.shapes += new
                self._grow()
                self._record(self.ask(f"own_verdicts({self.term},{numbers})", len(new)))
                self.arrays[0][numbers, numbers] |= ASKED
                self._numbers.update(zip(new, numbers, strict=True))
            return self.numbers(shapes)

    def judge(self, bases: NDArray[np.int32], targets: NDArray[np.int32]) -> None:
        """Make sure that `arrays` holds the verdict on each of these base shapes with each of these target shapes."""
        with worker.lock:
            unknown = self.arrays[0][np.ix_(bases, targets)] == 0
            rows, columns = bases[unknown.any(axis=1)], targets[unknown.any(axis=0)]
            if len(rows):
                self._record(self.ask(f"verdicts({self.term},{rows.tolist()},{columns.tolist()})", unknown.size))
                self.arrays[0][np.ix_(rows, columns)] |= ASKED

    def plain_worths(self, shapes: Sequence[Shape]) -> NDArray[np.float64]:
        """Return the worth of a root of each shape with another like it, over distinct entities."""
        numbers = self.numbers(shapes)
        verdicts, scores = self.arrays[0][numbers, numbers], self.arrays[1][numbers, numbers]
        arities = np.array([shape.arity for shape in shapes])
        return np.where(verdicts & SEED, scores * (1 + self.trickle_down * arities), 0.0)

    def keeps_order(self, shape: Shape) -> bool:
        """Say whether the arguments of two expressions of this shape pair position by position."""
        (number,) = self.numbers([shape])
        return not self.arrays[0][number, number] & (REVERSED | ANY_ORDER)

    def crosses(self, shapes: Sequence[Shape]) -> bool:
        """Say whether any two of these shapes with different predicates may pair as a seed."""
        return bool(self.ask(f"crosses({self.term},{self.numbers(shapes)})", len(shapes) ** 2))

    def _grow(self) -> None:
        known = len(self.arrays[0])
        if len(self.shapes) > known:
            size = len(self.shapes) + max(64, len(self.shapes) // 4)
            verdicts, scores = np.zeros((size, size), np.uint8), np.zeros((size, size))
            verdicts[ENTITY_SHAPE] = verdicts[:, ENTITY_SHAPE] = ASKED
            verdicts[:known, :known] = self.arrays[0]
            paired = np.nonzero(self.arrays[0] & PAIRS)  # Pages that are never written take no memory.
            scores[paired] = self.arrays[1][paired]
            self.arrays = verdicts, scores

    def _record(self, answers: Iterable[Any]) -> None:
        verdicts, scores = self.arrays
        for base, target, (_, role, order, score) in answers:
            scores[base, target] = score  # First, as a search in another thread trusts it once it sees the verdict.
            verdicts[base, target] = ASKED | PAIRS | SEED * (role == "seed") | _ORDERS[order]

    def _informed_worker(self) -> worker.Worker:
        """Return the worker, having told it the rules and the shapes that it lacks."""
        prolog = worker.running_worker(self._folder, self._text.version)
        if self.term not in prolog.shapes_sent:
            texts = f"{worker.quoted(self._text.source)},{worker.quoted(self._text.defaults)}"
            self.trickle_down = float(self._ask(prolog, f"load({self.term},{texts})"))
            prolog.shapes_sent[self.term] = 1
        if (sent := prolog.shapes_sent[self.term]) < len(self.shapes):
            shapes = ",".join(f"{number}-{shape.as_prolog()}" for number, shape in enumerate(self.shapes[sent:], sent))
            self._ask(prolog, f"shapes({self.term},[{shapes}])")
            prolog.shapes_sent[self.term] = len(self.shapes)
        return prolog

    def _ask(self, prolog: worker.Worker, request: str, verdicts: int = 0, source: str | Path = "") -> Any:
        seconds = self._text.seconds + verdicts * _SECONDS_PER_VERDICT + len(request) * _SECONDS_PER_CHARACTER
        try:
            status, *details = prolog.ask(request, seconds)
        except SidecarOverran:
            problem = f"gave no answer within {self._text.seconds:g} seconds and were stopped"
            raise WixkbError(f"The rules {self.name} {problem}. Look for a rule that never ends.") from None
        if status == "ok":
            return details[0]
        if status == "refused":
            line, reason = details
            name, *values = [reason] if isinstance(reason, str) else reason
            raise error_at(source or self.name, line, _REFUSALS[name].format(*values))
        if details[0] == "resource_error":
            raise WixkbError(f"The rules {self.name} ran out of memory. Look for a rule that never ends.")
        raise WixkbError(f"The rules {self.name} raised {details[0]} in Prolog. Check the arguments of each goal.")


_tables: dict[tuple[str, RuleText, bool], VerdictTable] = {}


def verdict_table(name: str, text: RuleText, minimal_ascension: bool) -> VerdictTable:
    """Return the table of a rule set. A full one is replaced, to bound the memory."""
    key = name, text, minimal_ascension
    table = _tables.get(key)
    if table is None or len(table.shapes) > _MAX_SHAPES:
        with worker.lock:
            if _tables.get(key) is table:
                if len(_tables) >= _MAX_TABLES:
                    _tables.clear()
                _tables[key] = VerdictTable(*key)
            return _tables[key]
    return table
