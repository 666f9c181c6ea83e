"""Write a parser's results as readable text, JSON lines, a table or HTML."""

import csv
import io
import json
import re
import tempfile
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from discourse_core.display.relations import pieces
from discourse_core.display.text import Text, as_page, draw_texts
from discourse_core.document import Relation, Spans
from discourse_core.parsing.parsed import column_names, gather
from discourse_core.parsing.windows import Result

COLOURS = {"Arg1": "\033[34m", "Arg2": "\033[32m", "connective": "\033[1;4;33m"}
_FORMULA = re.compile(r'(?![-+][\d.]*(?:[eE][-+]?\d+)?%?\Z)[\s"]*[-+=@]')  # but not a number


class Numbered(NamedTuple):
    """A relation with what it takes to number it, and its tokens, from the start of its document."""

    result: Result
    relation: Relation
    number: int
    first_token: int  # the document's number for the window's token 0


def number(results: Iterable[Result]) -> Iterator[tuple[Result, list[Numbered]]]:
    relations = tokens = 0
    for result in results:
        if result.window.offset == 0:
            relations = tokens = 0
        first, last = (bisect_left(result.document.tokens, (at, 0)) for at in result.window.own)
        yield (
            result,
            [
                Numbered(result, r, n, tokens - first)
                for n, r in enumerate(result.relations, relations)
            ],
        )
        relations, tokens = relations + len(result.relations), tokens + last - first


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


def as_text(results: Iterable[Result], colour: bool = False) -> Iterator[str]:
    found = True
    for result, items in number(results):
        if result.window.offset == 0:
            yield from ["Nothing found.\n"] * (not found)
            yield f"== {printable(result.window.name)} =="
            found = False
        for _, relation, at, _ in items:
            found, line = True, ""
            for role, words in pieces(result.window.text, relation):
                words = printable(words)
                if role:
                    words = f"<{words}>" if role == "connective" else f"[{role}: {words}]"
                line += f"{COLOURS[role]}{words}\033[0m" if colour and role else words
            if relation.senses:
                title = f"{relation.type}, {printable(relation.sense)} ({relation.probability:.2f})"
                yield f"{at + 1}. {title}\n   {line}\n"
            else:
                start = relation.connective[0].start + result.window.offset
                yield f"{at + 1}. {line} at character {start} ({relation.probability:.2f})"
    yield from ["Nothing found."] * (not found)


def as_jsonl(results: Iterable[Result]) -> Iterator[str]:
    def part(item: Numbered, spans: Spans) -> dict[str, Any]:
        window, document, _ = item.result
        return {
            "CharacterSpanList": [
                [start + window.offset, end + window.offset] for start, end in spans
            ],
            "RawText": " ".join(window.text[start:end] for start, end in spans),
            "TokenList": [index + item.first_token for index in document.indices(spans)],
        }

    for result, items in number(results):
        for item in items:
            relation = item.relation
            row = {
                "DocID": result.window.name,
                "ID": item.number,
                "Language": result.window.language,
                "Type": relation.type,
                "Sense": relation.senses,
                "Probability": relation.probability,
                "Arg1": part(item, relation.arg1),
                "Arg2": part(item, relation.arg2),
                "Connective": part(item, relation.connective),
            }
            columns = dict(result.window.columns)
            yield json_line(row | {"Columns": columns} if columns else row)


def as_html(results: Iterable[Result]) -> Iterator[str]:
    texts = [Text(found.text, found, found.language, found.name) for found in gather(results)]
    yield as_page(draw_texts(texts), "Discourse relations")


def as_csv(results: Iterable[Result]) -> Iterator[str]:
    """A row for each relation, with a byte-order mark, from which Excel knows that it is UTF-8."""
    carried: dict[str, None] = {}
    # The header needs the columns of every table, so the rows wait in a file until it is known.
    with tempfile.TemporaryFile("w+", encoding="utf-8") as waiting:
        for parsed in gather(results):
            carried |= dict.fromkeys(parsed.columns)
            print(json.dumps(list(parsed.rows())), file=waiting)
        header = column_names(carried)
        yield "\ufeff" + _csv_line(header)
        waiting.seek(0)
        for rows in map(json.loads, waiting):
            for row in rows:
                yield _csv_line(row.get(name) for name in header)


def _csv_line(values: Iterable[Any]) -> str:
    texts = (v if isinstance(v, str) else "" if v is None else json_line(v) for v in values)
    csv.writer(line := io.StringIO()).writerow(map(defuse, texts))
    return line.getvalue().removesuffix("\r\n")


WRITERS: dict[str, Callable[[Iterable[Result]], Iterator[str]]] = {
    "text": as_text,
    "jsonl": as_jsonl,
    "csv": as_csv,
    "html": as_html,
}
