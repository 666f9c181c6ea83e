"""The table in a file of text or an Excel workbook."""

from collections import Counter
from pathlib import Path

from discourse_core.corpora.headers import Required
from discourse_core.corpora.tables import OnError, Table, open_table, stop
from discourse_core.corpora.workbooks import open_workbook
from discourse_core.files import name_of, stream_lines

WORKBOOKS = (".xlsx", ".xlsm")


def open_sheet(
    path: Path, required: Required, skipped: Counter[str], on_error: OnError = stop
) -> Table:
    if path.suffix.lower() in WORKBOOKS:
        return open_workbook(path, required, skipped, on_error)
    return open_table(stream_lines(path, pipes=True), name_of(path), required, skipped, on_error)
