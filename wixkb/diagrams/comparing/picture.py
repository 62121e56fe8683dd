"""Two diagrams side by side, with their differences in red and bold."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import PurePath

import numpy as np

from wixkb.diagrams.comparing.differences import Difference
from wixkb.diagrams.graph import Symbol, SymbolGraph, SymbolId
from wixkb.support.svg import DARK, PALE, WRONG, Line, Shape, side_by_side

_CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)])


def comparison_svg(
    model: SymbolGraph, attempt: SymbolGraph, pairs: Sequence[tuple[SymbolId, SymbolId]], found: Sequence[Difference]
) -> str:
    ours = _shapes(model, {left: f" = {right}" for left, right in pairs}, [(each.kind, each.model) for each in found])
    theirs = _shapes(attempt, {}, [(each.kind, each.attempt) for each in found])
    titles = f"The model, {PurePath(model.input).name}", PurePath(attempt.input).name
    return side_by_side([(titles[0], [*ours]), (titles[1], [*theirs])], "The model and the attempt")


def _shapes(
    diagram: SymbolGraph, notes: dict[SymbolId, str], faults: list[tuple[str, tuple[SymbolId, ...]]]
) -> Iterator[Shape]:
    symbols = {symbol.id: symbol for symbol in diagram.symbols}
    wrong_symbols = {ids[0] for kind, ids in faults if ids and kind.endswith(("_symbol", "_label"))}
    wrong_links = {frozenset(ids) for kind, ids in faults if kind.endswith("_link")}
    wrong_wires = [set(ids) for kind, ids in faults if kind == "miswired"]
    absent = {ids for kind, ids in faults if kind.endswith("_symbol")}
    for link in diagram.links:
        source, target = symbols[link.source], symbols[link.target]
        line = (
            np.array(link.path)
            if len(link.path) > 1
            else np.array([_rim(source, _middle(target)), _rim(target, _middle(source))])
        )
        is_wrong = frozenset((link.source, link.target)) in wrong_links
        yield Shape([line], "", WRONG if is_wrong else PALE, link.dashed, is_arrow=True, width=3 if is_wrong else 1.5)
    for wire, paths in ((wire, paths) for wire, paths in zip_longest(diagram.wires, diagram.wire_paths) if wire):
        hub = np.mean([_middle(symbols[each]) for each in wire], axis=0)
        is_wrong = any({each for each in wire if (each,) not in absent} <= ids for ids in wrong_wires)
        lines = [*map(np.array, paths or ([_rim(symbols[each], hub), hub] for each in wire))]
        yield Shape(lines, "", WRONG if is_wrong else PALE, width=3 if is_wrong else 1.5)
    for symbol in diagram.symbols:
        is_wrong, outline = symbol.id in wrong_symbols, symbol.box[:2] + _CORNERS * symbol.box[2:]
        text = symbol.name + notes.get(symbol.id, "")
        yield Shape([outline], text, WRONG if is_wrong else DARK, symbol.unsure, width=3 if is_wrong else 1.5)


def _middle(symbol: Symbol) -> Line:
    return symbol.box[:2] + np.array(symbol.box[2:]) / 2


def _rim(symbol: Symbol, towards: Line) -> Line:
    way = towards - _middle(symbol)
    return np.asarray(_middle(symbol) + way / max(np.abs(2 * way / symbol.box[2:]).max(), 1))
