"""Running the renderer in other processes: a few lines of SVG or PDF can ask for hours of work, or crash it."""

import atexit
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import IO, TypeVar, cast

from wixkb.errors import WixkbError
from wixkb.ink import limits
from wixkb.ink.formats import renderer
from wixkb.ink.formats.file import damaged

Result = TypeVar("Result")


class _Renderer:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", renderer.__file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        )
        self._jobs, self._replies = cast(IO[bytes], self._process.stdin), cast(IO[bytes], self._process.stdout)
        self._content = b""

    @property
    def is_running(self) -> bool:
        """False too in a forked copy of this process, which must not share it."""
        return self._process.poll() is None

    def ask(self, job: str, content: bytes, arguments: tuple[int, ...]) -> tuple[object, str | None]:
        """Return a result and an error's message. A document is sent once for all its pages."""
        new_content, self._content = None if content is self._content else content, content
        pickle.dump((job, new_content, arguments, limits.RENDERING_SECONDS), self._jobs)
        self._jobs.flush()
        return cast(tuple[object, str | None], pickle.load(self._replies))

    def stop(self) -> None:
        self._process.kill()
        with suppress(OSError), self._process:  # Leaving closes the pipes and waits.
            pass


_idle: list[_Renderer] = []


def rendered(job: Callable[..., Result], content: bytes, *arguments: int) -> Result:
    """Return what a function of `renderer` makes of a file's content."""
    process = _take()
    try:
        result, error = process.ask(job.__name__, content, arguments)
    except BaseException as failure:
        process.stop()
        if not isinstance(failure, EOFError | OSError | pickle.UnpicklingError):
            raise
        raise WixkbError(
            f"it could not be drawn within the limit of {limits.RENDERING_SECONDS} seconds. Export it as PNG."
        ) from None
    _idle.append(process)
    if error is None:
        return cast(Result, result)
    if "password" in error.lower():
        raise WixkbError("it needs a password. Save a copy without one.")
    raise WixkbError(damaged(ValueError(error)))


def _take() -> _Renderer:
    with suppress(IndexError):
        while not (process := _idle.pop()).is_running:
            process.stop()
        return process
    return _Renderer()


@atexit.register
def _stop_idle() -> None:
    while _idle:
        _idle.pop().stop()
