"""Where jobs run: here, or on a Dask cluster."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from wixkb.support.errors import WixkbError

_SECONDS_TO_CONNECT = 20


class Workers:
    """Runs each job in this process, where it may use all the cores."""

    def map[Shared, Job, Result](
        self, work: Callable[[Shared, Job], Result], shared: Shared, jobs: Iterable[Job]
    ) -> Iterator[Result]:
        """Yield `work(shared, job)` for each job in order, reading only a few jobs ahead."""
        return (work(shared, job) for job in jobs)

    def close(self) -> None:
        pass


class Cluster(Workers):
    """Runs jobs on a Dask cluster. Jobs are pure, so one that is lost with its worker is simply run again."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise WixkbError("A cluster needs Dask. Install it with `pip install 'wixkb[cluster]'`.") from None
        try:
            self._client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
        except (OSError, ValueError) as error:
            raise WixkbError(
                f"No Dask scheduler answers at {address} ({error}). Start one with `dask scheduler`."
            ) from None

    def map[Shared, Job, Result](
        self, work: Callable[[Shared, Job], Result], shared: Shared, jobs: Iterable[Job]
    ) -> Iterator[Result]:
        # As a task, unlike scattered data, the shared value outlives the workers that hold it.
        held = self._client.submit(_Parcel(shared).open, pure=False)
        ahead = 2 * max(1, sum(self._client.nthreads().values()))
        running: deque[Any] = deque()
        for job in jobs:
            running.append(self._client.submit(_Parcel(job).run, work, held, pure=False))
            if len(running) > ahead:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()

    def close(self) -> None:
        self._client.close()


class _Parcel:
    """Hides a value from Dask, which would search lists, tuples and dataclasses for tasks."""

    def __init__(self, value: Any) -> None:
        self._value = value

    def open(self) -> Any:
        return self._value

    def run[Result](self, work: Callable[[Any, Any], Result], shared: Any) -> Result:
        return work(shared, self._value)
