"""Every feature through Python, the command line and HTTP, on a small and a large generated input.

Usage: python -m benchmarks.features [memory]

Each cell is the wall time of one run: in a warm process, in a new process, and by a running workbench on loopback.
`memory` prints instead the peak memory of `wixkb classify` and `wixkb evaluate`, on more and more inputs.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import ExitStack, chdir
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import httpx

import wixkb
from benchmarks.concurrency import running_workbench
from benchmarks.speed import seconds
from benchmarks.workloads import LARGE, SMALL, Workload, write_drawings, write_inputs
from wixkb import KnowledgeBase
from wixkb.diagrams.samples import flowchart
from wixkb.exchange.sparql.cookbook import recipes

WIXKB = [sys.executable, "-m", "wixkb"]
BLANK = "blank.wixkb"


class Feature(NamedTuple):
    """One job, three ways. In `command`, KB is the knowledge base. A request is a path, its parameters and a file."""

    name: str
    python: Callable[[KnowledgeBase], object]
    command: str
    requests: tuple[tuple[str, dict[str, str], Path | None], ...] = ()


def features(first_example: str, words: list[str]) -> list[Feature]:
    """Return the jobs in the order in which they run, on the files of `write_inputs` in the current folder."""
    probes = sorted(Path("unseen").glob("*/*.png"))
    probe, sparql, text = probes[0], recipes()["two-holes"].query, " ".join(words)
    lesson = {"label": probe.parent.name}

    def request(path, file=None, **parameters):
        return ((path, parameters, file and Path(file)),)

    def query(name):
        return Feature(name, lambda kb: kb.query(sparql), "query KB two-holes", request("/sparql", query=sparql))

    def in_a_new_file(work):
        with KnowledgeBase(BLANK) as kb:
            work(kb)

    read, reading, goal = request("/api/read", "page.png"), Path("reading.json").read_text(), "isa(X,w1)"
    return [
        Feature("learn all", lambda _: in_a_new_file(lambda kb: kb.learn("taught")), f"learn {BLANK} taught"),
        Feature("classify one", lambda kb: kb.classify(probe), f"classify KB {probe}", request("/api/classify", probe)),
        Feature(
            "classify all",
            lambda kb: kb.classify(probes),
            "classify KB unseen",
            tuple(("/api/classify", {}, each) for each in probes),
        ),
        Feature("explain", lambda kb: str(kb.explain(probe)), f"explain KB {probe}", request("/api/explain", probe)),
        Feature("retrieve", lambda kb: kb.retrieve(probe), f"retrieve KB {probe}"),
        Feature(
            "match",
            lambda _: wixkb.match(*map(wixkb.read_case, ("base.dgr", "target.dgr"))),
            "match base.dgr target.dgr",
        ),
        Feature("read, the first time", lambda kb: kb.read("page.png"), "read KB page.png", read),
        Feature("read again", lambda kb: kb.read("page.png"), "read KB page.png", read),
        Feature(
            "compare",
            lambda _: wixkb.compare(*[wixkb.Diagram.from_dict(json.loads(reading))] * 2),
            "compare KB reading.json reading.json",
            request("/api/compare", model=reading, attempt=reading),
        ),
        Feature("ask", lambda kb: kb.ask(goal), f"ask KB {goal}", request("/api/ask", goal=goal)),
        Feature("review", lambda kb: kb.review(), "", request("/api/review")),
        query("query, building the index"),
        query("query again"),
        Feature(
            "learn one more",
            lambda kb: kb.learn(probe),
            f"learn KB {probe} --label {lesson['label']}",
            request("/api/learn", probe, **lesson),
        ),
        query("query after learning"),
        Feature("export", lambda kb: kb.export("all.trig"), "export KB all.trig", request("/api/export")),
        Feature(
            "import",
            lambda _: in_a_new_file(lambda kb: kb.import_("all.trig")),
            f"import {BLANK} all.trig",
            request("/api/import", "all.trig", name="all.trig"),
        ),
        Feature(
            "forget one",
            lambda kb: kb.forget(example=first_example),
            f"forget KB --example {first_example}",
            request("/api/forget", example=first_example),
        ),
        query("query after forgetting"),
        Feature(
            "scene learn",
            lambda kb: kb.scenes.learn_table("scenes.csv"),
            "scene learn KB scenes.csv",
            request("/api/import", "scenes.csv", name="scenes.csv"),
        ),
        Feature("scene list", lambda kb: kb.scenes.summaries(), "scene list KB", request("/api/scenes")),
        Feature(
            "scene identify",
            lambda kb: kb.scenes.identify(text),
            f"scene identify KB {text}",
            request("/api/scenes/identify", text=text),
        ),
        Feature("scene senses", lambda kb: kb.scenes.senses(text), f"scene senses KB {text}"),
        Feature("scene analyze", lambda kb: kb.scenes.analyze(), "scene analyze KB"),
        Feature(
            "scene see", lambda kb: kb.see("page.png"), "scene see KB page.png", request("/api/scenes/see", "page.png")
        ),
        Feature(
            "scene forget",
            lambda kb: kb.scenes.forget("scene0"),
            "scene forget KB scene0",
            request("/api/scenes/forget", scene="scene0"),
        ),
    ]


def through_python(jobs: list[Feature], path: Path) -> list[float | None]:
    with KnowledgeBase(path) as kb:
        return [timed(job.python, kb) for job in jobs]


def through_commands(jobs: list[Feature], path: Path) -> list[float | None]:
    def run(command):
        words = [path if word == "KB" else word for word in command.split()]
        if (done := subprocess.run([*WIXKB, *words], capture_output=True, text=True)).returncode:
            sys.exit(f"wixkb {command} failed: {done.stderr}")

    return [timed(run, job.command) if job.command else None for job in jobs]


def through_http(jobs: list[Feature], path: Path) -> list[float | None]:
    def send(http, requests):
        for route, parameters, file in requests:
            method = "POST" if file or route.endswith(("forget", "compare", "ask")) else "GET"
            http.request(method, route, params=parameters, content=file and file.read_bytes()).raise_for_status()

    with ExitStack() as stack:
        addresses = [stack.enter_context(running_workbench(each))[0] for each in (path, path.with_stem("empty"))]
        taught, empty = (
            stack.enter_context(httpx.Client(base_url=each, trust_env=False, timeout=600)) for each in addresses
        )
        return [
            timed(send, empty if BLANK in job.command else taught, job.requests) if job.requests else None
            for job in jobs
        ]


def timed(work, *arguments) -> float:
    Path(BLANK).unlink(missing_ok=True)
    return seconds(work, *arguments)


def measure(workload: Workload, routes) -> tuple[list[Feature], list[list[float | None]]]:
    """Return the jobs, and each route's times. Every route starts from a copy of the same knowledge base."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ["XDG_CACHE_HOME"] = f"{folder}/cache"
        words = write_inputs(workload)
        with KnowledgeBase("taught.wixkb") as kb:
            Path("reading.json").write_text(json.dumps(flowchart(0).truth.as_dict()))
            jobs = features(kb.learn("taught").added[0].id, words)
        return jobs, [route(jobs, Path(shutil.copy("taught.wixkb", f"{route.__name__}.wixkb"))) for route in routes]


