"""Which symbols of two diagrams correspond."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from wixkb.analogy.sme.matching import match
from wixkb.cases import Case, Predicate
from wixkb.diagrams.graph import SymbolGraph, SymbolId


def pair_symbols(model: SymbolGraph, attempt: SymbolGraph) -> tuple[dict[SymbolId, SymbolId], float]:
    """Return each model symbol's partner, and the similarity. A caption that each has once settles its pair."""
    if not (model.symbols and attempt.symbols):
        return {}, float(not model.symbols and not attempt.symbols)
    ours, theirs = _unique_captions(model), _unique_captions(attempt)
    required = [(ours[caption], theirs[caption]) for caption in ours if caption in theirs]
    mappings = match(_structure(model), _structure(attempt), required=required)
    rows = mappings[0].pairs.tolist() if mappings else []
    partners = {model.symbols[left].id: attempt.symbols[right].id for left, right in rows if left < len(model.symbols)}
    return _with_leftovers(model, attempt, partners), mappings[0].normalized_score if mappings else 0.0


def _structure(diagram: SymbolGraph) -> Case:
    """The symbols come first. A second arrow between the same two is a fact of its own."""
    numbers = {symbol.id: number for number, symbol in enumerate(diagram.symbols)}
    facts: list[tuple[Predicate, *tuple[int, ...]]] = [
        (Predicate(f"is-{symbol.label}", "attribute", 1), numbers[symbol.id]) for symbol in diagram.symbols
    ]
    for (source, target, is_dashed), count in Counter(
        (each.source, each.target, each.dashed) for each in diagram.links
    ).items():
        name = "dashedTo" if is_dashed else "arrowTo"
        facts += [(Predicate(f"{name}-{copy}"), numbers[source], numbers[target]) for copy in range(count)]
    wires = [wire for wire in map(dict.fromkeys, diagram.wires) if len(wire) > 1]
    facts += [
        (Predicate("onWire"), numbers[each], number) for number, wire in enumerate(wires, len(numbers)) for each in wire
    ]
    predicates = {predicate: number for number, predicate in enumerate(dict.fromkeys(fact[0] for fact in facts))}
    entities = tuple(f"entity-{number}" for number in range(len(numbers) + len(wires)))
    return Case.from_expressions(
        diagram.input, entities, tuple(predicates), [(predicates[head], *rest) for head, *rest in facts]
    )


def _unique_captions(diagram: SymbolGraph) -> dict[str, int]:
    captions = [" ".join((symbol.caption or "").casefold().split()) for symbol in diagram.symbols]
    counts = Counter(captions)
    return {caption: number for number, caption in enumerate(captions) if caption and counts[caption] == 1}


def _with_leftovers(
    model: SymbolGraph, attempt: SymbolGraph, partners: Mapping[SymbolId, SymbolId]
) -> dict[SymbolId, SymbolId]:
    """Symbols that share no fact are still one mislabelled, if they have a neighbour in common or one has none."""
    partners, ours, theirs = dict(partners), _neighbours(model), _neighbours(attempt)
    taken = set(partners.values())
    spare = [symbol.id for symbol in attempt.symbols if symbol.id not in taken]
    for symbol in (each.id for each in model.symbols if each.id not in partners):
        expected = {partners[each] for each in ours[symbol] if each in partners}
        best = max(spare, key=lambda each: (len(expected & theirs[each]), -len(theirs[each])), default=None)
        if best is not None and (expected & theirs[best] or not theirs[best] or not ours[symbol]):
            partners[symbol] = best
            spare.remove(best)
    return partners


def _neighbours(diagram: SymbolGraph) -> dict[SymbolId, set[SymbolId]]:
    found: dict[SymbolId, set[SymbolId]] = defaultdict(set)
    for joined in [*diagram.wires, *([link.source, link.target] for link in diagram.links)]:
        for symbol in joined:
            found[symbol] |= set(joined) - {symbol}
    return found
