"""Structure mapping against SME v4's recorded scores and times, and on freshly generated pairs.

Run as `python -m benchmarks.sme`. Times are CPU times, as v4's are: this process's and the Prolog worker's together.
With `--wall`, and on systems other than Linux, they are wall-clock times. v4's are scaled by the ratio of
calibrations. Each timing takes newly parsed cases; parsing is left out, as it is for v4.
"""

import json
import sys
import time
from collections.abc import Callable
from statistics import geometric_mean, median
from typing import Any

import wixkb
from benchmarks.data import SHARED
from benchmarks.planted import flat_pair, nested_pair
from wixkb.analogy.prolog.worker import worker_pid
from wixkb.analogy.sme.matching import align
from wixkb.cases import Case, Vocabulary

FOLDER = SHARED / "sme"
REPEATS = 5


def calibration_ms() -> float:
    def once() -> float:
        start = time.process_time()
        sum(i * i for i in range(1_000_000))
        return 1000 * (time.process_time() - start)

    return min(once() for _ in range(5))


def seconds_spent() -> float:
    pid = worker_pid()
    if "--wall" in sys.argv or sys.platform != "linux" or pid is None:
        return time.perf_counter()
    return time.process_time() + time.clock_gettime(~pid << 3 | 2)  # Linux's id for another process's CPU clock.


def milliseconds(work: Callable[..., Any], *arguments: Any) -> float:
    start = seconds_spent()
    work(*arguments)
    return 1000 * (seconds_spent() - start)


def match_and_infer(base: Case, target: Case) -> list[list[str]]:
    return [mapping.inferences for mapping in wixkb.match(base, target)]


def against_v4(name: str, calibration: float) -> None:
    pairs = json.loads((FOLDER / f"{name}.json").read_text())["pairs"]
    vocabularies: dict[str, Vocabulary] = {
        path: wixkb.read_vocabulary(FOLDER / path) for path in {p["vocabulary"] for p in pairs}
    }
    ratios: dict[str, list[float]] = {"first sight": [], "shapes known": [], "with inferences": []}
    reached = beaten = planted = 0
    for pair in pairs:

        def cases(pair: dict[str, Any] = pair) -> list[Case]:
            return [
                wixkb.read_case(FOLDER / pair[side], vocabularies[pair["vocabulary"]]) for side in ("base", "target")
            ]

        v4 = pair["warm_median_ms"] * calibration / pair["calibration_ms"]
        ratios["first sight"].append(v4 / milliseconds(wixkb.match, *cases()))
        for label, work in (("shapes known", wixkb.match), ("with inferences", match_and_infer)):
            ratios[label].append(v4 / median(milliseconds(work, *cases()) for _ in range(REPEATS)))
        score = wixkb.match(*cases())[0].score
        reached += score >= pair["best_score"] - 1e-9
        beaten += score > pair["best_score"] + 1e-9
        planted += "planted" in pair and score >= pair["planted"]["score"] - 1e-9
        if pair["name"].startswith("flat") and pair["warm_median_ms"] > 3000:
            print(f"  {pair['name']}: " + ", ".join(f"{label} {each[-1]:.0f}x" for label, each in ratios.items()))
    generated = sum("planted" in pair for pair in pairs)
    print(f"{name}: v4's score on {reached} of {len(pairs)} (higher on {beaten}), planted on {planted} of {generated}")
    print("  speed, geometric mean: " + ", ".join(f"{k} {geometric_mean(each):.1f}x" for k, each in ratios.items()))


def fresh_pairs() -> None:
    families = {
        "flat": [
            flat_pair(900_000 + 100 * size + 10 * seed + relations + attributes // 4, size, relations, attributes)
            for size in (30, 60, 100, 170, 250)
            for relations in (2, 4)
            for attributes in (0, 4)
            for seed in range(5)
        ],
        "nested": [
            nested_pair(900_000 + 100 * size + seed, size, commutative=seed % 2 == 1)
            for size in (10, 20, 30, 45, 60, 80)
            for seed in range(50)
        ],
    }
    for family, pairs in families.items():
        goals = [wixkb.check_mapping(*pair).score - 1e-9 for pair in pairs]
        for label, search in (("match", lambda *cases: wixkb.match(*cases)[0]), ("align", align)):
            reached = sum(search(pair.base, pair.target).score >= goal for pair, goal in zip(pairs, goals, strict=True))
            print(f"fresh {family} pairs: {label} reaches the planted score on {reached} of {len(pairs)}")


def wide_conjunction() -> None:
    def case(prefix: str, step: int) -> Case:
        ring = " ".join(f"(rel1 {prefix}{step * i % 12} {prefix}{(step * i + 1) % 12})" for i in range(12))
        return wixkb.parse_case(f"(and {ring})", FOLDER / "hard" / "generated.vcb")

    print(f"a commutative `and` of 12 arguments: {milliseconds(wixkb.match, case('b', 1), case('t', 5)):.1f} ms")


def main() -> None:
    if not FOLDER.is_dir():
        sys.exit(f"This benchmark needs SME v4's answers in {FOLDER}. Set WIXKB_SHARED if they are elsewhere.")
    warm_up = flat_pair(0, 30, 6, 0)
    match_and_infer(warm_up.base, warm_up.target)
    calibration = calibration_ms()
    print(f"calibration: {calibration:.1f} ms")
    for name in ("hard", "reference", "random"):
        against_v4(name, calibration)
    wide_conjunction()
    fresh_pairs()


if __name__ == "__main__":
    main()
