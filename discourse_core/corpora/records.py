"""Relations as the CoNLL shared tasks exchange them: lists of token indices, one a line."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from discourse_core.corpora.corpus import LEFT_OUT, TYPES
from discourse_core.corpora.senses import spell
from discourse_core.corpora.sheets import WORKBOOKS
from discourse_core.document import EXPLICIT, Document, Relation, Span
from discourse_core.errors import DiscourseError
from discourse_core.files import read_lines, stream_lines, writing

PARTS = ("Arg1", "Arg2", "Connective")
MAX_OFFSET = 10**8  # characters into one document
Row = TypeVar("Row")


@dataclass(frozen=True)
class Record:
    """A relation by token indices, which is what scorers compare."""

    document: str
    type: str
    senses: tuple[str, ...]
    arg1: tuple[int, ...]
    arg2: tuple[int, ...]
    connective: tuple[int, ...] = ()
    connective_words: tuple[str, ...] = ()  # known for gold; the official scorer needs them

    @property
    def explicit(self) -> bool:
        return self.type == EXPLICIT

    @property
    def parts(self) -> tuple[tuple[int, ...], ...]:
        return self.arg1, self.arg2, self.connective


class Quote(NamedTuple):
    """Some characters of the text that a system read, and where they stood in it."""

    span: Span
    text: str  # empty if the file gives the offsets alone


class Located(NamedTuple):
    """A line of a file. Its token numbers may be its writer's own, so its quotes count first."""

    line: int
    record: Record
    quotes: tuple[tuple[Quote, ...], ...]  # of Arg1, Arg2 and the connective

    @property
    def spelt_out(self) -> bool:
        """Whether the line gives the text of all its spans."""
        given = zip(self.record.parts, self.quotes, strict=True)
        every = [quote.text for part in self.quotes for quote in part]
        return any(every) and all(every) and all(quotes or not tokens for tokens, quotes in given)


def to_record(document: Document, relation: Relation) -> Record:
    connective = document.indices(relation.connective)
    return Record(
        document.id,
        relation.type,
        relation.senses,
        document.indices(relation.arg1),
        document.indices(relation.arg2),
        connective,
        tuple(document.words[index] for index in connective),
    )


def to_records(
    documents: Sequence[Document], relations: Sequence[Iterable[Relation]]
) -> list[Record]:
    return [to_record(d, r) for d, rs in zip(documents, relations, strict=True) for r in rs]


def write_records(path: Path, records: Iterable[Record]) -> None:
    """Write system output. It holds no text, so anyone may share it."""
    with writing(path) as file:
        for r in records:
            row: dict[str, Any] = {"DocID": r.document, "Type": r.type, "Sense": r.senses}
            for part, indices in zip(PARTS, r.parts, strict=True):
                row[part] = {"TokenList": indices}
            file.write(json.dumps(row, ensure_ascii=False) + "\n")


def read_rows(path: Path) -> list[tuple[int, dict[str, Any], Record]]:
    """Each line of a gold file: its number, its JSON object and its record."""
    return read_json_lines(path, lambda number, row: (number, row, _record(row)))


def read_located(path: Path) -> list[Located]:
    """Each line of a gold or system file, which may give tokens, characters or both."""

    def located(number: int, row: dict[str, Any]) -> Located:
        parts = row["Arg1"], row["Arg2"], row.get("Connective") or {}
        if not row["Sense"] and not any(map(_quotes, parts[:2])) and _quotes(parts[2]):
            raise DiscourseError(
                f"{path} line {number}: a connective with no arguments or sense cannot be scored. "
                "Parse again without --connectives."
            )
        for part in parts:
            if "CharacterSpanList" in part:
                part.setdefault("TokenList", [])
        return Located(number, _record(row), tuple(map(_quotes, parts)))

    return read_json_lines(path, located)


def holds_labels(path: Path) -> bool:
    """Whether a file of predictions is a table of labels. Relations are JSON."""
    if path.suffix.lower() in WORKBOOKS:
        return True
    top = list(islice(filter(None, map(str.strip, stream_lines(path))), 3))
    return bool(top) and top[0][0] != "[" and not any(line.startswith("{") for line in top)


def read_json_lines(path: Path, convert: Callable[[int, dict[str, Any]], Row]) -> list[Row]:
    """What ``convert`` makes of each line's number and object."""
    rows = []
    for number, line in read_lines(path):
        try:
            rows.append(convert(number, json.loads(line)))
        except DiscourseError:
            raise
        except (ValueError, KeyError, TypeError, IndexError, AttributeError, RecursionError) as e:
            problem = f"no {e} field" if isinstance(e, KeyError) else getattr(e, "msg", e)
            raise DiscourseError(
                f"{path} line {number}: not a CoNLL relation ({problem}). Each line must be one "
                "whole JSON object with DocID, Type, Sense, Arg1 and Arg2."
            ) from None
    return rows


def _quotes(part: dict[str, Any]) -> tuple[Quote, ...]:
    """``RawText`` is the character spans, joined by single spaces. All white space becomes spaces."""
    spans = [read_span(span) for span in part.get("CharacterSpanList") or []]
    text = re.sub(r"\s", " ", part.get("RawText") or "")
    if len(text) == sum(end - start + 1 for start, end in spans) - 1:
        characters = iter(text + " ")
        pieces = ["".join(islice(characters, end - start + 1))[:-1] for start, end in spans]
        return tuple(map(Quote, spans, pieces))
    # The shared task's own files drop line ends from RawText, but they place each token.
    tokens = [
        read_span(token[:2]) for token in part.get("TokenList", []) if isinstance(token, list)
    ]
    places, letters = [at for token in tokens for at in range(*token)], text.replace(" ", "")
    known = dict(zip(places, letters, strict=True)) if len(places) == len(letters) else {}
    return tuple(
        Quote(span, "".join(known.get(at, " ") for at in range(*span)) if known else "")
        for span in spans
    )


def read_span(offsets: list[Any]) -> Span:
    start, end = map(float, offsets)
    if not (0 <= start <= end <= MAX_OFFSET and start % 1 == end % 1 == 0):
        raise ValueError(f"a CharacterSpanList holds {str(offsets)[:40]}, which is not a span")
    return Span(int(start), int(end))


def _record(row: dict[str, Any]) -> Record:
    connective = row.get("Connective") or {}
    kind = (TYPES | LEFT_OUT).get(str(row["Type"]).strip().lower())
    if kind is None:
        raise ValueError(
            f"Type {str(row['Type'])[:30]!r} is not Explicit, Implicit, AltLex or EntRel"
        )
    senses = [row["Sense"]] if isinstance(row["Sense"], str) else row["Sense"]
    if not senses:
        raise ValueError("Sense is empty")
    return Record(
        str(row["DocID"]),
        kind,
        tuple(spell(sense) for sense in senses),
        _indices(row["Arg1"]["TokenList"]),
        _indices(row["Arg2"]["TokenList"]),
        _indices(connective.get("TokenList", [])),
        tuple(connective.get("RawText", "").split()),
    )


def _indices(tokens: list[Any]) -> tuple[int, ...]:
    # Gold gives five numbers for a token, of which the third is its index in the document.
    indices = tuple(token[2] if isinstance(token, list) else token for token in tokens)
    if not all(type(index) in (int, float) and index >= 0 and index % 1 == 0 for index in indices):
        raise ValueError("a TokenList holds something other than token indices")
    return tuple(map(int, indices))
