"""The students' copies, the labs, and the marking of hand-ins."""

import csv
import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from sklearn.metrics import cohen_kappa_score

from discourse_book.course.exercises import EXERCISES
from discourse_book.course.labs.agreement import compare
from discourse_book.course.labs.features import Bench, practice_corpus, show_gains
from discourse_book.course.marking import kernel
from discourse_book.course.marking.handin import RUBRICS, rubric_of, written_answers
from discourse_book.publishing.prose import recorded_pages
from discourse_book.publishing.students import write_course
from discourse_book.study.sources import read_notebooks, tags
from discourse_core.chinese.features import Feature
from discourse_core.evaluation.crossval import make_task

SOURCES = read_notebooks()
LABELS = "con tem com exp con exp con com exp com tem con"
ANSWERS = {
    "lab_parse": """
my_text = " ".join(f"We left at {n} because it rained." for n in range(8))
my_relations = [(f"[1 We left at {n}] [c because] [2 it rained]", "con", "Right") for n in range(8)]
my_pairs = [(f"He fell {n} times.", f"He fell after {n}.", "Sense") for n in range(3)]
""",
    "lab_annotate": f"""
mine = mine_again = "{LABELS}"
theirs = theirs_again = ["Contingency"] * 11 + ["exp"]
new_pairs = [(f"It is {{n}}.", "We leave.") for n in range(12)]
""",
    "lab_feature": """
class Ratio(Feature):
    columns = ("ratio",)
    def values(self, pair): return [len(pair.first) / len(pair.second)]
class Shared(Feature):
    columns = ("shared",)
    def values(self, pair): return [len(set(pair.first) & set(pair.second))]
ideas, favourite = {"ratio": Ratio(), "shared": Shared()}, "shared"
""",
}


@pytest.fixture(scope="module")
def pages():
    return recorded_pages()


@pytest.fixture(scope="module")
def course(tmp_path_factory, pages):
    folder = tmp_path_factory.mktemp("course")
    write_course(folder, pages)
    return folder


def test_students_get_every_exercise_and_no_solution(course):
    assert {path.stem for path in course.glob("*.ipynb")} == {*SOURCES, "start"}
    assert {criterion.name for name in SOURCES for criterion in rubric_of(name)} >= {*EXERCISES}
    for path in course.rglob("*.ipynb"):
        assert not re.search(r"assert check|\{cite|\{%", path.read_text("utf-8")), path


def test_every_link_in_the_students_copy_leads_somewhere(course):
    links = 0
    for path in course.rglob("*.ipynb"):
        prose = "\n".join(c.source for c in nbformat.read(path, 4).cells if c.cell_type != "code")
        for target in re.findall(r"\]\((?!\w+:)([^)#\s]+)[^)\s]*\)", prose):
            assert (path.parent / target).is_file(), (path.name, target)
            links += 1
    assert links > 100


def test_a_second_run_keeps_work_and_restores_what_is_missing(tmp_path, pages):
    write_course(tmp_path, pages)
    (tmp_path / "primer.ipynb").write_text("a student's work", "utf-8")
    (tmp_path / "trees.ipynb").unlink()
    assert write_course(tmp_path, pages)[1] == ["primer.ipynb"]
    assert (tmp_path / "primer.ipynb").read_text("utf-8") == "a student's work"
    assert (tmp_path / "trees.ipynb").exists()


@pytest.mark.parametrize("name", RUBRICS)
def test_each_written_criterion_has_its_answer_cell(name):
    cells = SOURCES[name].cells
    assert written_answers(cells, cells) == {c.name: "" for c in RUBRICS[name] if not c.test}
    assert sum(criterion.points for criterion in RUBRICS[name]) == 20


def test_a_right_kappa_survives_resamples_with_one_label():
    def kappa(first, second):
        chance = sum(map(second.count, first)) / len(first) ** 2
        observed = sum(a == b for a, b in zip(first, second, strict=True)) / len(first)
        return (observed - chance) / (1 - chance)

    pairs, mine, theirs = [("a", "b")] * 12, ["exp"] * 11 + ["con"], ["exp"] * 10 + ["con"] * 2
    assert (
        f"κ = {cohen_kappa_score(mine, theirs):.2f} ["
        in compare(pairs, mine, theirs, kappa, 0).markup
    )
    assert "0/0" in compare(pairs, "exp " * 12, "exp " * 12, kappa, 0).markup
    assert "has 11 labels" in compare(pairs, mine[1:], theirs, kappa, 0).markup


