"""Marking hand-ins: blank, solved, broken, greedy and old ones."""

import csv
import re
import shutil
import sys
from pathlib import Path

import nbformat
import psutil
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from discourse_book.course.marking import kernel
from discourse_book.course.marking.handin import RUBRICS
from discourse_book.course.marking.writing import written_answers
from discourse_book.study.sources import read_notebook, tags

STORED = Path(__file__).parents[2] / "stored"
LABELS = "con tem com exp con exp con com exp com tem con"
ANSWERS = {
    "lab_parse": """
my_text = " ".join(f"We left at {n} because it rained." for n in range(8))
my_relations = [(f"[1 We left at {n}] [c because] [2 it rained]", "con", "Right") for n in range(8)]
my_pairs = [
    (f"{who} left because it rained.", f"[1 {who} left], [2 it had rained].", "con", "Boundaries")
    for who in ("We", "They", "She")
]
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


def blank_copy(name):
    notebook = read_notebook(name)
    notebook.cells = [cell for cell in notebook.cells if "solution" not in tags(cell)]
    return notebook


def solved(name):
    notebook = read_notebook(name)
    notebook.cells.append(new_code_cell(ANSWERS[name]))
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
    name, tmp_path, discourse, monkeypatch
):
    monkeypatch.delenv("DISCOURSE_DATA", raising=False)
    monkeypatch.setenv("DISCOURSE_CACHE", str(tmp_path / ".cache"))
    nbformat.write(blank_copy(name), tmp_path / "blank.ipynb")
    nbformat.write(solved(name), tmp_path / "solved.ipynb")
    blank, done = marks(discourse, tmp_path).values()
    assert (blank["notebook"], blank["problems"], blank["automatic points"]) == (name, "", "0")
    assert done["problems"] == "" and done["automatic points"] == done["automatic, out of"], done


def test_bad_handins_cost_only_their_own_marks(tmp_path, discourse):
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
    boast = blank_copy("lab_annotate")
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
    assert lee["guideline (of 6)"] == lee["reflection (of 4)"] == ""
    assert discourse("mark", tmp_path, "--out", tmp_path / "marks.csv")[0] == 1


def test_a_handin_that_keeps_crashing_is_still_marked_on_its_earlier_cells(tmp_path, monkeypatch):
    monkeypatch.setattr(kernel, "MAX_LOST", 1)
    cells = {"a": "x = 1", "b": "import os; os._exit(1)", "c": "x = 2"}
    replies, lost = kernel.run_steps(cells, {"x": "x"}, tmp_path, 60)
    assert lost == {"b": "crashed Python, so no later cell was run"}
    assert replies["x"]["user_expressions"]["value"]["data"]["text/plain"] == "1"


RULE = "Prefer con if *so* fits."


@pytest.mark.parametrize("keeps_ids", [True, False])
@pytest.mark.parametrize(
    "way", ["in the italics", "over the placeholder", "under the question", "markdown", "code"]
)
def test_a_written_answer_is_found_wherever_it_is_typed(way, keeps_ids):
    cells = blank_copy("lab_annotate").cells
    at = [cell.id for cell in cells].index("answer-guideline")
    match way:
        case "in the italics":
            cells[at].source = cells[at].source.replace("it.*", f"it. {RULE}*")
        case "over the placeholder":
            cells[at].source = f"**Your guideline.** *{RULE}*"
        case "under the question":
            cells[at - 1].source += f"\n\n{RULE}"
        case "markdown":
            cells.insert(at, new_markdown_cell(RULE))
        case "code":
            cells.insert(at + 1, new_code_cell(RULE))
    if not keeps_ids:
        for cell in cells:
            del cell["id"]
    answers = written_answers(cells, read_notebook("lab_annotate").cells)
    assert RULE in answers["guideline"].text and not answers["reflection"].text
    assert not re.search("Double-click|Talk through", answers["guideline"].text)
    assert "also has text" not in answers["guideline"].where


def test_writing_far_from_any_question_is_pointed_to():
    cells = [*blank_copy("lab_annotate").cells, new_markdown_cell(RULE)]
    text, where = written_answers(cells, read_notebook("lab_annotate").cells)["guideline"]
    assert not text and f"Cell {len(cells)} also" in where and RULE in where


@pytest.mark.skipif(not psutil.LINUX, reason="only Linux hands us a process that detaches")
def test_child_processes_count_towards_memory_and_end_with_the_handin(tmp_path, monkeypatch):
    monkeypatch.setattr(kernel, "MAX_MEMORY", 3 * 2**28)
    hog = "import time; held = b'x' * 3 * 2**28; time.sleep(60)"
    cells = {
        "detach": "import os; os.system('env -i setsid sleep 60 & echo $! >> pids')",
        "hog": f"import subprocess; subprocess.run([{sys.executable!r}, '-c', {hog!r}])",
    }
    _, lost = kernel.run_steps(cells, {}, tmp_path, 60)
    assert lost == {"hog": "took over 0.75 GiB of memory"}
    pids = [int(pid) for pid in (tmp_path / "pids").read_text("utf-8").split()]
    assert len(pids) == 2 and not any(map(psutil.pid_exists, pids))


def test_a_handin_cannot_change_the_next_one_unnoticed(tmp_path, discourse, monkeypatch):
    monkeypatch.setenv("PWD", str(tmp_path))
    victim = tmp_path / "b.ipynb"
    cells = [
        "import os; open(os.environ['PWD'] + '/notes.txt', 'w').close()",
        f"open({str(victim)!r}, 'w').close()",
    ]
    nbformat.write(new_notebook(cells=[*map(new_code_cell, cells)]), tmp_path / "a.ipynb")
    nbformat.write(new_notebook(cells=[new_code_cell("1 + 1")]), victim)
    handed_in = victim.read_bytes()
    first, second = marks(discourse, tmp_path).values()
    assert not (tmp_path / "notes.txt").exists()
    assert first["status"] == "changed files" and "b.ipynb was changed" in first["problems"]
    assert second["status"] == "ran"
    assert (tmp_path / "b-as-handed-in-1.ipynb").read_bytes() == handed_in


def test_a_handin_from_release_0_3_is_marked(tmp_path, discourse):
    shutil.copy(STORED / "lab_parse-0.3.ipynb", tmp_path)
    [row] = marks(discourse, tmp_path).values()
    assert (row["notebook"], row["status"]) == ("lab_parse", "ran")
    assert (row["unsure (of 2)"], row["sorted errors (of 4)"]) == ("2", "1")
    assert row["minimal pairs (of 4)"] == "" and "1 more may hold" in row["minimal pairs: note"]
    assert (row["automatic points"], row["automatic, out of"]) == ("3", "6")
    assert (row["diagnosis: answer"], row["comparison: answer"]) == ("It ignores the tense.", "")
