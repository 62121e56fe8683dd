"""What a request says besides its answer: how far it has got, and its warnings."""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any
from urllib.parse import quote

from wixkb.support.progress import Progress
from wixkb.support.scratch import without_scratch

_MOST_WARNINGS, _LONGEST_WARNING = 4, 300
_warnings: ContextVar[list[str] | None] = ContextVar("warnings", default=None)


class Jobs(logging.Handler):
    """The requests that are under way. A caller that names one can ask about it meanwhile."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self._progress: dict[str, dict[str, Any]] = {}

    def progress(self, job: str) -> dict[str, Any]:
        return self._progress.get(job, {"stage": None, "done": 0, "total": None})

    @contextmanager
    def running(self, job: str) -> Iterator[tuple[Progress, list[str]]]:
        """Give a way to report progress, and the list in which this thread's warnings gather."""

        def report(stage: str, done: int, total: int | None) -> None:
            self._progress[job] = {"stage": stage, "done": done, "total": total}

        token = _warnings.set(warnings := list[str]())
        try:
            yield report, warnings
        finally:
            _warnings.reset(token)
            self._progress.pop(job, None)

    def emit(self, record: logging.LogRecord) -> None:
        if (warnings := _warnings.get()) is not None and len(warnings) < _MOST_WARNINGS:
            warnings.append(without_scratch(record.getMessage())[:_LONGEST_WARNING])


def as_header(warnings: list[str]) -> dict[str, str]:
    return {"Wixkb-Warnings": quote(json.dumps(warnings, ensure_ascii=False), errors="replace")} if warnings else {}
