"""The changelog's upgrade command, on notebooks, a course and a hand-in as 0.3.0 wrote them."""

import ast
import json
import os
import re
import subprocess
import sys
import tarfile
from pathlib import Path
from pkgutil import resolve_name

import pytest

from discourse_book.display.code import source_of
from discourse_book.upgrade import main, upgrade_code
from discourse_core.owned import OwnedFolder

TOP = Path(__file__).parents[2]
STORED = TOP / "tests" / "stored"
[COMMAND] = re.findall(r"`(python [^`]*upgrade[^`]*)`", (TOP / "CHANGELOG.md").read_text("utf-8"))
MINE = "# 我的答案\nfrom discourse_core.study.run import start"


def read(path):
    return json.loads(path.read_bytes())


def code_of(path):
    return ["".join(c["source"]) for c in read(path)["cells"] if c["cell_type"] == "code"]


def unpack(folder):
    with tarfile.open(STORED / "notebooks-0.3.0.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    edited = read(path := folder / "course" / "primer.ipynb")
    edited["cells"].append({"cell_type": "code", "metadata": {}, "outputs": [], "source": MINE})
    path.write_text(json.dumps(edited), "utf-8")
    return folder


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    return unpack(tmp_path_factory.mktemp("old"))


@pytest.fixture(scope="module")
def new(tmp_path_factory):
    folder = unpack(tmp_path_factory.mktemp("new"))
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    subprocess.run(COMMAND, shell=True, cwd=folder, env=os.environ | {"PATH": path}, check=True)
    return folder


def test_every_import_of_every_notebook_is_found(new):
    cells = [code for path in new.rglob("*.ipynb") for code in code_of(path)]
    names = {
        f"{node.module}.{alias.name}"
        for code in set(cells)
        for node in ast.walk(ast.parse(code))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("discourse")
        for alias in node.names
    }
    assert len(names) > 200
    pytest.importorskip("torch", reason="needs the encoder extra")
    for name in names:
        resolve_name(name)


def test_nothing_but_code_changes(old, new):
    for path in old.rglob("*.ipynb"):
        before, after = read(path), read(new / path.relative_to(old))
        for cell in before["cells"] + after["cells"]:
            if cell["cell_type"] == "code":
                del cell["source"]
        assert before == after
    assert code_of(new / "course/primer.ipynb")[-1] == MINE.replace("_core", "_book")


def test_the_hand_in_runs_again(new, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    variables = {}
    for code in code_of(new / "handins" / "kim.ipynb"):
        exec(code, variables)
    assert variables["kappa"](["a", "b"], ["a", "b"]) == 1


def test_the_course_still_knows_which_notebooks_were_worked_in(new):
    course = OwnedFolder(new / "course")
    assert course.in_the_way(course.listed) == ["primer.ipynb"]


def test_a_second_time_changes_nothing(new, capsys):
    assert main([str(new)]) == 0
    assert "upgraded: 0." in capsys.readouterr().out


def test_todays_notebooks_need_no_upgrade():
    for path in (TOP / "notebooks").glob("*.ipynb"):
        assert list(map(upgrade_code, code_of(path))) == code_of(path)


def test_a_broken_file_is_named_and_the_rest_are_upgraded(old, tmp_path, capsys):
    whole = (old / "handins" / "kim.ipynb").read_bytes()
    (tmp_path / "cut.ipynb").write_bytes(whole[:500])
    (tmp_path / "kim.ipynb").write_bytes(whole)
    assert main([str(tmp_path)]) == 1
    printed, errors = capsys.readouterr()
    assert "cut.ipynb: not a whole notebook" in errors and "upgraded: 1." in printed
    assert (tmp_path / "cut.ipynb").read_bytes() == whole[:500]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("import discourse_core.display.plots as p", "import discourse_book.display.plots as p"),
        (
            "if x:\n    from discourse_core import (parse,  # ours\n study as s)",
            "if x:\n    from discourse_core import parse\n    from discourse_book import study as s",
        ),
        (
            "from discourse_core.course.checks import *\ndef (",
            "from discourse_book.course.checks import *\ndef (",
        ),
        ("%time 1\nx = '因' + coverage((a), seed)", "%time 1\nx = '因' + coverage((a))"),
        ("def coverage(a, b): ...\ncoverage(a, seed)", None),
        ("from discourse_core.display.text import draw_text", None),
    ],
)
def test_code_that_people_write(before, after):
    assert upgrade_code(before) == (after or before)


def test_the_code_that_old_results_name_is_still_shown():
    names = (STORED / "code-in-results-0.3.0.txt").read_text("utf-8").split()
    assert not [name for name in names if not source_of(name)]
