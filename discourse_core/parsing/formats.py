"""Write a parser's results as readable text, JSON lines, a table or HTML.

A format has two halves. One describes a relation, in a worker. The other writes the results in order.
"""

import csv
import io
import json
import re
import tempfile
from collections.abc import Iterable, Iterator
from typing import Any

from discourse_core.display.relations import pieces
from discourse_core.display.text import Text, as_page, draw_texts
from discourse_core.document import Document, Relation
from discourse_core.parsing.parsed import column_names, gather, table_row
from discourse_core.parsing.windows import Result, Window

COLOURS = {"Arg1": "\033[34m", "Arg2": "\033[32m", "connective": "\033[1;4;33m"}
_FORMULA = re.compile(r'(?![-+][\d.]*(?:[eE][-+]?\d+)?%?\Z)[\s"]*[-+=@]')  # but not a number


def numbered(results: Iterable[Result]) -> Iterator[tuple[Window, Iterable[tuple[int, Any]], int]]:
    """Each window, its rows with their numbers, and the number of its token 0, in the whole text."""
    relations = tokens = 0
    for window, rows, own, *_ in results:
        if window.offset == 0:
            relations = tokens = 0
        yield window, enumerate(rows, relations), tokens - own.start
        relations, tokens = relations + len(rows), tokens + len(own)


def printable(text: str) -> str:
    """One line, with nothing that a terminal would obey."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]", " ", text)


def defuse(text: str) -> str:
    """Text that a spreadsheet will not run as a formula.

    >>> defuse("=1+1"), defuse("so"), defuse("-2.5")
    ("'=1+1", 'so', '-2.5')
    """
    return f"'{text}" if _FORMULA.match(text) else text


def cell(text: str) -> str:
    """One line for a table of tabs."""
    return defuse(printable(text).strip())


def json_line(row: Any) -> str:
    """JSON that keeps Chinese readable, and escapes whatever some program takes for a line end."""
    text = json.dumps(row, ensure_ascii=False)
    return re.sub(
        "[\x7f-\x9f\u2028\u2029\ud800-\udfff]", lambda found: f"\\u{ord(found[0]):04x}", text
    )


def text_row(window: Window, _document: Document, relation: Relation, colour: bool) -> str:
    line = ""
    for role, words in pieces(window.text, relation):
        words = printable(words)
        if role:
            words = f"<{words}>" if role == "connective" else f"[{role}: {words}]"
        line += f"{COLOURS[role]}{words}\033[0m" if colour and role else words
    chance = f"({relation.probability:.2f})"
    if relation.senses:
        return f"{relation.type}, {printable(relation.sense)} {chance}\n   {line}\n"
    return f"{line} at character {relation.connective[0].start + window.offset} {chance}"


def as_text(results: Iterable[Result]) -> Iterator[str]:
    found = True
    for window, rows, _ in numbered(results):
        if window.offset == 0:
            if not found:
                yield "Nothing found.\n"
            yield f"== {printable(window.name)} =="
            found = False
        for number, row in rows:
            found = True
            yield f"{number + 1}. {row}"
    if not found:
        yield "Nothing found."


def json_row(window: Window, document: Document, relation: Relation) -> tuple[str, list[Any]]:
    """The JSON, with null for each ``TokenList``; and those lists, which are the window's own."""
    row: dict[str, Any] = {
        "Language": window.language,
        "Type": relation.type,
        "Sense": relation.senses,
        "Probability": relation.probability,
    }
    parts = {"Arg1": relation.arg1, "Arg2": relation.arg2, "Connective": relation.connective}
    for name, spans in parts.items():
        row[name] = {
            "CharacterSpanList": [(a + window.offset, b + window.offset) for a, b in spans],
            "RawText": " ".join(window.text[start:end] for start, end in spans),
            "TokenList": None,
        }
    if window.columns:
        row["Columns"] = dict(window.columns)
    return json_line(row), [document.indices(spans) for spans in parts.values()]


def as_jsonl(results: Iterable[Result]) -> Iterator[str]:
    for window, rows, first_token in numbered(results):
        name = json_line(window.name)
        for number, (line, token_lists) in rows:
            for tokens in token_lists:
                shifted = [first_token + index for index in tokens]
                # No text can be taken for this, because JSON escapes the quotes in a string.
                line = line.replace('"TokenList": null', f'"TokenList": {shifted}', 1)
            yield f'{{"DocID": {name}, "ID": {number}, {line[1:]}'


def as_html(results: Iterable[Result]) -> Iterator[str]:
    texts = (Text(found.text, found, found.language, found.name) for found in gather(results))
    yield as_page(draw_texts(texts), "Discourse relations")


def csv_row(window: Window, _document: Document, relation: Relation) -> str:
    return _csv_line(table_row(window.text, relation, window.language, window.offset))


def as_csv(results: Iterable[Result]) -> Iterator[str]:
    """A row for each relation, with a byte-order mark, from which Excel knows that it is UTF-8."""
    carried: dict[str, Any] = {}
    # The header needs the columns of every table, so the rows wait in a file until it is known.
    with tempfile.TemporaryFile("w+", encoding="utf-8") as waiting:
        for window, rows, *_ in results:
            carried |= dict(window.columns)
            print(json.dumps([window.name, dict(window.columns), rows]), file=waiting)
        yield "\ufeff" + _csv_line(column_names(carried))
        waiting.seek(0)
        for name, columns, rows in map(json.loads, waiting):
            own = _csv_line([name, *map(columns.get, carried)])
            yield from (f"{own},{row}" for row in rows)


def _csv_line(values: Iterable[Any]) -> str:
    texts = (v if isinstance(v, str) else "" if v is None else json_line(v) for v in values)
    csv.writer(line := io.StringIO()).writerow(map(defuse, texts))
    return line.getvalue().removesuffix("\r\n")
