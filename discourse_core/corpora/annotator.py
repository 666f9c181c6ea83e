"""The PDTB Annotator's format: one relation a line, beside a raw text of the same name."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from discourse_core.corpora.corpus import LEFT_OUT, TYPES, Corpus
from discourse_core.corpora.instances import add_instances
from discourse_core.corpora.offsets import keep_whole, read_raw
from discourse_core.corpora.senses import spell
from discourse_core.document import Relation, Span, Spans
from discourse_core.errors import DiscourseError
from discourse_core.files import files_under, read_lines
from discourse_core.text import find_language, read_document

TYPE, CONNECTIVE, SENSES, ARG1, ARG2, ADJUDICATION = 0, 1, (8, 9, 11, 12), 14, 20, 27


def read_annotator(folder: Path) -> Corpus:
    """Read annotation files that have a twin of the same name under a folder called ``raw``.

    TED-CDB and PDTB 3 are laid out like this.
    """
    corpus = Corpus(folder.name, "")
    raws: dict[str, Path] = {}
    annotations = []
    for path in files_under(folder):
        if "raw" not in (part.lower() for part in path.relative_to(folder).parts[:-1]):
            annotations += [path] * is_annotation(path)
        elif raws.setdefault(_name(path), path) != path:
            raise DiscourseError(f"{path}: {raws[_name(path)]} has the same name. Rename one.")
    for path in annotations:
        if _name(path) not in raws:
            raise DiscourseError(
                f"{path}: no raw text of that name. Put it in a folder called raw."
            )
        relations = read_relations(path, corpus)
        text = read_raw(raws[_name(path)], [span for r in relations for span in r.spans])
        corpus.language = corpus.language or find_language(text)
        relations = keep_whole(relations, text, path, corpus)
        # The labelling task counts lines, so Chinese lines that share their spans stay apart.
        relations = relations if corpus.language == "zh" else merge_senses(relations)
        corpus.add(read_document(text, corpus.language, _name(path)), relations, path)
    if unannotated := len(raws) - len(annotations):
        corpus.skipped["raw texts with no annotation"] += unannotated
    if corpus.language == "zh":
        add_instances(corpus)
    return corpus


def _name(path: Path) -> str:
    return re.sub(r"(?i)\.(txt|pipe|ann)$", "", path.name.strip())


def is_annotation(path: Path) -> bool:
    """Whether the file has a line that opens as the Annotator's lines do."""
    with path.open("rb") as file:
        head = file.read(4096).replace(b"\0", b"")
    types = "|".join([*TYPES, *LEFT_OUT]).encode()
    return bool(re.search(rb"(?im)(?:^|\r)\W*(?:%b) *\|[^|]*\|" % types, head))


def read_spans(field: str, place: str) -> Spans:
    """Read a list of half-open spans.

    >>> read_spans("7..9;0..2", "line 1")
    (Span(start=0, end=2), Span(start=7, end=9))
    """
    spans = []
    for piece in filter(str.strip, field.split(";")):
        found = re.fullmatch(r"\s*(\d{1,12})\.{2,3}(\d{1,12})\s*", piece)
        if not found or int(found[1]) > int(found[2]):
            raise DiscourseError(f"{place}: {piece[:30]!r} is not a span. Write it as 12..34.")
        spans.append(Span(int(found[1]), int(found[2])))
    return tuple(sorted(spans))


def read_relations(path: Path, corpus: Corpus) -> list[Relation]:
    """The relations in one annotation file. Lines that are left out are counted in the corpus."""
    relations = []
    for number, line in read_lines(path):
        place, fields = f"{path} line {number}", [field.strip() for field in line.split("|")]
        if not any(fields):
            continue
        if len(fields) <= ADJUDICATION:
            raise DiscourseError(
                f"{place}: {len(fields)} fields where the PDTB Annotator writes 34, split by '|'. "
                "If the file was cut short, copy it again."
            )
        kind = fields[TYPE].lower()
        if fields[ADJUDICATION].lower() == "rejected":
            corpus.skipped["lines rejected in adjudication"] += 1
        elif kind in LEFT_OUT:
            corpus.skipped[f"{LEFT_OUT[kind]} lines"] += 1
        elif kind not in TYPES:
            raise DiscourseError(
                f"{place}: unknown relation type {fields[TYPE][:30]!r}. "
                "Use Explicit, Implicit, AltLex, AltLexC, EntRel, NoRel or Hypophora."
            )
        else:
            senses = [spell(fields[at]) for at in SENSES if fields[at]]
            senses = ["EntRel"] if kind == "entrel" and not senses else senses
            arg1, arg2, connective = (
                read_spans(fields[at], place) for at in (ARG1, ARG2, CONNECTIVE)
            )
            relations.append(Relation(TYPES[kind], tuple(senses), arg1, arg2, connective, number))
    return relations


def merge_senses(relations: Iterable[Relation]) -> list[Relation]:
    """Lines with the same type, connective and arguments are one relation with several senses."""
    merged: dict[object, Relation] = {}
    for relation in relations:
        key = relation.type, relation.connective, relation.arg1, relation.arg2
        first = merged.get(key, relation)
        merged[key] = replace(first, senses=tuple(dict.fromkeys(first.senses + relation.senses)))
    return list(merged.values())
