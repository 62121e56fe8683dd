"""How two diagrams differ, once their symbols are paired, in plain words."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from wixkb.diagrams.graph import Symbol, SymbolGraph, SymbolId

Kind = Literal[
    "missing_symbol", "extra_symbol", "wrong_label", "missing_link", "extra_link", "reversed_link", "miswired"
]


@dataclass(frozen=True)
class Difference:
    kind: Kind
    text: str
    model: tuple[SymbolId, ...]
    attempt: tuple[SymbolId, ...]
    """The symbols that it concerns, in each."""
    unsure: bool
    """Whether it rests on a symbol that may have been misread."""

    def as_dict(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "text": self.text,
            "model": [*self.model],
            "attempt": [*self.attempt],
            "unsure": self.unsure,
        }


def differences(model: SymbolGraph, attempt: SymbolGraph, partners: Mapping[SymbolId, SymbolId]) -> list[Difference]:
    pairing = _Pairing(model, attempt, partners)
    return [*pairing.symbols(), *pairing.links(), *pairing.wires()]


class _Pairing:
    """Each place is a pair of symbols, either of which may be absent. Both diagrams are restated in places."""

    def __init__(self, model: SymbolGraph, attempt: SymbolGraph, partners: Mapping[SymbolId, SymbolId]) -> None:
        self._diagrams = model, attempt
        spare = {symbol.id: symbol for symbol in attempt.symbols}
        self._places: list[tuple[Symbol | None, Symbol | None]] = [
            (symbol, spare.pop(partners[symbol.id]) if symbol.id in partners else None) for symbol in model.symbols
        ]
        self._places += [(None, symbol) for symbol in spare.values()]
        self._place_of = [
            {symbol.id: place for place, pair in enumerate(self._places) if (symbol := pair[side])} for side in (0, 1)
        ]

    def symbols(self) -> Iterator[Difference]:
        for place, (wanted, given) in enumerate(self._places):
            if wanted and given and str(wanted.label) != str(given.label):
                yield self._difference(
                    "wrong_label", f"{given.name} should be '{wanted.label}', not '{given.label}'.", [place]
                )
            elif wanted and not given:
                yield self._difference("missing_symbol", f"The model's {wanted.name} is missing.", [place])
            elif given and not wanted:
                yield self._difference("extra_symbol", f"{given.name} is not in the model.", [place])

    def links(self) -> Iterator[Difference]:
        wanted, given = (
            Counter((places[link.source], places[link.target], link.dashed) for link in diagram.links)
            for diagram, places in zip(self._diagrams, self._place_of, strict=True)
        )
        missing, extra = wanted - given, given - wanted
        for source, target, is_dashed in missing.elements():
            if extra[target, source, is_dashed] > 0:
                extra[target, source, is_dashed] -= 1
                text = f"The {self._link(target, source, is_dashed)} should point the other way."
                yield self._difference("reversed_link", text, [target, source])
            else:
                yield self._difference(
                    "missing_link", f"The {self._link(source, target, is_dashed)} is missing.", [source, target]
                )
        for source, target, is_dashed in extra.elements():
            yield self._difference(
                "extra_link", f"The {self._link(source, target, is_dashed)} is not in the model.", [source, target]
            )

    def wires(self) -> Iterator[Difference]:
        """Symbols without a partner are left out, having been reported already."""
        both = {place for place, pair in enumerate(self._places) if all(pair)}
        wanted, given = (
            Counter(
                joined for wire in diagram.wires if len(joined := frozenset(map(places.__getitem__, wire)) & both) > 1
            )
            for diagram, places in zip(self._diagrams, self._place_of, strict=True)
        )
        extra = [*(given - wanted).elements()]
        for wire in (wanted - given).elements():
            nearest = max(extra, key=lambda other: len(wire & other) / len(wire | other), default=frozenset())
            if len(wire & nearest) > 1:
                extra.remove(nearest)
                text = f"The wire that joins {self._listed(nearest)} should join {self._listed(wire)}."
                yield self._difference("miswired", text, sorted(wire | nearest))
            else:
                yield self._difference("miswired", f"A wire that joins {self._listed(wire)} is missing.", sorted(wire))
        for wire in extra:
            yield self._difference(
                "miswired", f"The wire that joins {self._listed(wire)} is not in the model.", sorted(wire)
            )

    def _name(self, place: int) -> str:
        wanted, given = self._places[place]
        return given.name if given else f"the model's {wanted and wanted.name}"

    def _link(self, source: int, target: int, is_dashed: bool) -> str:
        return f"{'dashed line' if is_dashed else 'arrow'} from {self._name(source)} to {self._name(target)}"

    def _listed(self, places: Iterable[int]) -> str:
        *names, last = map(self._name, sorted(places))
        return f"{', '.join(names)} and {last}"

    def _difference(self, kind: Kind, text: str, places: Sequence[int]) -> Difference:
        wanted, given = ([symbol for place in places if (symbol := self._places[place][side])] for side in (0, 1))
        doubtful = [f"the model's {each.name}" for each in wanted if each.unsure] + [
            each.name for each in given if each.unsure
        ]
        text += f" This is unsure: {' and '.join(doubtful)} may have been misread." if doubtful else ""
        return Difference(
            kind, text, tuple(each.id for each in wanted), tuple(each.id for each in given), bool(doubtful)
        )
