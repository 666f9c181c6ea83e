"""The output of ``parse``, once someone has corrected it, as a corpus.

The output names its texts and does not hold them, so they are read again from where they lie.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from discourse_core.corpora.annotator import merge_senses, read_spans
from discourse_core.corpora.conll import PARSES, RELATIONS, find_file
from discourse_core.corpora.corpus import CORRECTED, LEFT_OUT, TYPES, Corpus, GoldOrigin
from discourse_core.corpora.draft import Draft
from discourse_core.corpora.instances import add_instances
from discourse_core.corpora.load import corpus_digest, load_corpus, prepare
from discourse_core.corpora.offsets import keep_whole
from discourse_core.corpora.records import read_json_lines, read_span
from discourse_core.corpora.senses import has_class, spell, split_senses
from discourse_core.corpora.sheets import WORKBOOKS, open_sheet
from discourse_core.corpora.tables import TOP_LINES
from discourse_core.document import Relation, coarse
from discourse_core.errors import DiscourseError
from discourse_core.files import stream_lines
from discourse_core.parsing.inputs import Faults
from discourse_core.parsing.kinds import PAGES, WORD
from discourse_core.parsing.moved import follow, has_moved
from discourse_core.parsing.quotes import Quoted, place_parts
from discourse_core.parsing.texts import read_inputs
from discourse_core.text import read_document

PARTS = ("arg1", "arg2", "connective")
COLUMNS = ("document", "type", "sense", "arg1", "arg2")  # the rest may be deleted


class Entry(NamedTuple):
    """A row or a line, as it now stands."""

    line: int
    document: str
    type: str
    senses: Sequence[str]
    parts: Mapping[str, Quoted]
    near: int | None = None  # where the relation started before it was corrected


def load_any(
    path: str | Path,
    language: str | None = None,
    splits: Mapping[str, Sequence[str]] | None = None,
    column: str | None = None,
) -> Corpus:
    """Like ``load_corpus``, but the file may also be our own output.

    ``column`` is the one that was given to ``parse``, if the texts were in a table.
    """
    file = Path(path).expanduser()
    if not (file.is_file() and _is_output(file)):
        return load_corpus(path, language, splits)
    draft = Draft(file.name)
    entries: dict[str, list[Entry]] = {}
    for entry in read_json_lines(file, _entry) if _is_json(file) else _rows(file, draft):
        entries.setdefault(entry.document, []).append(entry)
    texts = _texts(file, {name: own[0].line for name, own in entries.items()}, column)
    draft.find_language(list(texts.values()))
    for name, text in texts.items():
        own = entries[name]
        if name.lower().endswith((WORD, *PAGES)) and has_moved([e.parts for e in own], text):
            moved, text = follow([entry.parts for entry in own], text)
            own = [entry._replace(parts=parts) for entry, parts in zip(own, moved, strict=True)]
            draft.warnings.append(
                f"{file}: the words of {name} are no longer at their offsets, so its relations "
                "were placed by their words."
            )
        relations = list(_relations(own, text, file, draft))
        relations = keep_whole(relations, text, file, draft, by_token=True)
        draft.add(
            read_document(text, draft.language, name), merge_senses(relations), GoldOrigin(file)
        )
    add_instances(draft)
    draft.splits = {"train": list(draft.documents)}  # corrections are made to be learned from
    corpus = draft.finish(format=CORRECTED, digest=corpus_digest(file))
    return prepare(corpus, language, splits)


def _is_json(path: Path) -> bool:
    return path.suffix.lower() not in WORKBOOKS and any(
        re.search(r'(?<!")"docid"\s*:', line) for line in _top(path)
    )


def _top(path: Path) -> list[str]:
    return [line.lower().strip() for line in islice(stream_lines(path), TOP_LINES)]


def _is_output(path: Path) -> bool:
    if path.suffix.lower() in WORKBOOKS:
        try:
            return bool(open_sheet(path, COLUMNS, Counter()))
        except DiscourseError:
            return False
    if path.name.lower() in PARSES + RELATIONS and find_file(path.parent, PARSES):
        return False  # it is part of a CoNLL folder
    cells = (re.split(r"""\s*["\t,;|]\s*""", line) for line in _top(path))
    return _is_json(path) or any(set(COLUMNS) <= set(row) for row in cells)


