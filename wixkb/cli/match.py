"""`wixkb match`: the analogy between two relational descriptions."""

import json
import mimetypes
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from wixkb.cli.console import AsJson, page_option, print_json, printable, write_page
from wixkb.cli.options import VocabularyFile
from wixkb.support.errors import WixkbError
lazy from wixkb.analogy.sme import matching
lazy from wixkb.analogy.sme.comparison import canonical_text
lazy from wixkb.analogy.sme.mapping import Mapping
lazy from wixkb.analogy.sme.proofs import Proof
lazy from wixkb.cases import Case, read_case
lazy from wixkb.cases.sexpr import error_at, parse_forms, read_text
lazy from wixkb.exchange.files.formats import is_rdf
lazy from wixkb.exchange.files.reading import read_graph_case
lazy from wixkb.ink import to_drawing
lazy from wixkb.knowledge_base import KnowledgeBase
lazy from wixkb.sketch.parts.level import PartLevel

_OTHER_PICTURES = (".webp", ".heic", ".pdf", ".inkml", ".npy", ".ndjson")
_SHOWN = 25
_ALIGNED_WIDTH = 56


def _file(name: str, help: str) -> Any:
    return typer.Option(name, metavar="FILE", help=help, show_default=False)


def _pairs(*names: str, help: str) -> Any:
    return typer.Option(*names, metavar='"B T"', help=f"{help} May be repeated.", show_default=False)


def match(
    base: Annotated[
        str,
        typer.Argument(
            metavar="BASE", help="The familiar case: a .dgr, .krf or RDF file, or a picture.", show_default=False
        ),
    ],
    target: Annotated[str, typer.Argument(metavar="TARGET", help="The case to understand.", show_default=False)],
    vocabulary: VocabularyFile = None,
    kb: Annotated[Path | None, _file("--kb", "BASE and TARGET name its microtheories, terms or kept diagrams.")] = None,
    rules: Annotated[
        str | None,
        _file("--rules", "Your Prolog rules, or literal-similarity (the default), analogy, mere-appearance."),
    ] = None,
    require: Annotated[list[str] | None, _pairs("--require", help="Base item B must pair with target item T.")] = None,
    exclude: Annotated[list[str] | None, _pairs("--exclude", help="B must not pair with T.")] = None,
    identical_functions: Annotated[
        bool, typer.Option("--identical-functions", help="Keep different functions apart.")
    ] = False,
    minimal_ascension: Annotated[
        bool, typer.Option("--minimal-ascension", help="Let predicates with a common parent pair as arguments.")
    ] = False,
    mapping: Annotated[Path | None, _file("--mapping", "Check and score your own mapping, given as JSON.")] = None,
    why: Annotated[
        list[str] | None, _pairs("--why", "--why-not", help="Explain why B and T do or do not correspond.")
    ] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Explain the score and each inference.")] = False,
    proof: Annotated[bool, typer.Option("--proof", help="Print explanations as proof trees.")] = False,
    everything: Annotated[bool, typer.Option("--all", help="Print long lists in full.")] = False,
    html: Annotated[Path | None, page_option("Write a page with a picture of the best mapping.")] = None,
    as_json: AsJson = False,
) -> None:
    """Find the analogy between two descriptions or pictures.

    An item is an entity, a predicate or a whole expression. Explanations are of the best mapping.

    Example: wixkb match water.dgr heat.dgr --vocabulary physics.vcb --why "water heat"
    """
    required, excluded, questions = ([_split_pair(text) for text in texts or ()] for texts in (require, exclude, why))
    if mapping and (required or excluded or identical_functions):
        raise typer.BadParameter("it takes the place of a search, so constraints do not apply.", param_hint="--mapping")
    if kb is None:
        cases = _case_in(Path(base), vocabulary), _case_in(Path(target), vocabulary)
    else:
        with KnowledgeBase(kb, create=False) as knowledge:
            cases = knowledge.case(base, vocabulary), knowledge.case(target, vocabulary)
    options: dict[str, Any] = {"rules": rules, "minimal_ascension": minimal_ascension}
    if mapping:
        mappings = [matching.check_mapping(*cases, _read_pairs(mapping), **options)]
    else:
        options["identical_functions"] = identical_functions
        mappings = matching.match(*cases, required=required, excluded=excluded, **options)

    if html:
        write_page(html, (mappings[0] if mappings else matching.empty_mapping(*cases)).to_html())
    explanations = []
    if questions or explain or proof:
        best = mappings[0] if mappings else matching.empty_mapping(*cases, excluded=excluded, **options)
        explanations = [best.why(*question) for question in questions]
        if explain or not questions:
            explanations += [best.explain_score(), *map(best.explain_inference, best.inferences)]
    if as_json:
        result = {"base": cases[0].name, "target": cases[1].name, "mappings": [each.as_dict() for each in mappings]}
        print_json(result | {"explanations": [{"text": each.text, "proof": each.as_dict()} for each in explanations]})
        return
    if not mappings:
        print(printable(f"No mapping: no fact of {cases[0].name} can pair with a fact of {cases[1].name}."))
    for number, each in enumerate(mappings[:1] if explanations else mappings, 1):
        if number > 1:
            print()
        _print_mapping(each, f"Mapping {number} of {len(mappings)}", None if everything else _SHOWN)
    for explanation in explanations:
        _print_explanation(explanation, proof)


