"""What every command shares: arguments, messages, tables and progress bars."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from wixkb.errors import WixkbError
from wixkb.progress import Progress, silent

KnowledgeBaseFile = Annotated[Path, typer.Argument(metavar="KB", help="The knowledge base file.", show_default=False)]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]

_CONTROL_CHARACTERS = {code: repr(chr(code))[1:-1] for code in (*range(32), *range(127, 160))}


def printable(text: object) -> str:
    """Return a user's text with control characters spelled out, so that it cannot steer the terminal."""
    return str(text).translate(_CONTROL_CHARACTERS).encode(errors="backslashreplace").decode()


def say(message: str) -> None:
    """Tell the user something that is not a result."""
    print(printable(message), file=sys.stderr)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def write_page(path: Path, html: str) -> None:
    """Write a report, but never over a knowledge base."""
    if path.suffix.lower() == ".wixkb":
        raise WixkbError(f"{path} is a knowledge base's name. Give the page a name that ends in .html.")
    path.write_text(html, encoding="utf-8", errors="backslashreplace")
    say(f"Wrote {path}.")


def print_json(value: object) -> None:
    print(json.dumps(value), flush=True)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    table = Table(*(Column(Text(printable(name)), overflow="fold") for name in header), box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else 10_000).print(table)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Give a callback that draws a bar on standard error, if that is a terminal."""
    if not sys.stderr.isatty():
        yield silent
        return
    from rich.console import Console
    from rich.progress import Progress as Bar

    with Bar(console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        task = bar.add_task("", total=None)
        yield lambda stage, done, total: bar.update(task, description=stage, completed=done, total=total)
