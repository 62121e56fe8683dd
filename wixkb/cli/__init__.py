"""The command line. Commands import what they need when they run, so that help is instant."""

import atexit
import gc
import io
import logging
import sys
from typing import Annotated

import typer

from wixkb.cli import (
    asking,
    browsing,
    demo,
    diagrams,
    encode,
    explain,
    knowledge,
    match,
    reasoning,
    scene,
    serve,
    teaching,
)
from wixkb.cli.console import printable, say
from wixkb.support.errors import WixkbError
from wixkb.support.version import __version__

_ALLOCATIONS_BETWEEN_COLLECTIONS = 200_000
"""Python's own 700 would have it look for cycles hundreds of times while the libraries load."""

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
)
app.command()(demo.demo)
app.command()(teaching.learn)
app.command()(asking.classify)
app.command()(diagrams.read)
app.command()(reasoning.compare)
app.command()(asking.evaluate)
app.command()(explain.explain)
app.command()(explain.rivals)
app.command()(browsing.info)
app.command()(browsing.examples)
app.command()(diagrams.diagrams)
app.command()(browsing.generalizations)
app.command()(teaching.forget)
app.command()(teaching.rename)
app.command()(encode.encode)
app.command()(asking.retrieve)
app.command()(match.match)
app.command()(reasoning.ask)
app.command()(knowledge.query)
app.command()(knowledge.cookbook)
app.command("import")(knowledge.import_)
app.command()(knowledge.export)
app.command()(serve.serve)
app.add_typer(knowledge.fact_app, name="fact")
app.add_typer(scene.app, name="scene")


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"wixkb {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Learn what drawings mean from a handful of examples, by analogy, and see why.

    Example: wixkb demo
    """
    context.call_on_close(sys.stdout.flush)  # At exit, a closed pipe or a full disk would be too late to handle.


class _Printable(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(record.getMessage())


def main() -> None:
    """Run a command, and turn a problem that the user can fix into one line and exit status 1."""
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # Python would otherwise search every module for garbage as it leaves.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    handler = logging.StreamHandler()
    handler.setFormatter(_Printable())
    logging.basicConfig(handlers=[handler])
    try:
        app(prog_name="wixkb")
    except WixkbError as error:
        say(str(error))
        sys.exit(1)
    except OSError as error:
        say(f"{error.filename}: {error.strerror}." if error.filename else str(error))
        sys.exit(1)
