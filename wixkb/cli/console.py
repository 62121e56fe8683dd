"""What every command shares: arguments, messages, tables and progress bars."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer
lazy from rich.cells import cell_len
lazy from rich.console import Console
lazy from rich.progress import BarColumn, TimeElapsedColumn
lazy from rich.progress import Progress as Bar
lazy from rich.table import Column, Table
lazy from rich.text import Text

from wixkb.support.errors import WixkbError
from wixkb.support.outputs import replacing, require_replaceable
from wixkb.support.progress import Progress, silent

KnowledgeBaseFile = Annotated[Path, typer.Argument(metavar="KB", help="The knowledge base file.", show_default=False)]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]

_MOST_ROWS_TO_FOLD = 500
_WIDEST_COLUMN = 100
_CONTROL_CHARACTERS = {code: repr(chr(code))[1:-1] for code in (*range(32), *range(127, 160))}


def printable(text: object) -> str:
    """Return a user's text with control characters spelled out, so that it cannot steer the terminal."""
    return str(text).translate(_CONTROL_CHARACTERS).encode(errors="backslashreplace").decode()


def say(message: str) -> None:
    """Tell the user something that is not a result."""
    print(printable(message), file=sys.stderr)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def page_option(help: str) -> Any:
    """Return an option that names an HTML file to write, and is checked before any work is done."""
    return typer.Option(metavar="FILE.html", help=help, callback=_checked_page)


def _checked_page(path: Path | None) -> Path | None:
    if path is not None:
        require_replaceable(path, "page")
        if path.suffix.lower() == ".wixkb":
            raise WixkbError(f"{path} names another kind of file. Give the page a name that ends in .html.")
    return path


def write_page(path: Path, html: str) -> None:
    with replacing(path) as file:
        file.write(html.encode(errors="backslashreplace"))
    say(f"Wrote {path}.")


def print_json(value: object) -> None:
    print(json.dumps(value), flush=True)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print aligned columns. On a terminal, a short table is folded to fit; Rich is too slow for a long one."""
    lines = [list(map(printable, row)) for row in (header, *rows)]
    if sys.stdout.isatty() and len(lines) <= _MOST_ROWS_TO_FOLD:
        table = Table(*(Column(Text(name), overflow="fold") for name in lines[0]), box=None, pad_edge=False)
        for line in lines[1:]:
            table.add_row(*map(Text, line))
        Console().print(table)
        return
    widths = [min(max(map(cell_len, column)), _WIDEST_COLUMN) for column in zip(*lines, strict=True)]
    for line in lines:
        print(
            "  ".join(cell + " " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True)).rstrip()
        )


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Give a callback that draws a bar on standard error, if that is a terminal."""
    if not sys.stderr.isatty():
        yield silent
        return
    columns = "{task.description}", BarColumn(), "{task.fields[count]}", TimeElapsedColumn()
    with Bar(*columns, console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        bar.add_task("Working", total=None, count="")

        def show(stage: str, done: int, total: int | None) -> None:
            (task,) = bar.tasks
            if (task.description, task.total) != (stage, total):  # Rich cannot take a task's total away again.
                bar.remove_task(task.id)
                bar.add_task(stage, total=total, count="")
            count = f"{done:,} of {total:,}" if total else f"{done:,}" if done else ""
            bar.update(bar.task_ids[0], completed=done, count=count)

        yield show
