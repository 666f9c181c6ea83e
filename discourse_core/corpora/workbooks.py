"""The table that an Excel workbook shows."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from discourse_core.corpora.headers import (
    Cells,
    Header,
    Required,
    choose_header,
    possible_headers,
)
from discourse_core.corpora.sheet_xml import Place, sheet_parts, survey, zero_padded_styles
from discourse_core.corpora.tables import TOP_LINES, OnError, Table, filled_rows
from discourse_core.errors import DiscourseError
from discourse_core.files import office_file


class Sheet(NamedTuple):
    title: str
    rows: list[Cells]
    merged: list[tuple[Place, Place]]  # the first cell and the last
    uncalculated: set[Place]  # formulas with no stored value


def open_workbook(
    path: Path, required: Required, skipped: Counter[str], on_error: OnError, first: bool = False
) -> Table:
    """The visible sheet that has the required columns. A row's line is its number in Excel.

    Two such sheets are an error, unless the ``first`` is asked for.
    """
    sheets, fitting, errors = _visible_sheets(path, skipped), [], []
    for sheet in sheets:
        name = f"{path} sheet {sheet.title}" if len(sheets) > 1 else str(path)
        top = list(enumerate(sheet.rows[:TOP_LINES], 1))
        try:
            fitting.append((name, sheet, *choose_header(possible_headers(top), name, required)))
        except DiscourseError as error:
            errors.append(error)
    if not fitting:
        raise errors[0] if errors else DiscourseError(f"{path}: every visible sheet is empty.")
    if len(fitting) > 1 and not first:
        titles = ", ".join(repr(sheet.title) for _, sheet, *_ in fitting)
        raise DiscourseError(
            f"{path}: the sheets {titles} all have the columns needed. Hide all but one, or save "
            "each as a file of its own."
        )
    name, sheet, header, places = fitting[0]
    width = max(at for at, cell in enumerate(header.cells, 1) if cell.strip())
    header = header._replace(cells=header.cells[:width])
    if len(sheets) > 1:
        skipped[f"sheets other than {sheet.title}"] += len(sheets) - 1
    rows = _rows(name, sheet, header, places, skipped, on_error)
    return Table(header.cells, places, filled_rows(rows, header, skipped))


def _rows(
    name: str,
    sheet: Sheet,
    header: Header,
    places: list[int],
    skipped: Counter[str],
    on_error: OnError,
) -> Iterator[tuple[int, Cells]]:
    for (top, left), (bottom, right) in sheet.merged:
        if header.line <= top < len(sheet.rows) and left < len(header.cells):
            for cells in sheet.rows[top : bottom + 1]:
                cells[left : right + 1] = [sheet.rows[top][left]] * len(cells[left : right + 1])
    if others := sum(column not in places for _, column in sheet.uncalculated):
        skipped["formulas with no stored value"] += others
    width = len(header.cells)
    beyond: list[int] = []
    for line, cells in enumerate(sheet.rows[header.line :], header.line + 1):
        if any((line - 1, column) in sheet.uncalculated for column in places):
            on_error(
                DiscourseError(
                    f"{name} line {line}: a formula has no stored value. Open the workbook in "
                    "Excel, and save it again."
                )
            )
            continue
        beyond += [line for cell in cells[width:] if cell.strip()]
        yield line, cells[:width]
    if beyond:
        skipped[f"cells beyond the header, the first in line {beyond[0]}"] += len(beyond)


def _visible_sheets(path: Path, skipped: Counter[str]) -> list[Sheet]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    sheets = []
    with office_file(path, "Excel") as archive, CalamineWorkbook.from_path(path) as book:
        parts, padding = sheet_parts(archive), zero_padded_styles(archive)
        for about in book.sheets_metadata:
            if about.visible != SheetVisibleEnum.Visible:
                skipped["hidden sheets"] += 1
            elif about.typ == SheetTypeEnum.WorkSheet:
                uncalculated, widths = survey(archive, parts[about.name], padding, path)
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=True)
                values = sheet.to_python(skip_empty_area=False, preserve_errors=True)
                rows = [[_shown(value) for value in row] for row in values]
                for (row, column), width in widths.items():
                    rows[row][column] = rows[row][column].zfill(width)
                for row, _ in uncalculated:  # so that its row is there to be reported
                    rows += [[] for _ in range(len(rows), row + 1)]
                sheets.append(Sheet(about.name, rows, sheet.merged_cell_ranges, uncalculated))
    return [sheet for sheet in sheets if sheet.rows]


def _shown(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(getattr(value, "value", value))  # an error, such as #N/A, has one
