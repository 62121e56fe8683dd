"""The wheel, installed in an environment of its own, in a folder that its user cannot write to."""

import json
import os
import shutil
import signal
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import httpx
import pytest
from numba.core.caching import UserWideCacheLocator
from PIL import Image

from tests.drawings import PLAIN, examples
from tests.processes import UNPRIVILEGED

CHECKOUT = Path(__file__).resolve().parents[2]


def output(*words, **options):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def files(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    """The installed package's folder. Libraries are borrowed from the environment that runs the tests."""
    home = tmp_path_factory.mktemp("installed")
    output(sys.executable, "-m", "build", "--no-isolation", "--outdir", home, CHECKOUT)
    venv.create(home / "venv", symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", home / "venv/bin/python"]
    output(*pip, "install", "--no-index", "--no-deps", "--no-compile", *home.glob("*.whl"))
    (site,) = home.glob("venv/lib/*/site-packages")
    (site / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    output("chmod", "-R", "a-w", site / "wixkb")
    yield site / "wixkb"
    output("chmod", "-R", "u+w", site / "wixkb")


def lend_kernels(package, cache):
    """Put the checkout's compiled kernels where the installed copy keeps its own, which saves compiling them again."""
    for index in (CHECKOUT / "wixkb").rglob("__pycache__/*.nbi"):
        source = index.parent.with_name(index.name.partition(".")[0] + ".py")
        if source.exists():
            twin = package / source.relative_to(CHECKOUT / "wixkb")
            os.utime(twin, ns=(source.stat().st_atime_ns, source.stat().st_mtime_ns))
            folder = cache / "numba" / UserWideCacheLocator.get_suitable_cache_subpath(str(twin))
            folder.mkdir(parents=True, exist_ok=True)
            for file in (index, *index.parent.glob(f"{index.stem}.*.nbc")):
                shutil.copy(file, folder)


def test_the_wheel_has_every_file(package):
    shipped = files(package)
    for folder, place in {"wixkb": "", "ontology": "_data/ontology", "rules": "_data/rules"}.items():
        assert {place / path for path in files(CHECKOUT / folder) if "__pycache__" not in path.parts} <= shipped
    assert {path.suffix for path in shipped} >= {".ttl", ".pl", ".html", ".js", ".css", ".sql", ".rq", ".typed"}


def test_the_installed_copy_learns_answers_and_serves(package, tmp_path, command):
    for number, (picture, label) in enumerate(
        zip(*examples({name: PLAIN[name] for name in ("ring", "Y")}, 4), strict=True)
    ):
        (tmp_path / "drawings" / label).mkdir(parents=True, exist_ok=True)
        Image.fromarray(picture).save(tmp_path / "drawings" / label / f"{number}.png")
    ring = "drawings/ring/0.png"
    assert command("learn", "warm.wixkb", "drawings").status == command("explain", "warm.wixkb", ring).status == 0
    lend_kernels(package, tmp_path / "cache")

    environment = {
        name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "WIXKB", "NUMBA"))
    }
    elsewhere = {"cwd": tmp_path, "env": environment | {"XDG_CACHE_HOME": str(tmp_path / "cache")}}
    python, wixkb = ([*UNPRIVILEGED, package.parents[3] / "bin" / name] for name in ("python", "wixkb"))
    before = files(package)

    where = "from wixkb.support.resources import *; print(*map(resource_folder, ('ontology', 'rules')), sep='\\n')"
    assert output(*python, "-c", where, **elsewhere).splitlines() == [
        f"{package}/_data/ontology",
        f"{package}/_data/rules",
    ]
    output(*wixkb, "learn", "kb.wixkb", "drawings", **elsewhere)
    assert json.loads(output(*wixkb, "classify", "kb.wixkb", ring, "--json", **elsewhere))["label"] == "ring"
    output(*wixkb, "explain", "kb.wixkb", ring, "--html", "why.html", **elsewhere)
    assert "<svg" in (tmp_path / "why.html").read_text()
    assert "ring,4" in output(*wixkb, "query", "kb.wixkb", "labels", "--format", "csv", **elsewhere)

    with subprocess.Popen([*wixkb, "serve", "kb.wixkb", "--port", "0"], stdout=subprocess.PIPE, **elsewhere) as server:
        try:
            address, token = server.stdout.readline().decode().strip().split("#token=")
            with httpx.Client(base_url=address, auth=("", token), trust_env=False, timeout=60) as http:
                assert [http.get(path).status_code for path in ("/", "/static/main.js")] == [200, 200]
                assert http.post("/api/explain", content=(tmp_path / ring).read_bytes()).json()["label"] == "ring"
        finally:
            server.send_signal(signal.SIGINT)
    assert server.returncode == 0
    assert files(package) == before
