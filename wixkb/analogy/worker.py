"""The process's one Prolog worker: started on first need, killed when it overruns, and started again."""

import atexit
import json
import os
import re
import select
import shutil
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from wixkb.errors import WixkbError

_START_SECONDS = 60.0
_INSTALL = "Install it with 'sudo apt install swi-prolog-nox' or 'brew install swi-prolog', then try again."
_NEEDS_ESCAPE = re.compile(r"[^A-Za-z0-9 _-]")


class WorkerOverran(Exception):
    """The worker gave no answer in time."""


class WorkerDied(Exception):
    """The worker ended without answering."""


def atom(text: str) -> str:
    """Return Prolog text for the atom `text`, whatever characters it has.

    >>> print(atom("it's"))
    'it\\x27\\s'
    """
    text = text.encode(errors="backslashreplace").decode()
    return "'" + _NEEDS_ESCAPE.sub(lambda found: f"\\x{ord(found[0]):x}\\", text) + "'"


class Worker:
    """A running Prolog. Use it only while holding `lock`."""

    def __init__(self, folder: Path, version: str) -> None:
        self.version = version
        self.running = True
        self.shapes_sent: dict[str, int] = {}
        """For each rule set that this worker has loaded, how many of its shapes it knows."""
        self._process = subprocess.Popen(
            [sys.executable, "-P", str(Path(__file__).with_name("prolog_host.py")), str(os.getpid())],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # Ctrl-C goes to the parent, which then kills the worker.
        )
        assert self._process.stdin and self._process.stdout
        self._requests, self._replies = self._process.stdin, self._process.stdout
        self._poll = select.poll()
        self._poll.register(self._replies, select.POLLIN)
        try:
            self.ask(atom(str(folder / "server.pl")), _START_SECONDS)
        except (WorkerDied, WorkerOverran):
            if shutil.which("swipl") is None:
                raise WixkbError(f"SWI-Prolog was not found. {_INSTALL}") from None
            advice = "Check that 'swipl' runs, and that Python can import pyswip."
            raise WixkbError(f"SWI-Prolog did not start with the rules in {folder}. {advice}") from None

    @property
    def pid(self) -> int:
        return self._process.pid

    def ask(self, request: str, seconds: float) -> list[Any]:
        """Send one term and return the reply. Any failure or interruption kills the worker."""
        try:
            with suppress(BrokenPipeError):
                self._requests.write(f"{request}.\n".encode())
                self._requests.flush()
                if not self._poll.poll(seconds * 1000):
                    raise WorkerOverran
                if (line := self._replies.readline()).endswith(b"\n"):
                    reply: list[Any] = json.loads(line)
                    return reply
            raise WorkerDied
        except BaseException:
            self.stop()
            raise

    def stop(self) -> None:
        self.running = False
        self._process.kill()
        self._process.wait()
        self._replies.close()
        with suppress(BrokenPipeError):
            self._requests.close()


lock = threading.RLock()
_current: Worker | None = None
_inherited: list[Worker] = []


def running_worker(folder: Path, version: str) -> Worker:
    """Return a worker that has loaded this `version` of the rules `folder`. Call it while holding `lock`."""
    global _current
    if _current is None or _current.version != version or not _current.running:
        stop_worker()
        _current = Worker(folder, version)
    return _current


def worker_pid() -> int | None:
    """Return the worker's process id, if one has been started."""
    return None if _current is None else _current.pid


@atexit.register
def stop_worker() -> None:
    """Kill the worker, if there is one. The next question starts another."""
    global _current
    if _current is not None:
        _current.stop()
        _current = None


def _disown_after_fork() -> None:
    """Leave the parent's worker to the parent. It stays referenced, so that nothing flushes or waits on it."""
    global _current, lock
    lock = threading.RLock()
    if _current is not None:
        _inherited.append(_current)
        _current = None


os.register_at_fork(after_in_child=_disown_after_fork)
