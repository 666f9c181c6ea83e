"""The teacher's sheet: a row for each hand-in."""

import csv
import sys
from itertools import count
from pathlib import Path
from typing import Any

from discourse_book.course.marking.handin import Marks, mark, rubric_of
from discourse_core.errors import DiscourseError
from discourse_core.files import files_under, writing
from discourse_core.parsing.formats import defuse

LONGEST = 30_000  # characters; a spreadsheet's cell holds little more


def mark_folder(folder: Path, out: Path | None, seconds: int) -> Path:
    """Mark every notebook below a folder. The sheet is saved after each, and is always new."""
    if not folder.exists():
        raise DiscourseError(f"{folder}: no such folder. Check the path.")
    base, files = (folder, files_under(folder)) if folder.is_dir() else (folder.parent, [folder])
    handins = [path for path in files if ".ipynb" in path.name.lower()]
    if not handins:
        raise DiscourseError(
            f"{folder} has no .ipynb file. If the hand-ins are zipped, unzip them."
        )
    if out and out.exists():
        raise DiscourseError(f"{out} exists, and may hold your marks. Choose another --out.")
    if out and out.suffix.lower() != ".csv":
        raise DiscourseError(f"{out}: the sheet is a CSV file, so end its name in .csv.")
    names = (base / ("marks.csv" if n == 1 else f"marks-{n}.csv") for n in count(1))
    out = out or next(path for path in names if not path.exists())
    for path in files:
        if path not in handins and not path.match("marks*.csv"):
            print(f"Not marked, as it is no notebook: {path.relative_to(base)}", file=sys.stderr)
    rows: list[dict[str, Any]] = []
    _write(out, rows)  # now, in case we cannot
    for number, path in enumerate(handins, 1):
        rows.append(row := _row(path.relative_to(base).as_posix(), mark(path, seconds)))
        _write(out, rows)
        points = f"{row['automatic points']} of {row['automatic, out of']} automatic points"
        print(
            f"[{number}/{len(handins)}] {row['file']}: {row['status']}, {points}", file=sys.stderr
        )
    return out


def _row(file: str, marks: Marks) -> dict[str, Any]:
    rubric = rubric_of(marks.notebook)
    row = {
        "file": file,
        "notebook": marks.notebook or "not one of the course's",
        "status": marks.status,
        "automatic points": sum(points for points, _ in marks.earned.values()),
        "automatic, out of": sum(criterion.points for criterion in rubric if criterion.test),
        "problems": "\n".join(marks.problems),
    }
    for name, points, _, test in rubric:
        if test:
            row[f"{name} (of {points})"], row[f"{name}: note"] = marks.earned[name]
        else:  # the teacher fills in the points, unless there is nothing to read
            row[f"{name} (of {points})"] = "" if marks.written[name] else 0
            row[f"{name}: answer"] = marks.written[name]
    return row


def _write(path: Path, rows: list[dict[str, Any]]) -> None:
    with writing(path) as file:
        file.write("\N{BYTE ORDER MARK}")  # or Excel misreads Chinese
        sheet = csv.DictWriter(file, list(dict.fromkeys(key for row in rows for key in row)))
        sheet.writeheader()
        sheet.writerows({key: _as_text(value) for key, value in row.items()} for row in rows)


def _as_text(value: Any) -> Any:
    """A student's words must never become a formula."""
    if not isinstance(value, str):
        return value
    return defuse(value.encode(errors="replace").decode()[:LONGEST])
