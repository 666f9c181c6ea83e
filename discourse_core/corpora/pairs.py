"""Formats that give labelled pairs of units and no running text, such as a table."""

import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from discourse_core.corpora.corpus import LEFT_OUT, TYPES, Corpus, GoldOrigin, Instance
from discourse_core.corpora.draft import Draft
from discourse_core.corpora.headers import Cells, column_name
from discourse_core.corpora.senses import has_class, spell, split_senses
from discourse_core.corpora.sheets import open_sheet
from discourse_core.document import Relation, Span, UnitPair, coarse
from discourse_core.errors import DiscourseError
from discourse_core.text import read_document

MAX_UNIT = 5000  # characters
GROUPS = 200  # stand-ins for documents, where a table names none

# A pair, its sense, and whether Arg1 is its first unit.
Labelled = tuple[Instance, str, bool]


def read_pair(place: str, first: str, second: str) -> UnitPair:
    if not (first or second):
        raise DiscourseError(f"{place}: both units are empty. Fill them in, or delete the row.")
    if max(len(first), len(second)) > MAX_UNIT:
        raise DiscourseError(
            f"{place}: a unit is over the limit of {MAX_UNIT:,} characters. Give clauses or sentences."
        )
    return UnitPair(first, second)


def read_type(row: Mapping[str, str], draft: Draft) -> str:
    """A row's type in lower case, if it has one. The corpus is warned of one that we do not know."""
    kind = spell(row.get("type") or row.get("reltype", "")).lower()
    if kind.strip("_") not in ("", "none", *TYPES, *LEFT_OUT):
        warning = f"{draft.name}: rows of the unknown type {kind[:30]!r} are read as Implicit."
        if len(draft.warnings) < 100 and warning not in draft.warnings:
            draft.warnings.append(warning)
    return kind


def read_pairs(
    paths: Sequence[Path], name: str, read: Callable[[Path, Draft], Iterator[Labelled]]
) -> Corpus:
    """A corpus of the rows that ``read`` finds in the files."""
    draft = Draft(name)
    rows: dict[tuple[Path, str], list[Labelled]] = {}
    for path in paths:
        seen = len(draft.disrpt)
        for row in read(path, draft):
            rows.setdefault((path, row[0].document), []).append(row)
        for instance in draft.disrpt[seen:]:  # a document may have no row with a sense
            rows.setdefault((path, instance.document), [])
    file_of = {document: path.stem for path, document in rows}
    draft.instances = [instance for found in rows.values() for instance, *_ in found]
    draft.instances.sort(key=lambda instance: (file_of[instance.document], instance.line))
    draft.find_language([f"{i.pair.first} {i.pair.second}" for i in draft.instances])
    for (path, document), found in rows.items():
        _add_document(draft, document, found, path)
    return draft.finish(running_text=False)


def read_sheet(path: Path, draft: Draft) -> Iterator[Labelled]:
    """The rows of a CSV, TSV or Excel table."""
    table = open_sheet(path, _columns, draft.skipped)
    label = column_name(table.header[table.required[-1]])
    for line, row in table.by_name():
        place = f"{path} line {line}"
        pair = read_pair(place, row["unit1"], row["unit2"])
        sense = _label(place, row[label], row.get("coarse", "") if label == "fine" else "")
        # Equal pairs get the same stand-in, so that a repeated row cannot be in two folds.
        group = zlib.crc32(f"{pair.first}\t{pair.second}".encode()) % GROUPS
        document = row.get("document") or row.get("doc") or f"{path.stem}-{group:03}"
        kind = TYPES.get(read_type(row, draft), "")
        yield Instance(pair, sense.lower(), document, line, kind), sense, True


def _label(place: str, fine: str, top: str) -> str:
    """A row's one label. Corrected output also has its class, and either may have been edited."""
    labels = split_senses(fine or top)
    if len(labels) > 1 and all(map(has_class, labels)):
        raise DiscourseError(
            f"{place}: {len(labels)} labels in one cell. Give each a row of its own."
        )
    if not (label := spell(fine or top)):
        raise DiscourseError(f"{place}: no label. Fill it in, or delete the row.")
    if top and spell(top) != coarse(label):
        raise DiscourseError(
            f"{place}: coarse is {top[:40]!r}, but fine is {fine[:60]!r}. If you corrected one, "
            "empty the other, or delete the column coarse."
        )
    return label


def _columns(header: Cells) -> Sequence[str]:
    """The corrected output of ``discourse label`` has its labels under ``fine``."""
    names = set(map(column_name, header))
    return "unit1", "unit2", "fine" if "fine" in names and "label" not in names else "label"


def _add_document(draft: Draft, name: str, rows: Sequence[Labelled], path: Path) -> None:
    """The units one after another, so that whatever reads relations can read these too."""
    text, relations = "", []
    for instance, sense, arg1_first in rows:
        spans = []
        for unit in instance.pair.first, instance.pair.second:
            spans.append((Span(len(text), len(text) + len(unit)),))
            text += unit + "\n\n"
        arg1, arg2 = spans if arg1_first else spans[::-1]
        relations.append(
            Relation(instance.type or "Implicit", (sense,), arg1, arg2, (), instance.line)
        )
    draft.add(read_document(text, draft.language, name), relations, GoldOrigin(path, path.stem))
