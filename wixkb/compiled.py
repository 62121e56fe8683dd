"""How hot loops are compiled, and spread over the machine's cores."""

import logging
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ContextDecorator
from functools import cached_property
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from threadpoolctl import ThreadpoolController

Function = TypeVar("Function", bound=Callable[..., Any])
Job = TypeVar("Job")
Result = TypeVar("Result")


def kernel(function: Function) -> Function:
    """Compile `function` with Numba on its first call, keep the code on disk, and release the GIL while it runs.

    Kernels that call each other belong in one module: the cache does not notice edits to another file.
    """
    options: dict[str, Any] = {
        "nogil": True,
        "error_model": "numpy",
        "fastmath": {"reassoc", "contract", "nsz", "arcp"},
    }
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # Neither the package's folder nor the user's cache can be written.
        return cast(Function, numba.njit(**options)(function))


def core_count() -> int:
    """Return how many threads to use: every core, unless `NUMBA_NUM_THREADS` says fewer."""
    return int(vars(numba.config)["NUMBA_NUM_THREADS"])


def on_all_cores(work: Callable[[Job], Result], jobs: Iterable[Job]) -> list[Result]:
    """Return `work(job)` for each job, in order. Threads suffice, since kernels release the GIL."""
    jobs = list(jobs)
    if len(jobs) < 2 or core_count() == 1:
        return [work(job) for job in jobs]
    with single_threaded_blas, ThreadPoolExecutor(core_count()) as threads:
        return list(threads.map(work, jobs))


class _SingleThreadedBlas(ContextDecorator):
    """Keeps BLAS from starting threads, which on our small matrices spin for longer than they work.

    The limit is global, so the last caller to leave lifts it.
    """

    def __init__(self) -> None:
        self._lock, self._callers = threading.Lock(), 0

    @cached_property
    def _libraries(self) -> ThreadpoolController:
        return ThreadpoolController()

    def __enter__(self) -> None:
        with self._lock:
            if not self._callers:
                self._limit = self._libraries.limit(limits=1, user_api="blas")
                self._let_other_threads_set_limits()
            self._callers += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._callers -= 1
            if not self._callers:
                self._limit.restore_original_limits()
                self._let_other_threads_set_limits()

    def _let_other_threads_set_limits(self) -> None:
        """threadpoolctl heeds only the first thread that set a limit, until that thread leaves a `with` block."""
        with self._libraries.limit():
            pass


single_threaded_blas = _SingleThreadedBlas()


class _FirstCompilation(event.Listener):
    """Says once why nothing seems to happen."""

    announced = False

    def on_start(self, compilation: event.Event) -> None:
        if not self.announced and compilation.data["dispatcher"].py_func.__module__.startswith("wixkb."):
            self.announced = True
            logging.getLogger("wixkb").warning("Compiling kernels for this machine. This happens only once.")

    def on_end(self, compilation: event.Event) -> None:
        pass


event.register("numba:compile", _FirstCompilation())
