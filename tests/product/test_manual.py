"""Runs the manual. A `text` block straight after a `python` or `sh` block is a sample of what that prints."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
import typer

import wixkb
from wixkb.cli import app

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
REFERENCE = (ROOT / "docs" / "reference.md").read_text()
BLOCK = re.compile(r"^```(python|sh)\n(.*?)^```\n(?:\n```text\n(.*?)^```$)?", re.MULTILINE | re.DOTALL)


def run_line(line, command):
    """Return what a line of shell prints. A plain `wixkb` line runs in this process, which is much quicker."""
    words = shlex.split(line, comments=True)
    if not words or words[0] == "./run":
        return ""
    if words[0] != "wixkb":
        return subprocess.check_output(line, shell=True, text=True)
    is_redirected = words[-2] == ">"
    status, out, err = command(*words[1 : -2 if is_redirected else None])
    assert status == 0, f"{line}\n{err}"
    if is_redirected:
        Path(words[-1]).write_text(out, encoding="utf-8")
    return err + out


def wording(text):
    """Leave out spacing and numbers, whose last digit may differ between machines."""
    return re.sub(r"\d[\d.]*", "N", " ".join(text.split()))


@pytest.mark.parametrize("page", [page for page in PAGES if BLOCK.search(page.read_text())], ids=lambda page: page.name)
def test_a_page_runs_and_prints_its_samples(page, command, capsys, tmp_path):
    shutil.copytree(ROOT / "docs" / "examples", tmp_path, dirs_exist_ok=True)
    names = {}
    for language, code, sample in BLOCK.findall(page.read_text()):
        if language == "python":
            exec(compile(code, page.name, "exec"), names)
            printed = capsys.readouterr().out
        else:
            printed = "".join(run_line(line, command) for line in code.replace("\\\n", " ").splitlines())
        for passage in re.split(r"(?m)^ *\.\.\.$", sample):
            assert wording(passage) in wording(printed), printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_links_to_files_that_exist(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)[^)]*\)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def leaves(group, path=""):
    for name, child in group.commands.items():
        yield from leaves(child, f"{path}{name} ") if hasattr(child, "commands") else [(path + name, child)]


def test_the_reference_has_a_row_for_each_command_with_just_its_options():
    table = REFERENCE.split("\n## ")[1]
    rows = re.findall(r"^\| `([a-z]+(?: [a-z]+)?)[^`]*` \| .*? \|(.*)\|$", table, re.MULTILINE)
    assert {name: set(re.findall(r"--[a-z-]+", options)) for name, options in rows} == {
        name: {flag for parameter in each.params for flag in parameter.opts if flag.startswith("--")}
        for name, each in leaves(typer.main.get_command(app))
    }


def test_the_reference_has_each_public_name():
    names = [*wixkb.__all__, *(name for name in vars(wixkb.KnowledgeBase) if not name.startswith("_"))]
    listed = " ".join(re.findall(r"^\| (.*?) \|", REFERENCE.split("## Python")[1], re.MULTILINE))
    assert [name for name in names if not re.search(rf"`{name}[`(]", listed)] == []
