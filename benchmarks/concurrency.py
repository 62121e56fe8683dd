"""Twenty clients classify, teach and query one workbench at once: python -m benchmarks.concurrency [SECONDS]

The server is a real `wixkb serve` on loopback. Afterwards the file is opened again, to see that every lesson is in it.
"""

import signal
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import httpx
import numpy as np

from wixkb import KnowledgeBase
from wixkb.web import samples

CLIENTS = 20
_SHARES = {"classify": 0.55, "explain": 0.05, "learn": 0.2, "query": 0.2}
_COUNT = "SELECT (COUNT(?example) AS ?count) { ?example a wix:Example }"


@dataclass
class Record:
    """What the clients saw."""

    seconds: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    failures: list[str] = field(default_factory=list)
    taught: list[str] = field(default_factory=list)


@contextmanager
def running_workbench(
    path: Path, options: tuple[str, ...] = ("--no-token",)
) -> Iterator[tuple[str, subprocess.Popen[str]]]:
    """Give the address and the process of a `wixkb serve`, and stop it afterwards as Ctrl-C would."""
    command = [sys.executable, "-m", "wixkb", "serve", str(path), "--port", "0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout is not None
            yield process.stdout.readline().strip(), process
        finally:
            process.send_signal(signal.SIGINT)
            try:
                process.wait(60)
            finally:
                process.kill()


def crowd(address: str, seconds: float) -> Record:
    """Let the clients loose. Each sends its next request as soon as it has an answer."""
    record = Record()
    with httpx.Client(base_url=address, timeout=600, trust_env=False) as http, ThreadPoolExecutor(CLIENTS) as threads:
        record.taught += http.post("api/learn-samples").json()["added"]
        deadline = time.monotonic() + seconds
        list(
            threads.map(
                lambda seed: _client(http, np.random.default_rng(seed), deadline, record), range(1, CLIENTS + 1)
            )
        )
    return record


def lost(path: Path, record: Record) -> set[str]:
    """Return the examples that were taught, but are not both stored and in a pool."""
    with KnowledgeBase(path, create=False) as kb:
        pooled = {member for pool in kb.memory().pools.values() for item in pool.items for member in item.members}
        return set(record.taught) - (pooled & {example.id for example in kb.examples()})


def _client(http: httpx.Client, random: np.random.Generator, deadline: float, record: Record) -> None:
    while (start := time.monotonic()) < deadline:
        action = str(random.choice(list(_SHARES), p=list(_SHARES.values())))
        label = str(random.choice(list(samples.SHAPES)))
        try:
            if action == "query":
                acknowledged = len(record.taught)
                rows = http.get("sparql", params={"query": _COUNT}).raise_for_status().json()["results"]["bindings"]
                if int(rows[0]["count"]["value"]) < acknowledged:
                    record.failures.append("query: it missed a lesson that had been acknowledged")
            else:
                body = {"strokes": [line.tolist() for line in samples.draw(label, random)], "label": label}
                record.taught.extend(http.post(f"api/{action}", json=body).raise_for_status().json().get("added", []))
        except httpx.HTTPError as error:
            record.failures.append(
                f"{action}: {error.response.text if isinstance(error, httpx.HTTPStatusError) else error!r}"
            )
        record.seconds[action].append(time.monotonic() - start)


def main() -> None:
    seconds = float(sys.argv[1]) if len(sys.argv) > 1 else 60
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "crowd.wixkb")
        with running_workbench(path) as (address, _):
            record = crowd(address, seconds)
        missing = lost(path, record)
    print(f"{CLIENTS} clients for {seconds:g} s\n{'request':10}{'count':>7}{'median ms':>11}{'95% ms':>9}")
    for action, times in sorted(record.seconds.items()):
        median, slow = 1000 * np.quantile(times, [0.5, 0.95])
        print(f"{action:10}{len(times):7}{median:11.0f}{slow:9.0f}")
    print(f"{len(record.failures)} requests failed; {len(missing)} of {len(record.taught)} examples were lost")
    print(*set(record.failures), sep="\n")
    sys.exit(bool(record.failures or missing))


if __name__ == "__main__":
    main()