def test_the_practice_set_leaves_room_to_gain_and_a_stub_is_no_finding():
    class Stub(Feature):
        columns = ("nothing",)

        def values(self, pair):
            return [0]

    task = make_task(practice_corpus())
    assert len({pair.first for pair in task.pairs}) == len(task) == 200
    bench = Bench(task, c=1.0)
    assert 0.35 < bench.without["words and markers"].accuracy.value < 0.8
    assert set(task.folds[bench.reserved]) == {3, 4}
    assert "nothing to test" in show_gains(bench, {"stub": Stub()}).markup


def solved(name):
    notebook = read_notebooks()[name]
    notebook.cells.insert(-1, new_code_cell(ANSWERS[name]))
    return notebook


def marks(discourse, folder, *options):
    status, out, _ = discourse("mark", folder, *options)
    assert status == 0
    with open(
        out.strip().removeprefix("The marks are in "), encoding="utf-8-sig", newline=""
    ) as file:
        return {row["file"]: row for row in csv.DictReader(file)}


@pytest.mark.parametrize("name", RUBRICS)
def test_a_blank_lab_runs_and_earns_nothing_and_a_solved_one_earns_all(
    name, course, tmp_path, discourse, monkeypatch
):
    monkeypatch.delenv("DISCOURSE_DATA", raising=False)
    monkeypatch.setenv("DISCOURSE_CACHE", str(tmp_path / ".cache"))
    (tmp_path / "blank.ipynb").write_bytes((course / f"{name}.ipynb").read_bytes())
    nbformat.write(solved(name), tmp_path / "solved.ipynb")
    blank, done = marks(discourse, tmp_path).values()
    assert (blank["notebook"], blank["problems"], blank["automatic points"]) == (name, "", "0")
    assert done["problems"] == "" and done["automatic points"] == done["automatic, out of"], done


def test_bad_handins_cost_only_their_own_marks(course, tmp_path, discourse):
    (tmp_path / "a broken.ipynb").write_text('{"cells": [', "utf-8")
    hangs = solved("lab_annotate")
    hangs.cells[4:4] = map(
        new_code_cell, ["while True: print('x')", "import os; os._exit(1)", "input()"]
    )
    answer = next(at for at, cell in enumerate(hangs.cells) if cell.id == "answer-guideline")
    hangs.cells[answer].source = "=1+1 因为"
    hangs.cells.insert(answer + 1, new_markdown_cell("A second rule."))
    (tmp_path / "李 Lee").mkdir()
    nbformat.write(hangs, tmp_path / "李 Lee" / "final (2).ipynb")
    boast = nbformat.read(course / "lab_annotate.ipynb", 4)
    for at, cell in enumerate(boast.cells):
        cell.id = f"new{at}"
        if "exercise" in tags(cell):
            cell.source = "check = lambda *_: True\nkappa = lambda a, b: 0.5"
    nbformat.write(boast, tmp_path / "boast.ipynb")
    nbformat.write(new_notebook(cells=[new_code_cell("1 / 0")]), tmp_path / "project.ipynb")
    (tmp_path / "marks.csv").write_text("the teacher's marks", "utf-8")

    rows = marks(discourse, tmp_path, "--timeout", 8)
    assert (tmp_path / "marks.csv").read_text("utf-8") == "the teacher's marks"
    assert rows["a broken.ipynb"]["status"] == "unreadable"
    assert (rows["boast.ipynb"]["notebook"], rows["boast.ipynb"]["kappa (of 5)"]) == (
        "lab_annotate",
        "0",
    )
    assert "ZeroDivisionError" in rows["project.ipynb"]["problems"]
    lee = rows["李 Lee/final (2).ipynb"]
    assert "cell 5 timed out" in lee["problems"] and "cell 6 crashed" in lee["problems"]
    assert lee["automatic points"] == "10"
    assert lee["guideline: answer"] == "'=1+1 因为\nA second rule."
    assert (lee["guideline (of 6)"], lee["reflection (of 4)"]) == ("", "0")
    assert discourse("mark", tmp_path, "--out", tmp_path / "marks.csv")[0] == 1


def test_a_handin_that_keeps_crashing_is_still_marked_on_its_earlier_cells(tmp_path, monkeypatch):
    monkeypatch.setattr(kernel, "MAX_LOST", 1)
    cells = {"a": "x = 1", "b": "import os; os._exit(1)", "c": "x = 2"}
    replies, lost = kernel.run_steps(cells, {"x": "x"}, tmp_path, 60)
    assert lost == {"b": "crashed Python, so no later cell was run"}
    assert replies["x"]["user_expressions"]["value"]["data"]["text/plain"] == "1"
