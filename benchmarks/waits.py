"""What users wait for, in units of the time that importing Numba, OpenCV and rdflib takes.

Usage: python -m benchmarks.waits [digits|facts|compiling]...
"""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import median

from PIL import Image

import wixkb
from benchmarks.speed import digits as digit_set
from benchmarks.speed import seconds

QUERIES = {
    "labels": "SELECT ?label (COUNT(*) AS ?n) { ?drawing a wix:Drawing ; wix:label ?label } GROUP BY ?label",
    "parts": "SELECT (COUNT(*) AS ?n) { ?hole a wix:Hole }",
}


def run(*words, **variables):
    return seconds(partial(subprocess.run, words, check=True, capture_output=True, env=os.environ | variables))


def command(*words, **variables):
    return run(Path(sys.executable).with_name("wixkb"), *words, **variables)


def report(work, taken, unit, target=""):
    print(f"| {work} | {taken:.2f} s | {target} | **{taken / unit:.3g}** |", flush=True)


def digits(folder, unit):
    train, labels, test, _ = digit_set(500)
    with wixkb.KnowledgeBase(path := folder / "digits.wixkb") as kb:
        oldest = kb.learn(train, labels).added[0].id
    Image.fromarray(test[0]).save(folder / "digit.png")
    report(
        "`classify` one picture", median(command("classify", path, folder / "digit.png") for _ in range(5)), unit, 2.5
    )
    for about, query in QUERIES.items():
        report(f"The first `query` about {about}", command("query", path, query), unit, 20)
    report("The next", command("query", path, query), unit)
    command("forget", path, "--example", oldest)
    for about, query in QUERIES.items():
        report(f"A `query` about {about}, after forgetting the oldest example", command("query", path, query), unit, 8)
    report("`export`, as TriG", command("export", path, folder / "all.trig"), unit, 25)
    report("`import` of that", command("import", folder / "copy.wixkb", folder / "all.trig"), unit, 25)


def facts(folder, unit):
    text = "".join(f"<urn:e:s{n // 5}> <urn:e:p{n % 50}> <urn:e:s{n * 7919 % 200_000}> .\n" for n in range(1_000_000))
    (folder / "facts.nt").write_text(text)
    path, query = folder / "facts.wixkb", "SELECT * { <urn:e:s7> ?p ?o }"
    report("`import` of a million facts", command("import", path, folder / "facts.nt"), unit)
    report("The first `query` of them", first := command("query", path, query), unit)
    command("fact", "add", path, "(likes Ann Bob)")
    report("A `query` after adding one, as a share of that", command("query", path, query), first, 0.05)


def compiling(folder, unit):
    """Each command starts with nothing compiled but what those before it needed."""
    variables, path = {"NUMBA_CACHE_DIR": str(folder / "numba")}, folder / "first.wixkb"
    for number, (picture, label) in enumerate(zip(*digit_set(3)[:2], strict=True)):
        (folder / f"taught/{label}").mkdir(parents=True, exist_ok=True)
        Image.fromarray(picture).save(last := folder / f"taught/{label}/{number}.png")
    for name, *words in (("learn", folder / "taught"), ("classify", last), ("explain", last)):
        report(f"The first `{name}` ever", command(name, path, *words, **variables), unit)


def main():
    parts = {part.__name__: part for part in (digits, facts, compiling)}
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    unit = median(run(sys.executable, "-c", "import numba, cv2, rdflib") for _ in range(7))
    print(f"A unit is {unit:.2f} s.\n\n| work | time | target | units |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = folder
        for name in sys.argv[1:] or parts:
            parts[name](Path(folder), unit)


if __name__ == "__main__":
    main()
