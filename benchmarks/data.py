"""The data sets, fixed splits and peers, which live in a `shared` folder beside the checkout."""

import importlib
import logging
import os
import sys
from pathlib import Path
from types import ModuleType

SHARED = Path(os.environ.get("WIXKB_SHARED", Path(__file__).resolve().parents[2] / "shared"))


def experiment(name: str) -> ModuleType:
    """Import `protocol`, `peers` or `scenes` from the shared experiments."""
    if not SHARED.is_dir():
        sys.exit(f"The benchmarks need their data in {SHARED}. Set WIXKB_SHARED if it is elsewhere.")
    sys.path.append(str(SHARED / "experiments"))
    level = (log := logging.getLogger("wixkb")).level
    module = importlib.import_module(name)
    log.setLevel(level)  # Some of them silence it, as scripts may.
    return module
