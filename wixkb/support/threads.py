"""Spreading work over the machine's cores."""

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ContextDecorator
from functools import cached_property

import numba
from threadpoolctl import ThreadpoolController


def core_count() -> int:
    """Return how many threads to use: every core, unless `NUMBA_NUM_THREADS` says fewer."""
    return int(vars(numba.config)["NUMBA_NUM_THREADS"])


def on_all_cores[Job, Result](work: Callable[[Job], Result], jobs: Iterable[Job]) -> list[Result]:
    """Return `work(job)` for each job, in order. Threads suffice, since compiled code releases the GIL."""
    jobs = list(jobs)
    if len(jobs) < 2 or core_count() == 1:
        return [work(job) for job in jobs]
    with single_threaded_blas, ThreadPoolExecutor(core_count()) as threads:
        return list(threads.map(work, jobs))


def side_by_side[Result](*works: Callable[[], Result]) -> list[Result]:
    return on_all_cores(lambda work: work(), works)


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