def print_times() -> None:
    measure(SMALL, [through_python])  # Imports, and loads or compiles the kernels.
    routes = (through_python, through_commands, through_http)
    (jobs, small), (_, large) = measure(SMALL, routes), measure(LARGE, routes)
    print(f"Small: {SMALL}.\n\nLarge: {LARGE}.\n")
    print("| milliseconds | Python, small | large | command, small | large | HTTP, small | large |")
    print("|---" + "|--:" * 6 + "|")
    for place, job in enumerate(jobs):
        times = [size[route][place] for route in range(len(routes)) for size in (small, large)]
        cells = ["" if time is None else f"{1000 * time:,.{int(time < 0.01)}f}" for time in times]
        print("|", " | ".join([job.name, *cells]), "|")


def peak_megabytes(*words: str) -> str:
    pid = os.posix_spawn(
        WIXKB[0], [*WIXKB, *words], os.environ, file_actions=[(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    )
    _, status, usage = os.wait4(pid, 0)
    if status:
        sys.exit(f"wixkb {words[0]} failed.")
    return f"{usage.ru_maxrss / (1e6 if sys.platform == 'darwin' else 1e3):.0f} MB"


def print_memory() -> None:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        write_drawings(SMALL)
        subprocess.run([*WIXKB, "learn", "kb.wixkb", "taught"], check=True, capture_output=True)
        originals = list(Path("unseen").glob("*/*.png"))
        print("| inputs | `classify` | `evaluate` |\n|--:|--:|--:|")
        for count in (10_000, 40_000):
            for number, original in enumerate(islice(cycle(originals), count)):
                copy = Path(str(count), original.parent.name, f"{number}.png")
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.hardlink_to(original)
            peaks = [peak_megabytes(command, "kb.wixkb", str(count)) for command in ("classify", "evaluate")]
            print("|", " | ".join([f"{count:,}", *peaks]), "|", flush=True)


if __name__ == "__main__":
    if sys.argv[1:] not in ([], ["memory"]):
        sys.exit(__doc__)
    (print_memory if sys.argv[1:] else print_times)()
