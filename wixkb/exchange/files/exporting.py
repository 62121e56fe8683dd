"""Writing an export, and saying what its format drops."""

import logging
from pathlib import Path

from wixkb.exchange.files.formats import format_of
from wixkb.exchange.files.writing import write
from wixkb.exchange.view.graphs import Graph
from wixkb.support.errors import WixkbError
from wixkb.support.outputs import replacing, require_replaceable
from wixkb.support.progress import Progress


def check_destination(path: Path, knowledge_base: Path | None) -> None:
    """Refuse a file that is in no format, or that an export must not replace."""
    if path.exists() and knowledge_base is not None and knowledge_base.exists() and path.samefile(knowledge_base):
        raise WixkbError(f"{path} is the knowledge base itself. Export to another file, such as shapes.trig.")
    if path.exists() and not path.is_file():
        raise WixkbError(f"{path} is not a file. Name a file to export to, such as shapes.trig.")
    format_of(path)
    require_replaceable(path)


def export(path: Path, graphs: list[Graph], progress: Progress) -> None:
    """Write graphs in the format that the extension names, and warn of whatever that drops."""
    with replacing(path) as file:
        dropped = write(file, graphs, format_of(path), progress)
    for sentence in dropped:
        logging.getLogger("wixkb").warning("%s", sentence)
