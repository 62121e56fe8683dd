"""Questions that people ask of a knowledge base, as SPARQL. Each `.rq` file's first line is its title."""

from pathlib import Path
from typing import NamedTuple


class Recipe(NamedTuple):
    title: str
    query: str


def recipes() -> dict[str, Recipe]:
    """Return each recipe under the name that `wixkb query` knows it by.

    >>> recipes()["never-generalised"].title
    'Which examples never generalised?'
    """
    queries = {path.stem: path.read_text() for path in sorted(Path(__file__).parent.glob("*.rq"))}
    return {name: Recipe(query.partition("\n")[0].removeprefix("# "), query) for name, query in queries.items()}


def cookbook() -> list[Recipe]:
    """Return each recipe's title and query."""
    return list(recipes().values())
