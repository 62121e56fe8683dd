"""Where the ontology and the Prolog rules are, in a wheel or in a checkout."""

from pathlib import Path
from typing import Literal

_PACKAGE = Path(__file__).resolve().parent


def resource_folder(name: Literal["ontology", "rules"]) -> Path:
    """Return the folder that the wheel ships inside the package, or else the checkout's own."""
    shipped = _PACKAGE / "_data" / name
    return shipped if shipped.is_dir() else _PACKAGE.parent / name