def _rows(path: Path, draft: Draft) -> Iterator[Entry]:
    stale = []
    for line, cells in open_sheet(path, COLUMNS, draft.skipped).by_name():
        row = {name: re.sub(r"""^'(?=[\s"]*[-+=@])""", "", cell) for name, cell in cells.items()}
        place = f"{path} line {line}"
        if not row["document"]:
            raise DiscourseError(
                f"{place}: no document. Copy it from another row of the same text."
            )
        parts = {
            part: Quoted(row.get(part, ""), read_spans(row.get(f"{part}offsets", ""), place))
            for part in PARTS
        }
        senses = split_senses(row["sense"])
        if row.get("class") and spell(row["class"]) not in map(coarse, senses):
            stale.append(line)
        near = (
            int(start) if (start := row.get("start", "").removesuffix(".0")).isdecimal() else None
        )
        yield Entry(line, row["document"], row["type"], senses, parts, near)
    if stale:
        draft.warnings.append(
            f"{path} line {stale[0]}: in {len(stale):,} rows the class is not that of the sense. "
            "The sense is what is learned."
        )


def _entry(line: int, row: dict[str, Any]) -> Entry:
    def quoted(part: dict[str, Any]) -> Quoted:
        spans = sorted(map(read_span, part.get("CharacterSpanList") or ()))
        return Quoted(str(part.get("RawText") or ""), tuple(spans), gap=" ")

    parts = {part: quoted(row.get(part.title()) or {}) for part in PARTS}
    senses = row["Sense"] if isinstance(row["Sense"], str) else ";".join(map(str, row["Sense"]))
    return Entry(line, str(row["DocID"]), str(row["Type"]), split_senses(senses), parts)


def _texts(path: Path, lines: Mapping[str, int], column: str | None) -> dict[str, str]:
    """Each named text: a file, or a row of one. It is sought from here, then beside the output."""

    @cache
    def read(source: Path, is_table: bool) -> dict[str, str]:
        inputs = read_inputs([source], column if is_table else None, Faults(stop=True), again=True)
        return {name.removeprefix(str(source)): "".join(pieces) for name, pieces, *_ in inputs}

    texts = {}
    for name, line in lines.items():
        file, row = re.split(r"(?=:\d+$)|$", name, maxsplit=1)
        places = Path(file), path.parent / file, path.parent / Path(file).name
        source = next(filter(Path.is_file, places), None)
        if source is None or row not in read(source, bool(row)):
            raise DiscourseError(
                f"{path} line {line}: the text {name!r} is not here. Run this from the folder where "
                "you ran parse, or keep the texts beside this file. Standard input is not kept."
            )
        texts[name] = read(source, bool(row))[row]
    return texts


def _relations(entries: Sequence[Entry], text: str, path: Path, draft: Draft) -> Iterator[Relation]:
    for entry in entries:
        place, kind = f"{path} line {entry.line}", spell(entry.type).lower()
        if kind in LEFT_OUT:
            draft.skipped[f"{LEFT_OUT[kind]} lines"] += 1
            continue
        if kind not in TYPES:
            raise DiscourseError(
                f"{place}: the type is {entry.type[:30]!r}. Use Explicit, Implicit, AltLex or "
                "EntRel, or delete the relation."
            )
        arg1, arg2, connective = place_parts(entry.parts, text, entry.near, place)
        senses = tuple(entry.senses) or (("EntRel",) if kind == "entrel" else ())
        relation = Relation(TYPES[kind], senses, arg1, arg2, connective, entry.line)
        if problem := _problem(relation):
            raise DiscourseError(f"{place}: {problem}")
        yield relation


def _problem(relation: Relation) -> str:
    """What keeps a relation from being learned just as it stands, with the remedy."""
    if not (relation.arg1 and relation.arg2):
        return "an argument is empty. Give both, or delete the relation."
    if not relation.senses:
        return "no sense. Give one, or delete the relation."
    for sense in relation.senses:
        if not (has_class(sense) or sense == "EntRel" or sense.lower() in LEFT_OUT):
            return (
                f"the sense {sense[:40]!r} is not under Temporal, Contingency, Comparison or "
                "Expansion. Write it in full, as in Contingency.Cause.Reason."
            )
    is_entrel = relation.senses == ("EntRel",)
    if relation.type in ("Implicit", "EntRel") and is_entrel != (relation.type == "EntRel"):
        return (
            f"the type is {relation.type}, but the sense is {'; '.join(relation.senses)[:80]}. "
            "Make both EntRel, or make the type Implicit and give a sense of the four classes."
        )
    if relation.explicit and not relation.connective:
        return "no connective. Give one, or make the type Implicit."
    if relation.type in ("Implicit", "EntRel") and relation.connective:
        return (
            f"an {relation.type} relation has no connective. Empty it, or make the type Explicit."
        )
    return ""
