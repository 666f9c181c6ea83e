"""The teacher's sheet: a row for each hand-in."""

import csv
import sys
from itertools import count
from pathlib import Path
from typing import Any

from discourse_book.course.marking.folder import Folder
from discourse_book.course.marking.handin import Marks, mark, rubric_of
from discourse_core.errors import DiscourseError
from discourse_core.files import writing
from discourse_core.parsing.formats import defuse

LONGEST = 30_000  # characters; a spreadsheet's cell holds little more


def mark_folder(path: Path, out: Path | None, seconds: int) -> Path:
    """Mark every notebook below a folder. The sheet is saved after each, and is always new."""
    folder = Folder(path)
    out = _new_sheet(folder.base, out)
    for file in folder.others:
        if not file.match("marks*.csv"):
            print(f"Not marked, as it is no notebook: {folder.name(file)}", file=sys.stderr)
    rows: list[dict[str, Any]] = []
    _write(out, rows)  # now, in case we cannot
    for number, notebook in enumerate(folder.notebooks, 1):
        before = folder.state()
        marks = mark(folder.handin(notebook), seconds)
        if changes := folder.changes_since(before):
            marks.status = "changed files"
            marks.problems += changes
        rows.append(row := _row(folder.name(notebook), marks))
        _write(out, rows)
        summary = f"[{number}/{len(folder.notebooks)}] {row['file']}: {row['status']}"
        if marks.earned:
            summary += (
                f", {row['automatic points']:g} of {row['automatic, out of']} automatic points"
            )
        print(summary, *changes, sep="\n  ", file=sys.stderr)
    return out


def _new_sheet(folder: Path, out: Path | None) -> Path:
    if out and out.exists():
        raise DiscourseError(f"{out} exists, and may hold your marks. Choose another --out.")
    if out and out.suffix.lower() != ".csv":
        raise DiscourseError(f"{out}: the sheet is a CSV file, so end its name in .csv.")
    names = (folder / ("marks.csv" if n == 1 else f"marks-{n}.csv") for n in count(1))
    return out or next(path for path in names if not path.exists())


def _row(file: str, marks: Marks) -> dict[str, Any]:
    """Points that the teacher must give are left empty, and are in neither total."""
    row: dict[str, Any] = {
        "file": file,
        "notebook": marks.notebook or "not one of the course's",
        "status": marks.status,
        "automatic points": None,
        "automatic, out of": None,
        "problems": "\n".join(marks.problems),
    }
    earned, possible = [], []
    for name, points, _, test in rubric_of(marks.notebook):
        if test:
            score = marks.earned[name]
            row[f"{name} (of {points})"], row[f"{name}: note"] = score
            if score.points is not None:
                earned.append(score.points)
                possible.append(points)
        else:
            row[f"{name} (of {points})"] = None
            row[f"{name}: answer"], row[f"{name}: where"] = marks.written[name]
    if marks.earned:
        row["automatic points"], row["automatic, out of"] = round(sum(earned), 1), sum(possible)
    return row


def _write(path: Path, rows: list[dict[str, Any]]) -> None:
    with writing(path) as file:
        file.write("\N{BYTE ORDER MARK}")  # or Excel misreads Chinese
        sheet = csv.DictWriter(file, list(dict.fromkeys(key for row in rows for key in row)))
        sheet.writeheader()
        sheet.writerows({key: _as_text(value) for key, value in row.items()} for row in rows)


def _as_text(value: Any) -> Any:
    """A student's words must never become a formula."""
    if isinstance(value, float):
        return f"{value:g}"
    if not isinstance(value, str):
        return value
    return defuse(value.encode(errors="replace").decode()[:LONGEST])
