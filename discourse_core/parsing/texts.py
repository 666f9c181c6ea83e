"""The user's texts: one in each file, or in each row of CSV, TSV, Excel or JSON Lines."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from discourse_core.corpora.headers import Cells, Required, column_name, find_columns, list_columns
from discourse_core.corpora.sheets import WORKBOOKS
from discourse_core.corpora.tables import OnError, Table, open_table
from discourse_core.corpora.workbooks import open_workbook
from discourse_core.errors import DiscourseError
from discourse_core.files import name_of, stream_lines
from discourse_core.parsing.inputs import Faults, check_text, find_files, note_skipped, unchanged
from discourse_core.parsing.kinds import MARKDOWN, TEXTS, refuse_unread, text_of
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


def read_inputs(
    paths: Sequence[Path], column: str | None, faults: Faults, again: bool = False
) -> Iterator[Input]:
    """Each file's text, or each row's if it is a table.

    To find texts ``again`` that were parsed before, no row is passed over, and nothing is noted.
    """
    # With a column and no table in sight, the text files are tables, as Excel can save them.
    all_tables = column and not any(path.suffix.lower() in TABLES for path in paths)
    for path in unchanged(paths, faults):
        name, suffix = name_of(path), path.suffix.lower()
        skipped: Counter[str] = Counter()
        with faults:
            if all_tables or suffix in TABLES:
                yield from _read_rows(path, column, faults, skipped, again)
            else:
                yield Input(name, text_of(path, skipped), (), suffix in MARKDOWN)
        if not again:
            note_skipped(name, skipped)


def _read_rows(
    path: Path, column: str | None, faults: Faults, skipped: Counter[str], again: bool
) -> Iterator[Input]:
    """Each row's name, its text from the named column or the obvious one, and its other columns."""
    name = name_of(path)
    required: Required = [column] if column else partial(obvious_column, name=name)

    on_error: OnError = (lambda _: None) if again else faults  # such a row was not parsed

    def rows_of(table: Table) -> Iterator[tuple[int, str, Columns]]:
        return _table_rows(table if again else _past_survey_header(table, skipped))

    if path.suffix.lower() in WORKBOOKS:
        rows = rows_of(open_workbook(path, required, skipped, on_error, first=again))
    else:
        refuse_unread(path)
        lines = stream_lines(path, pipes=True)
        lines = chain([first := next(lines, "")], lines)
        if path.suffix.lower() in JSON_LINES or first.startswith('{"'):
            rows = _json_rows(lines, name, required, faults)
        else:
            rows = rows_of(open_table(lines, name, required, skipped, on_error, trim=False))
    line = 0
    for line, text, columns in rows:
        if text.strip():
            yield Input(f"{name}:{line}", [text], columns)
        else:
            skipped["rows with no text"] += 1
    if not line:
        raise DiscourseError(f"{name}: no row to parse. Put the texts under the header.")


def obvious_column(header: Cells, name: object) -> Sequence[str]:
    """The header's column called "text", or its only one with a name of that kind."""
    if "text" in map(column_name, header):
        return ["text"]
    found = [cell for cell in header if _OBVIOUS.fullmatch(cell.strip(' "'))]
    if len(found) != 1:
        raise DiscourseError(
            f"{name}: which column holds the text? It has {list_columns(header)}. "
            "Name it with --column."
        )
    return found


def _past_survey_header(table: Table, skipped: Counter[str]) -> Table:
    """A survey's export goes on with its header: a row of questions, then one of ids in JSON."""
    top = list(islice(table.rows, 2))
    count = 0
    for at, (_, cells) in enumerate(top):
        pairs = list(zip(table.header, cells, strict=False))
        respelt = sum(a != b and column_name(a) == column_name(b) != "" for a, b in pairs)
        are_ids = len(cells) > 1 and all(cell.startswith('{"') for cell in cells)
        if are_ids or (at == 0 and respelt > 1):  # as "Start Date" stands under "StartDate"
            count = at + 1
    if count:
        lines = " and ".join(f"line {line}" for line, _ in top[:count])
        skipped[f"more header rows, with a survey's questions or ids: {lines}"] += count
    return table._replace(rows=chain(top[count:], table.rows))


def _table_rows(table: Table) -> Iterator[tuple[int, str, Columns]]:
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
    lines: Iterable[str], name: str, required: Required, faults: Faults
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
            [at] = find_columns(list(row), name, required)
            key = list(row)[at]
        with faults:
            if key not in row:
                raise DiscourseError(f"{place}: no {key!r}. Add it, or delete the line.")
            text = "" if (text := row.pop(key)) is None else check_text(text, f"{place}: {key}")
            yield number, text, tuple(row.items())
