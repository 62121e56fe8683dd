"""The process's one Prolog worker: started on first need, killed when it overruns, and started again."""

import os
import re
import shutil
import threading
from pathlib import Path
from typing import Any

from wixkb.support.errors import WixkbError
from wixkb.support.sidecar import Sidecar, SidecarDied, SidecarOverran

_START_SECONDS = 60.0
_INSTALL = "Install it with 'sudo apt install swi-prolog-nox' or 'brew install swi-prolog', then try again."
_NEEDS_ESCAPE = re.compile(r"""[\\'"\x00-\x1f\x7f-\x9f\u2028\u2029]""")


def quoted(text: str, quote: str = "'") -> str:
    """Return Prolog text for the atom or the string `text`, whatever characters it has.

    >>> print(quoted("it's"))
    'it\\'s'
    """
    text = text.encode(errors="backslashreplace").decode()
    escaped = _NEEDS_ESCAPE.sub(lambda odd: f"\\{odd[0]}" if odd[0] in "\\'\"" else f"\\x{ord(odd[0]):x}\\", text)
    return quote + escaped + quote


class Worker:
    """A running Prolog. Use it only while holding `lock`."""

    def __init__(self, folder: Path, version: str) -> None:
        self.program = folder, version
        self.shapes_sent: dict[str, int] = {}
        """For each rule set that this worker has loaded, how many of its shapes it knows."""
        self.sidecar = Sidecar(Path(__file__).with_name("host.py"), str(os.getpid()))
        try:
            self.ask(quoted(str(folder / "server.pl")), _START_SECONDS)
        except SidecarDied, SidecarOverran:
            if shutil.which("swipl") is None:
                raise WixkbError(f"SWI-Prolog was not found. {_INSTALL}") from None
            advice = "Check that 'swipl' runs, and that Python can import pyswip."
            raise WixkbError(f"SWI-Prolog did not start with the rules in {folder}. {advice}") from None

    def ask(self, request: str, seconds: float) -> Any:
        """Send one term and return the reply."""
        return self.sidecar.ask(f"{request}.\n".encode(), seconds)[0]


lock = threading.RLock()
_current: Worker | None = None


def running_worker(folder: Path, version: str) -> Worker:
    """Return a worker that has loaded this `version` of the rules `folder`. Call it while holding `lock`."""
    global _current
    if _current is None or _current.program != (folder, version) or not _current.sidecar.is_running:
        stop_worker()
        _current = Worker(folder, version)
    return _current


def worker_pid() -> int | None:
    """Return the worker's process id, if one has been started."""
    return None if _current is None else _current.sidecar.pid


def stop_worker() -> None:
    """Kill the worker, if there is one. The next question starts another."""
    global _current
    if _current is not None:
        _current.sidecar.stop()
        _current = None


def _start_afresh_after_fork() -> None:
    """Another thread may have held the lock."""
    global _current, lock
    _current, lock = None, threading.RLock()


os.register_at_fork(after_in_child=_start_afresh_after_fork)
