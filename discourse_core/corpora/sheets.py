"""The table in a file of text or an Excel workbook."""

import datetime
import re
import warnings
from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import Any

from discourse_core.corpora import tables
from discourse_core.errors import DiscourseError
from discourse_core.files import name_of, office_file, stream_lines

WORKBOOKS = (".xlsx", ".xlsm")


def open_sheet(
    path: Path, required: tables.Required, skipped: Counter[str], on_error: tables.OnError = None
) -> tables.Table:
    if path.suffix.lower() in WORKBOOKS:
        return _open_workbook(path, required, skipped)
    return tables.open_table(
        stream_lines(path, pipes=True), name_of(path), required, skipped, on_error
    )


def _open_workbook(path: Path, required: tables.Required, skipped: Counter[str]) -> tables.Table:
    """The first sheet that has the required columns. A row's line is its number in Excel."""
    sheets, errors = _read_sheets(path), []
    for title, rows in sheets.items():
        name = f"{path} sheet {title}" if len(sheets) > 1 else path
        ways = [[cells] for cells in rows[: tables.MOST_TITLE_ROWS]]
        try:
            at, _, places = tables.find_header(ways, name, required, skipped)
        except DiscourseError as error:
            errors.append(error)
            continue
        if len(sheets) > 1:
            skipped[f"sheets other than {title}"] += len(sheets) - 1
        padded = (cells + [""] * (len(rows[at]) - len(cells)) for cells in rows[at + 1 :])
        filled = tables.filled_rows(enumerate(padded, at + 2), rows[at], skipped)
        return tables.Table(rows[at], places, filled)
    raise errors[0] if errors else DiscourseError(f"{path}: every sheet is empty.")


def _read_sheets(path: Path) -> dict[str, list[tables.Cells]]:
    import openpyxl

    sheets = {}
    # Its warnings are about styles and charts, which we do not read.
    with office_file(path, "Excel"), warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(path, read_only=True, data_only=True)
        with closing(book):
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # some programs record the wrong size
                sheets[sheet.title] = [[_shown(cell) for cell in row] for row in sheet.iter_rows()]
    return {title: rows for title, rows in sheets.items() if any(map(any, rows))}


def _shown(cell: Any) -> str:
    """A cell's text, with the leading zeros that its format gives a number."""
    value = cell.value
    if isinstance(value, str):
        return value.replace("_x000D_", "\r")
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    if type(value) is int and re.fullmatch("0+", cell.number_format):
        return str(value).zfill(len(cell.number_format))
    return "" if value is None else str(value)