def _case_in(path: Path, vocabulary: Path | None) -> Case:
    if is_rdf(path):
        return read_graph_case(path)
    if (mimetypes.guess_type(path)[0] or "").startswith("image/") or path.suffix.lower() in _OTHER_PICTURES:
        return PartLevel().view(to_drawing(path).ink, path.name).case
    return read_case(path, vocabulary)


def _split_pair(text: str) -> tuple[str, str]:
    """Return the two items of `B T`, or of `B=T` where both are symbols.

    >>> _split_pair("(hot tea) (hot sun)"), _split_pair("water=heat")
    (('(hot tea)', '(hot sun)'), ('water', 'heat'))
    """
    try:
        items: list[Any] = [*form for form in parse_forms(f"({text})")]
    except WixkbError:
        items = []
    if len(items) == 1 and isinstance(items[0], str):
        items = items[0].split("=")
    if len(items) != 2:
        raise typer.BadParameter(printable(f'{text!r} is not a pair. Quote two items, as in "water heat".'))
    return canonical_text(items[0]), canonical_text(items[1])


def _read_pairs(path: Path) -> list[list[str]]:
    """Read a list of pairs, one mapping as `--json` prints it, or the first mapping of the whole output."""
    try:
        content = json.loads(read_text(path))
    except (json.JSONDecodeError, RecursionError) as error:
        raise error_at(path, getattr(error, "lineno", 0), "this is not JSON. Check its quotes and commas.") from None
    match content:
        case {"mappings": [first, *_]}:
            content = first
    keys = ("entities", "functions", "expressions")
    groups = [content[key] for key in keys if key in content] if isinstance(content, dict) else [content]
    pairs: list[Any] = [pair for group in groups for pair in (group if isinstance(group, list) else [None])]
    if not pairs or not all(isinstance(pair, list) and list(map(type, pair)) == [str, str] for pair in pairs):
        raise WixkbError(f'{path} is not a mapping. Write {{"entities": [["water", "heat"]], "expressions": []}}.')
    return pairs


def _print_mapping(mapping: Mapping, title: str, limit: int | None) -> None:
    scores = f"score {mapping.score:.4f}, normalised {mapping.normalized_score:.3f}"
    print(printable(f"{title}, {mapping.base.name} to {mapping.target.name}: {scores}"))
    _print_section("Entities", _side_by_side(mapping.entities), limit)
    _print_section("Different predicates", _side_by_side(mapping.functions), limit)
    _print_section("Facts", _side_by_side(mapping.top_expressions), limit)
    _print_section(f"Inferences about {mapping.target.name}", mapping.inferences, limit)
    _print_section(f"Reverse inferences, about {mapping.base.name}", mapping.reverse_inferences, limit)


def _side_by_side(pairs: Sequence[tuple[str, str]]) -> list[str]:
    width = max((len(left) for left, _ in pairs if len(left) <= _ALIGNED_WIDTH), default=0)
    return [f"{left:<{width}}  <->  {right}" for left, right in pairs]


def _print_section(title: str, lines: Sequence[str], limit: int | None) -> None:
    if lines:
        print(printable(f"  {title}"))
    for line in lines[:limit]:
        print(printable(f"    {line}"))
    if limit is not None and len(lines) > limit:
        print(f"    ... and {len(lines) - limit} more (see --all)")


def _print_explanation(explanation: Proof, as_tree: bool) -> None:
    first, *rest = map(printable, (explanation.tree if as_tree else explanation.text).split("\n"))
    print("", first, *(line if as_tree else f"  {line}" for line in rest), sep="\n")
