"""The user's texts: one in each file, or in each row of CSV, TSV, Excel or JSON Lines."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from discourse_core.corpora import tables
from discourse_core.corpora.sheets import WORKBOOKS, open_sheet
from discourse_core.errors import DiscourseError
from discourse_core.files import name_of, stream_lines
from discourse_core.parsing.inputs import Faults, check_text, find_files, note_skipped
from discourse_core.parsing.kinds import TEXTS, refuse_unread, text_of
from discourse_core.parsing.parsed import carried_name
from discourse_core.parsing.windows import Columns

if TYPE_CHECKING:
    import pandas as pd

JSON_LINES = (".jsonl", ".ndjson")
TABLES = (".csv", ".tsv", ".tab", *WORKBOOKS, *JSON_LINES)
_TEXT_NAMES = "text|essay|content|body|response|answer|comment|review|文本|正文|内容|作文"
_OBVIOUS = re.compile(rf"(?:[^\W_]+[\s_-])?(?:{_TEXT_NAMES})s?", re.IGNORECASE)  # or "full_text"


class Input(NamedTuple):
    name: str  # a file's, or for a row also its line, as in essays.csv:2
    pieces: Iterable[str]  # of its text
    columns: Columns = ()
    markdown: bool = False


def read_texts(path: str | Path, column: str | None = None) -> "pd.DataFrame":
    """What ``discourse parse PATH --column COLUMN`` reads, as a pandas table.

    Each file or row gives its ``document`` name, a table's other columns, and the ``text`` that
    offsets point into. Any bad file or row raises ``DiscourseError``.
    """
    import pandas as pd

    faults = Faults(stop=True)
    files = find_inputs([Path(path).expanduser()], column, faults)
    rows = [
        {"document": name, **{carried_name(k): v for k, v in columns}, "text": "".join(pieces)}
        for name, pieces, columns, _ in read_inputs(files, column, faults)
    ]
    return pd.DataFrame(rows, columns=None if rows else ["document", "text"])


def find_inputs(paths: Sequence[Path], column: str | None, faults: Faults) -> list[Path]:
    """The files to read. A folder's tables are among them only if a column is named."""
    return find_files(paths, TEXTS + TABLES if column else TEXTS, faults)


def read_inputs(paths: Sequence[Path], column: str | None, faults: Faults) -> Iterator[Input]:
    """Each file's text, or each row's if it is a table."""
    # With a column and no table in sight, the text files are tables, as Excel can save them.
    all_tables = column and not any(path.suffix.lower() in TABLES for path in paths)
    for path in paths:
        with faults:
            if all_tables or path.suffix.lower() in TABLES:
                yield from _read_rows(path, column, faults)
            else:
                yield Input(
                    name_of(path), text_of(path), (), path.suffix.lower() in (".md", ".markdown")
                )


def _read_rows(path: Path, column: str | None, faults: Faults) -> Iterator[Input]:
    """Each row's name, its text from the named column or the obvious one, and its other columns."""
    name = name_of(path)
    skipped: Counter[str] = Counter()
    required = [column] if column else partial(obvious_column, name=name)
    if path.suffix.lower() in WORKBOOKS:
        rows = _table_rows(open_sheet(path, required, skipped))
    else:
        refuse_unread(path)
        lines = stream_lines(path, pipes=True)
        lines = chain([first := next(lines, "")], lines)
        if path.suffix.lower() in JSON_LINES or first.startswith('{"'):
            rows = _json_rows(lines, name, column, faults)
        else:
            table = tables.open_table(lines, name, required, skipped, faults, trim=False)
            rows = _table_rows(table)
    line = 0
    for line, text, columns in rows:
        if text.strip():
            yield Input(f"{name}:{line}", [text], columns)
        else:
            skipped["rows with no text"] += 1
    note_skipped(name, skipped)
    if not line:
        raise DiscourseError(f"{name}: no row to parse. Put the texts under the header.")


def obvious_column(candidates: list[tables.Cells], name: object) -> Sequence[str]:
    """The column called "text", or the only one with a name of that kind."""
    if any("text" in map(tables.column_name, cells) for cells in candidates):
        return ["text"]
    if not (header := tables.likely_header(candidates)):
        raise DiscourseError(f"{name}: no header row. Add one, with a column called text.")
    found = [cell for cell in header if _OBVIOUS.fullmatch(cell)]
    if len(found) != 1:
        choices = tables.list_columns(candidates)
        raise DiscourseError(
            f"{name}: which column holds the text? {choices}Name it with --column."
        )
    return found


def _table_rows(table: tables.Table) -> Iterator[tuple[int, str, Columns]]:
    [place], names = table.required, [cell.strip() for cell in table.header]
    # A column with no name, or another's, is known by its number. It counts only if it is filled.
    own = [
        n if n and n not in names[:at] else f"{n or 'column'}_{at + 1}"
        for at, n in enumerate(names)
    ]
    for line, cells in table.rows:
        others = [
            (own[at], cell)
            for at, cell in enumerate(cells[: len(own)])
            if at != place and (names[at] or cell)
        ]
        yield line, cells[place], tuple(others)


def _json_rows(
    lines: Iterable[str], name: str, column: str | None, faults: Faults
) -> Iterator[tuple[int, str, Columns]]:
    key = ""
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        place = f"{name} line {number}"
        try:
            row = json.loads(line)
        except (ValueError, RecursionError):
            row = None
        if not isinstance(row, dict):
            faults(
                DiscourseError(f"{place}: not a JSON object. Put one whole object on each line.")
            )
            continue
        if not key:  # the first object serves as the header
            wanted = [column] if column else obvious_column([list(row)], name)
            _, _, [at] = tables.find_header([[list(row)]], name, wanted, Counter())
            key = list(row)[at]
        with faults:
            if key not in row:
                raise DiscourseError(f"{place}: no {key!r}. Add it, or delete the line.")
            text = "" if (text := row.pop(key)) is None else check_text(text, f"{place}: {key}")
            yield number, text, tuple(row.items())
