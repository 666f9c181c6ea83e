"""The PDTB Annotator's format: one relation a line, beside a raw text of the same name.

PDTB 2's ``.pipe`` files are the same but for their columns.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from discourse_core.corpora.corpus import LEFT_OUT, TYPES, Corpus, GoldOrigin
from discourse_core.corpora.draft import Draft
from discourse_core.corpora.instances import add_instances
from discourse_core.corpora.offsets import keep_whole, read_raw
from discourse_core.corpora.senses import spell
from discourse_core.corpora.splits import split_named
from discourse_core.document import Relation, Span, Spans
from discourse_core.errors import DiscourseError
from discourse_core.files import files_under, read_lines
from discourse_core.text import read_document
from discourse_core.text.languages import LANGUAGES


class Columns(NamedTuple):
    """Where a line has what, counting from 0. The type is always first."""

    width: int
    connective: int
    senses: tuple[int, ...]
    arg1: int
    arg2: int


ANNOTATOR = Columns(width=34, connective=1, senses=(8, 9, 11, 12), arg1=14, arg2=20)
PDTB2 = Columns(width=48, connective=3, senses=(11, 12, 13, 14), arg1=22, arg2=32)
ADJUDICATION = 27  # in the Annotator's lines


class Layer(NamedTuple):
    """One annotation file, and the text that it points into."""

    path: Path
    group: str  # the folder that it came in
    text: str
    relations: list[Relation]


def read_annotator(folder: Path) -> Corpus:
    """Read annotation files that have a twin of the same name under a folder called ``raw``.

    TED-CDB and PDTB 3 are laid out like this.
    """
    draft = Draft(folder.name)
    documents = _stack(_read_layers(folder, draft))
    draft.find_language([layers[0].text for layers in documents])
    for first, *others in documents:
        name, relations, layers = _name(first.path), list(first.relations), {}
        for layer in others:  # its lines are numbered on, so that each instance has its own
            before = max((relation.line for relation in relations), default=0)
            layers[before] = layer.path
            known = set(map(_unnumbered, relations))
            relations += [
                replace(r, line=before + r.line)
                for r in layer.relations
                if _unnumbered(r) not in known
            ]
        # The labelling task counts lines, so there lines that share their spans stay apart.
        if LANGUAGES[draft.language].task == "parsing":
            relations = merge_senses(relations)
        document = read_document(first.text, draft.language, name)
        draft.add(document, relations, GoldOrigin(first.path, first.group, layers))
    add_instances(draft)
    return draft.finish()


def _read_layers(folder: Path, draft: Draft) -> Iterator[Layer]:
    raws: dict[str, Path] = {}
    annotations = []
    for path in files_under(folder):
        folders = {part.lower() for part in path.relative_to(folder).parts[:-1]}
        if folders & {"comment", "comments"} or path.name.endswith(("~", ".bak")):
            draft.skipped["comment and backup files"] += 1
        elif "raw" not in folders:
            if is_annotation(path):
                annotations.append(path)
        elif raws.setdefault(_name(path), path).read_bytes() != path.read_bytes():
            raise DiscourseError(f"{path}: {raws[_name(path)]} has the same name. Rename one.")
    for path in annotations:
        if _name(path) not in raws:
            remedy = "Put it in a folder called raw."
            if path.suffix == ".pipe":
                remedy += " PDTB 2's texts are in the Penn Treebank's raw/wsj."
            raise DiscourseError(f"{path}: no raw text of that name. {remedy}")
        relations = read_relations(path, draft)
        text = read_raw(raws[_name(path)], [span for r in relations for span in r.spans])
        group = path.parent.relative_to(folder).as_posix()
        yield Layer(path, group, text, keep_whole(relations, text, path, draft))
    if unannotated := raws.keys() - map(_name, annotations):
        draft.skipped["raw texts with no annotation"] += len(unannotated)


def _stack(layers: Iterable[Layer]) -> list[list[Layer]]:
    """The layers of each document. A project may annotate one text in several passes."""
    by_text: dict[str, list[list[Layer]]] = {}
    for layer in layers:
        stacks = by_text.setdefault(layer.text.rstrip(), [])
        if stack := next((own for own in stacks if _same_document(own[0], layer)), None):
            stack.append(layer)
        else:
            stacks.append([layer])
    return [stack for stacks in by_text.values() for stack in stacks]


def _same_document(one: Layer, other: Layer) -> bool:
    """Whether two files over one text add to each other, and are not a story that ran twice."""
    names = _name(one.path), _name(other.path)
    if split_named(one.group) != split_named(other.group):
        return False
    if all(re.fullmatch(r"wsj_\d+", name) for name in names):  # the number decides the split
        return names[0] == names[1]
    shared = set(map(_place, one.relations)) & set(map(_place, other.relations))
    return names[0] == names[1] or len(shared) < max(len(one.relations), len(other.relations), 1)


def _place(relation: Relation) -> object:
    return relation.type, relation.connective, relation.arg1, relation.arg2


def _unnumbered(relation: Relation) -> Relation:
    return replace(relation, line=0)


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


def read_relations(path: Path, draft: Draft, types: Mapping[str, str] = TYPES) -> list[Relation]:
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
        kind, columns = fields[0].lower(), PDTB2 if len(fields) >= PDTB2.width else ANNOTATOR
        if fields[ADJUDICATION].lower() == "rejected":
            draft.skipped["lines rejected in adjudication"] += 1
        elif kind in LEFT_OUT and kind not in types:
            draft.skipped[f"{LEFT_OUT[kind]} lines"] += 1
        elif kind not in types:
            raise DiscourseError(
                f"{place}: unknown relation type {fields[0][:30]!r}. "
                "Use Explicit, Implicit, AltLex, AltLexC, EntRel, NoRel or Hypophora."
            )
        else:
            senses = [spell(fields[at]) for at in columns.senses if fields[at]]
            senses = [sense.replace(".Negative-result", ".Negresult") for sense in senses]
            senses = ["EntRel"] if kind == "entrel" and not senses else senses
            arg1, arg2, connective = (
                read_spans(fields[at], place)
                for at in (columns.arg1, columns.arg2, columns.connective)
            )
            relations.append(Relation(types[kind], tuple(senses), arg1, arg2, connective, number))
    return relations


def merge_senses(relations: Iterable[Relation]) -> list[Relation]:
    """Lines with the same type, connective and arguments are one relation with several senses."""
    merged: dict[object, Relation] = {}
    for relation in relations:
        key = _place(relation)
        first = merged.get(key, relation)
        merged[key] = replace(first, senses=tuple(dict.fromkeys(first.senses + relation.senses)))
    return list(merged.values())
