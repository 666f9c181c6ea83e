"""Formats that give labelled pairs of units and no running text: CSV, TSV and DISRPT's ``.rels``."""

import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from discourse_core.corpora.corpus import LEFT_OUT, TYPES, Corpus, Instance
from discourse_core.corpora.senses import in_text_order, spell, under_class
from discourse_core.corpora.tables import read_table
from discourse_core.document import Relation, Span, UnitPair
from discourse_core.errors import DiscourseError
from discourse_core.files import stream_lines
from discourse_core.text import find_language, read_document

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


def read_pairs(paths: Sequence[Path], name: str) -> Corpus:
    corpus = Corpus(name, "", running_text=False)
    rows: dict[tuple[Path, str], list[Labelled]] = defaultdict(list)
    for path in paths:
        for row in (_read_rels if path.suffix.lower() == ".rels" else _read_csv)(path, corpus):
            rows[path, row[0].document].append(row)
    for (path, document), found in rows.items():
        corpus.instances += [instance for instance, *_ in found]
        corpus.groups[document] = path.stem
    corpus.instances.sort(key=lambda instance: (corpus.groups[instance.document], instance.line))
    corpus.language = find_language(" ".join(i.pair.first for i in corpus.instances[:2000]))
    for (path, document), found in rows.items():
        _add_document(corpus, document, found, path)
    return corpus


def _instance(path: Path, line: int, row: dict[str, str], pair: UnitPair, label: str) -> Instance:
    if not label:
        raise DiscourseError(f"{path} line {line}: no label. Fill it in, or delete the row.")
    # Equal pairs get the same stand-in, so that a repeated row cannot be in two folds.
    group = zlib.crc32(f"{pair.first}\t{pair.second}".encode()) % GROUPS
    document = row.get("document") or row.get("doc") or f"{path.stem}-{group:03}"
    kind = TYPES.get((row.get("type") or row.get("reltype", "")).lower(), "")
    return Instance(pair, label, document, line, kind)


def _read_csv(path: Path, corpus: Corpus) -> Iterator[Labelled]:
    for line, row in read_table(
        stream_lines(path), path, ("unit1", "unit2", "label"), corpus.skipped
    ):
        pair, sense = (
            read_pair(f"{path} line {line}", row["unit1"], row["unit2"]),
            spell(row["label"]),
        )
        yield _instance(path, line, row, pair, sense.lower()), sense, True


def _read_rels(path: Path, corpus: Corpus) -> Iterator[Labelled]:
    columns = "doc", "unit1txt", "unit2txt", "dir", "label"
    for line, row in read_table(stream_lines(path), path, columns, corpus.skipped, quoted=False):
        if row["dir"] not in ("1<2", "1>2"):
            raise DiscourseError(f"{path} line {line}: dir is {row['dir'][:20]!r}. Use 1<2 or 1>2.")
        units = [" ".join(row[column].replace("<*>", " ").split()) for column in columns[1:3]]
        if "_" in units[0] and not "".join(units).strip("_ "):
            corpus.skipped["relations whose text is masked"] += 1
            continue
        if kind := LEFT_OUT.get(row.get("reltype", "").lower()):
            corpus.skipped[f"{kind} lines"] += 1
            continue
        original = row.get("origlabel", "").split(";")[0]
        sense = under_class(spell(original if "." in original else row["label"]))
        arg1_first = row["dir"] == "1<2"
        pair = read_pair(f"{path} line {line}", *units)
        yield _instance(path, line, row, pair, in_text_order(sense, arg1_first)), sense, arg1_first


def _add_document(corpus: Corpus, name: str, rows: Sequence[Labelled], path: Path) -> None:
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
    corpus.add(read_document(text, corpus.language, name), relations, path)
