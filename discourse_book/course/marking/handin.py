"""Mark one hand-in. Only what its code does now counts, and never its saved outputs."""

import ast
import json
import re
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat

from discourse_book.course.labs import agreement, errors, features
from discourse_book.course.labs.rubric import Criterion, Score, Variables, exercise
from discourse_book.course.marking.folder import HandIn
from discourse_book.course.marking.kernel import run_steps
from discourse_book.course.marking.writing import Answer, is_copy, written_answers
from discourse_book.study.sources import read_notebooks, tags
from discourse_book.upgrade import upgrade_code

RUBRICS = {
    "lab_parse": errors.RUBRIC,
    "lab_annotate": agreement.RUBRIC,
    "lab_feature": features.RUBRIC,
}
SELF_CHECK = "draw_rubric(RUBRIC, globals())"  # not run, since we do the same work ourselves

originals = cache(read_notebooks)


@dataclass
class Marks:
    notebook: str = ""  # the one of ours that it began as
    status: str = "ran"
    problems: list[str] = field(default_factory=list)
    earned: dict[str, Score] = field(default_factory=dict)
    written: dict[str, Answer] = field(default_factory=dict)


def rubric_of(name: str) -> Sequence[Criterion]:
    """A lab's own rubric. Any other chapter gets a point for each exercise."""
    if name in RUBRICS or not name:
        return RUBRICS.get(name, ())
    asked = "\n".join(cell.source for cell in originals()[name].cells if "exercise" in tags(cell))
    return [exercise(*found) for found in re.findall(r'check\(\s*"(.+?)",\s*(\w+)', asked)]


def judge(name: str, at: int, variables: Variables) -> str:
    """This runs in the student's kernel."""
    return json.dumps(rubric_of(name)[at].judge(variables))


def mark(handin: HandIn, seconds: int) -> Marks:
    try:
        cells = _read_cells(handin.content)
    except Exception:  # nbformat raises many kinds
        problem = "This is not a whole notebook. Ask for the .ipynb file again."
        return Marks(status="unreadable", problems=[problem])
    marks = Marks(_identify(cells))
    rubric = rubric_of(marks.notebook)
    code = {
        f"cell {number}": upgrade_code(cell.source)  # it may come from an earlier release
        for number, cell in enumerate(cells, 1)
        if cell.cell_type == "code" and cell.source != SELF_CHECK
    }
    call = f"__import__({__name__!r}, fromlist=['judge']).judge"
    questions = {
        criterion.name: f"{call}({marks.notebook!r}, {at}, globals())"
        for at, criterion in enumerate(rubric)
        if criterion.test
    }
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        for name, text in handin.texts.items():
            Path(scratch, name).write_bytes(text)
        replies, lost = run_steps(code, questions, Path(scratch), seconds)
    for step in code | questions:
        if step in lost:
            marks.problems.append(f"{step} {lost[step]}")
        elif (reply := replies.get(step, {})).get("status") == "error":
            marks.problems.append(f"{step}: {reply['ename']}: {reply['evalue'][:200]}")
    if marks.problems:
        marks.status = "hung or crashed" if lost else "ran with errors"
    marks.earned = {name: _score(replies.get(name, {})) for name in questions}
    if marks.notebook:
        marks.written = written_answers(cells, originals()[marks.notebook].cells)
    return marks


def _read_cells(content: bytes) -> list[Any]:
    with warnings.catch_warnings(action="ignore"):  # such as cells that have lost their ids
        cells = nbformat.reads(content, 4).cells
    if not all(isinstance(cell.source, str) and cell.cell_type for cell in cells):
        raise ValueError("a cell has no text")
    return cells


def _identify(cells: list[Any]) -> str:
    """The notebook of ours that shares most cells with these, since students rename files."""
    shares = {
        name: sum(any(is_copy(cell, own) for cell in cells) for own in ours.cells) / len(ours.cells)
        for name, ours in originals().items()
    }
    best = max(shares, key=shares.__getitem__)
    return best if shares[best] >= 0.25 else ""


def _score(reply: Mapping[str, Any]) -> Score:
    value = reply.get("user_expressions", {}).get("value", {})
    if value.get("status") != "ok":
        return Score(None, "This could not be checked. See the problems, and mark it yourself.")
    return Score(*json.loads(ast.literal_eval(value["data"]["text/plain"])))
