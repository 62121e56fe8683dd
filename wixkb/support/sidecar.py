"""Helper processes, for work that may hang, crash or use up memory, and so must be killable.

A sidecar runs a script that imports nothing of wixkb. It reads requests on its standard input, and answers each with a
line of JSON. If that is an object with a `size`, so many bytes follow it.
"""

import io
import json
import os
import select
import subprocess
import sys
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, cast


class SidecarOverran(Exception):
    """It gave no answer in time."""


class SidecarDied(Exception):
    """It ended without answering."""


class Sidecar:
    """One process, for one thread at a time. It is killed when dropped, and at exit."""

    def __init__(self, script: Path, *arguments: str) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", script, *arguments],
            bufsize=0,  # A forked copy of a buffer would be sent twice.
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            start_new_session=True,  # Ctrl-C goes to the parent, which then kills it.
        )
        self.pid = self._process.pid
        self.stop = weakref.finalize(self, _end, self._process)
        self._requests = cast(io.FileIO, self._process.stdin)
        self._replies = io.BufferedReader(cast(io.FileIO, self._process.stdout))
        self._poll = select.poll()
        self._poll.register(self._replies, select.POLLIN)

    @property
    def is_running(self) -> bool:
        """False too in a forked copy of this process, which must not share it."""
        return self._process.poll() is None

    def ask(self, request: bytes, seconds: float | None = None) -> tuple[Any, bytes]:
        """Return the reply's JSON and the bytes after it. Any failure or interruption kills the process."""
        try:
            self.send(request)
            return self._receive(seconds)
        except BaseException:
            self.stop()
            raise

    def send(self, data: bytes) -> None:
        """Write part of a request. If the process has died, reading its reply will say so."""
        unsent = memoryview(data)
        with suppress(BrokenPipeError):
            while unsent:
                unsent = unsent[self._requests.write(unsent) :]

    def finish(self) -> Any:
        """End the input, and return the JSON of the last reply once the process has left."""
        self._requests.close()
        reply, _ = self._receive(None)
        self._process.wait()
        return reply

    def _receive(self, seconds: float | None) -> tuple[Any, bytes]:
        if seconds is not None and not self._poll.poll(seconds * 1000):
            raise SidecarOverran
        if (line := self._replies.readline()).endswith(b"\n"):
            reply = json.loads(line)
            size = reply.get("size", 0) if isinstance(reply, dict) else 0
            if len(body := self._replies.read(size)) == size:
                return reply, body
        raise SidecarDied


class SidecarPool:
    """Gives each thread that asks a process to itself, and keeps a few warm for the next."""

    def __init__(self, script: Path, most_idle: int = 4) -> None:
        self._script, self._most_idle = script, most_idle
        self._idle: list[Sidecar] = []

    @contextmanager
    def borrowed(self) -> Iterator[Sidecar]:
        sidecar = self._take()
        yield sidecar
        if len(self._idle) < self._most_idle:
            self._idle.append(sidecar)

    def stop(self) -> None:
        """End the idle processes."""
        idle, self._idle = self._idle, []
        for sidecar in idle:
            sidecar.stop()

    def _take(self) -> Sidecar:
        with suppress(IndexError):
            while not (sidecar := self._idle.pop()).is_running:
                sidecar.stop()
            return sidecar
        return Sidecar(self._script)


def _end(process: subprocess.Popen[bytes]) -> None:
    process.kill()  # It signals only a child of this very process, so a forked copy leaves its parent's alone.
    with process:  # Leaving closes the pipes and waits.
        pass
