"""Where the ontology and the Prolog rules are, in a wheel or in a checkout."""

from pathlib import Path
from typing import Literal

PACKAGE = Path(__file__).resolve().parents[1]


def resource_folder(name: Literal["ontology", "rules"]) -> Path:
    """Return the folder that the wheel ships inside the package, or else the checkout's own."""
    shipped = PACKAGE / "_data" / name
    return shipped if shipped.is_dir() else PACKAGE.parent / name
