"""`wixkb read` and `diagrams`."""

from itertools import chain, count
from pathlib import Path
from typing import Annotated

import typer

from wixkb.cli.console import AsJson, KnowledgeBaseFile, counted, print_json, print_table, printable, progress_bar, say
from wixkb.cli.options import Scheduler
from wixkb.support.errors import WixkbError
from wixkb.support.outputs import require_replaceable
lazy from wixkb.diagrams.diagram import Diagram
lazy from wixkb.diagrams.outputs import require_writable, write_diagrams
lazy from wixkb.ink import Unreadable
lazy from wixkb.ink.page import Page
lazy from wixkb.knowledge_base import KnowledgeBase
lazy from wixkb.reports.annotated import annotated_diagram, save_picture


def read(
    kb: KnowledgeBaseFile,
    pages: Annotated[list[Path], typer.Argument(metavar="PAGE", help="Pictures, or folders.", show_default=False)],
    as_json: AsJson = False,
    annotate: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the reading on a copy; for several pages, in a folder.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write COCO (.json), .ttl, .graphml or .dot.")
    ] = None,
    keep: Annotated[bool, typer.Option("--keep", help="Store the diagrams in the knowledge base.")] = False,
    caption: Annotated[
        list[str] | None, typer.Option(metavar="ID=TEXT", help="Name a symbol of a single page.")
    ] = None,
    scheduler: Scheduler = None,
) -> None:
    """Find a page's symbols, arrows and wires.

    A bad file is reported, and the rest are still read.

    Example: wixkb read circuits.wixkb homework.jpg --annotate seen.png
    """
    is_single = len(pages) == 1 and not pages[0].is_dir() and pages[0].suffix.lower() != ".zip"
    if caption and not (is_single and all("=" in each for each in caption)):
        raise typer.BadParameter("give one page, and captions such as 3=R1.", param_hint="--caption")
    if output:
        require_writable(output)
    copies = annotate and _Copies(annotate, is_single and not annotate.is_dir())
    diagrams, failures = [], 0
    with KnowledgeBase(kb, create=False, scheduler=scheduler) as base, progress_bar() as progress:
        progress("Reading", 0, None)
        for done, (found, page) in enumerate(base.readings(pages), 1):
            progress("Reading", done, None)
            if isinstance(found, Unreadable):
                failures += 1
                say(found.message)
                if as_json:
                    print_json({"input": found.source, "symbols": [], "links": [], "wires": [], "error": found.message})
                continue
            for symbol, _, text in (each.partition("=") for each in caption or ()):
                found.symbol(symbol.strip()).caption = text.strip() or None
            print_json(found.as_dict()) if as_json else print_diagram(found)
            if copies and page:
                copies.write(found, page)
            diagrams += [found.without_ink()] if output or keep else []
        if keep and diagrams:
            names = base.keep(*diagrams)
            say(f"Kept {names[0]!r}." if len(names) == 1 else f"Kept {len(names):,} diagrams.")
    if output and diagrams:
        write_diagrams(diagrams, output)
        say(f"Wrote {output}.")
    if failures:
        raise typer.Exit(1)


class _Copies:
    """Where annotated pages go: to one file, or each under its own name in a folder."""

    def __init__(self, place: Path, is_file: bool) -> None:
        self._place, self._is_file, self._used = place, is_file, set[Path]()
        if is_file:
            require_replaceable(place)
        elif place.exists() and not place.is_dir():
            raise WixkbError(f"{place} is a file. With several pages, --annotate names a folder.")

    def write(self, diagram: Diagram, page: Page) -> None:
        name, _, number = Path(diagram.input).name.partition("#")
        path = self._place if self._is_file else self._place / f"{Path(name).stem}{number and '-'}{number}.png"
        others = (path.with_stem(f"{path.stem}-{copy}") for copy in count(2))
        path = next(each for each in chain([path], others) if each not in self._used)
        self._used.add(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        save_picture(annotated_diagram(page, diagram), path, diagram.input)


def print_diagram(diagram: Diagram) -> None:
    counts = [
        counted(len(diagram.symbols), "symbol"),
        counted(len(diagram.links), "link"),
        counted(len(diagram.wires), "wire"),
    ]
    lines = [f"{diagram.input}: {', '.join(counts)}"]
    for each in diagram.symbols:
        name = f"{each.id} {each.label}" + (f" {each.caption!r}" if each.caption else "")
        doubt = ", unsure" if each.unsure else ""
        lines.append(f"  {name} ({each.confidence:.0%}{doubt}) at " + "{},{} {}x{}".format(*each.box))
    names = {each.id: each.name for each in diagram.symbols}
    lines += [
        f"  {names[each.source]} {'- ->' if each.dashed else '->'} {names[each.target]}" for each in diagram.links
    ]
    lines += [f"  wire: {', '.join(map(names.__getitem__, wire))}" for wire in diagram.wires]
    print(*map(printable, lines), sep="\n")


def diagrams(kb: KnowledgeBaseFile, as_json: AsJson = False) -> None:
    """List the diagrams that `read --keep` has stored.

    Example: wixkb diagrams circuits.wixkb
    """
    with KnowledgeBase(kb, create=False) as base:
        kept = base.diagrams()
    if as_json:
        print_json({"diagrams": [{"name": each.input} | each.as_dict() for each in kept]})
    else:
        rows = ((each.input, len(each.symbols), len(each.links), len(each.wires)) for each in kept)
        print_table(["name", "symbols", "links", "wires"], rows)
