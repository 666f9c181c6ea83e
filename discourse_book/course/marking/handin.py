"""Mark one hand-in. Only what its code does now counts, and never its saved outputs."""

import ast
import json
import re
import shutil
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat

from discourse_book.course.labs import agreement, errors, features
from discourse_book.course.labs.rubric import Criterion, Variables, exercise
from discourse_book.course.marking.kernel import run_steps
from discourse_book.study.sources import read_notebooks, tags
from discourse_core.errors import DiscourseError
from discourse_core.files import read_text

RUBRICS = {
    "lab_parse": errors.RUBRIC,
    "lab_annotate": agreement.RUBRIC,
    "lab_feature": features.RUBRIC,
}
SELF_CHECK = "draw_rubric(RUBRIC, globals())"  # not run, since we do the same work ourselves
MAX_BESIDE = 2**24  # bytes, of each file that is copied with a hand-in

originals = cache(read_notebooks)


@dataclass
class Marks:
    notebook: str = ""  # the one of ours that it began as
    status: str = "ran"
    problems: list[str] = field(default_factory=list)
    earned: dict[str, tuple[int, str]] = field(default_factory=dict)  # points and a note
    written: dict[str, str] = field(default_factory=dict)


def rubric_of(name: str) -> Sequence[Criterion]:
    """A lab's own rubric. Any other chapter gets a point for each exercise."""
    if name in RUBRICS or not name:
        return RUBRICS.get(name, ())
    asked = "\n".join(cell.source for cell in originals()[name].cells if "exercise" in tags(cell))
    return [exercise(*found) for found in re.findall(r'check\(\s*"(.+?)",\s*(\w+)', asked)]


def judge(name: str, at: int, variables: Variables) -> str:
    """This runs in the student's kernel."""
    return json.dumps(rubric_of(name)[at].judge(variables))


def mark(path: Path, seconds: int) -> Marks:
    try:
        cells = _read_cells(path)
    except Exception as error:  # nbformat raises many kinds
        problem = error if isinstance(error, DiscourseError) else "This is not a whole notebook."
        return Marks(status="unreadable", problems=[f"{problem} Ask for the .ipynb file again."])
    marks = Marks(_identify(cells))
    rubric = rubric_of(marks.notebook)
    code = {
        f"cell {number}": cell.source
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
        _copy_beside(path, Path(scratch))
        replies, lost = run_steps(code, questions, Path(scratch), seconds)
    for step in code | questions:
        if step in lost:
            marks.problems.append(f"{step} {lost[step]}")
        elif (reply := replies.get(step, {})).get("status") == "error":
            marks.problems.append(f"{step}: {reply['ename']}: {reply['evalue'][:200]}")
    if marks.problems:
        marks.status = "hung or crashed" if lost else "ran with errors"
    marks.earned = {name: _points(replies.get(name, {})) for name in questions}
    if marks.notebook:
        marks.written = written_answers(cells, originals()[marks.notebook].cells)
    return marks


def _read_cells(path: Path) -> list[Any]:
    with warnings.catch_warnings(action="ignore"):  # such as cells that have lost their ids
        cells = nbformat.reads(read_text(path), 4).cells
    if not all(isinstance(cell.source, str) and cell.cell_type for cell in cells):
        raise ValueError("a cell has no text")
    return cells


def _copy_beside(path: Path, scratch: Path) -> None:
    """A hand-in may read a text that came with it. It runs among copies, and so harms none."""
    for file in path.parent.iterdir():
        if file.is_file() and file.suffix.lower() == ".txt" and file.stat().st_size < MAX_BESIDE:
            shutil.copy(file, scratch)


def _is_copy(cell: Any, original: Any) -> bool:
    """Some editors drop or change the ids of cells. Students' copies differ in their links."""
    same_text = re.sub(r"\]\(.*?\)", "", cell.source) == re.sub(r"\]\(.*?\)", "", original.source)
    return same_text or cell.get("id") == original.id


def _identify(cells: list[Any]) -> str:
    """The notebook of ours that shares most cells with these, since students rename files."""
    shares = {
        name: sum(any(_is_copy(cell, own) for cell in cells) for own in ours.cells)
        / len(ours.cells)
        for name, ours in originals().items()
    }
    best = max(shares, key=shares.__getitem__)
    return best if shares[best] >= 0.25 else ""


def _points(reply: Mapping[str, Any]) -> tuple[int, str]:
    value = reply.get("user_expressions", {}).get("value", {})
    if value.get("status") != "ok":
        return 0, "This could not be checked. See the problems."
    points, note = json.loads(ast.literal_eval(value["data"]["text/plain"]))
    return points, note


def written_answers(cells: list[Any], original: list[Any]) -> dict[str, str]:
    """The prose in each answer cell, and in any cells that the student added beside it."""
    slots = {
        at: cell.id.removeprefix("answer-")
        for at, cell in enumerate(original)
        if cell.cell_type == "markdown" and "answer" in tags(cell)
    }
    answers, current = dict.fromkeys(slots.values(), ""), None
    for cell in cells:
        at = next((at for at, own in enumerate(original) if _is_copy(cell, own)), None)
        if at is not None:
            current = slots.get(at) or slots.get(at + 1)  # a question comes just before its answer
        if current and cell.cell_type != "code" and (at is None or at in slots):
            text = re.sub(r"\*\*Your \w+\.\*\*|\*Double-click here.*?\*", "", cell.source)
            answers[current] = f"{answers[current]}\n{text}".strip()
    return answers
