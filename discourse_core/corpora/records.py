"""Relations as the CoNLL shared tasks exchange them: lists of token indices, one a line."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from discourse_core.corpora.corpus import LEFT_OUT, TYPES
from discourse_core.corpora.senses import spell
from discourse_core.document import EXPLICIT, Document, Relation
from discourse_core.errors import DiscourseError
from discourse_core.files import read_lines, writing

PARTS = ("Arg1", "Arg2", "Connective")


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
            for part, indices in zip(PARTS, (r.arg1, r.arg2, r.connective), strict=True):
                row[part] = {"TokenList": indices}
            file.write(json.dumps(row, ensure_ascii=False) + "\n")


def read_rows(path: Path) -> list[tuple[int, dict[str, Any], Record]]:
    """Each line of a gold or system file: its number, its JSON object and its record."""
    rows = []
    for number, line in read_lines(path):
        try:
            row = json.loads(line)
            rows.append((number, row, _record(row)))
        except (ValueError, KeyError, TypeError, IndexError, AttributeError, RecursionError) as e:
            problem = f"no {e} field" if isinstance(e, KeyError) else getattr(e, "msg", e)
            raise DiscourseError(
                f"{path} line {number}: not a CoNLL relation ({problem}). Each line must be one "
                "whole JSON object with DocID, Type, Sense, and a TokenList under Arg1 and Arg2."
            ) from None
    return rows


def read_records(path: Path) -> list[Record]:
    return [record for _, _, record in read_rows(path)]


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
