"""Running wixkb in other processes: as an edited copy, or without root's licence to ignore permissions."""

import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
UNPRIVILEGED = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] if os.geteuid() == 0 else []


def run_script(script, *arguments, checkout=ROOT, prefix=()):
    """Return what a script prints, and its messages."""
    command = [*prefix, sys.executable, "-c", textwrap.dedent(script), *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, cwd=checkout)
    assert done.returncode == 0, done.stderr
    return done.stdout, done.stderr


def edited_checkout(folder, file, edit):
    """Return a copy of the checkout, with its compiled code, in which `edit` has changed one file's text."""
    for name in ("wixkb", "ontology", "rules", "tests"):
        shutil.copytree(ROOT / name, folder / name)
    before = (folder / file).read_text()
    assert edit(before) != before
    (folder / file).write_text(edit(before))
    return folder
