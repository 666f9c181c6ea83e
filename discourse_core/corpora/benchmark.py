"""The rows of DISRPT's relation task, from a corpus in any format."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from discourse_core.corpora.annotator import read_relations
from discourse_core.corpora.corpus import TYPES, Corpus, Instance
from discourse_core.corpora.disrpt import disrpt_label
from discourse_core.corpora.draft import Draft
from discourse_core.corpora.gdtb import GOLD, RAW
from discourse_core.corpora.offsets import read_raw
from discourse_core.document import Relation, Span, UnitPair, single_spaced


class Counts(NamedTuple):
    rows: int
    masked: int
    unlike: int  # rows with text that benchmark_rows does not make exactly


GUM_TEST = Counts(rows=1700, masked=120, unlike=2)  # eng.pdtb.gum_test.rels, of May 2025


def benchmark_rows(corpus: Corpus, names: Iterable[str]) -> list[Instance]:
    """The documents' pairs of units with DISRPT's labels: as given, or made as DISRPT makes them.

    From GDTB these are the rows of ``eng.pdtb.gum``, less those whose text is masked.
    """
    names = list(names)
    if corpus.disrpt:
        return list(corpus.only(names).disrpt)
    if not corpus.running_text:
        return [
            Instance(i.pair, disrpt_label(i.label), i.document, i.line, i.type)
            for i in corpus.only(names).instances
        ]
    return [row for name in names for row in _rows(name, *_annotation(corpus, name))]


def _annotation(corpus: Corpus, name: str) -> tuple[str, Iterable[Relation]]:
    if corpus.format != "GUM":
        return corpus.documents[name].text, corpus.relations[name]
    # DISRPT has a row for each line, Hypophora too, and spaces its tokens as the raw file does.
    gold = corpus.origins[name].file
    lines = read_relations(gold, Draft(name), TYPES | {"hypophora": "Hypophora"})
    raw = gold.parents[len(GOLD.split("/"))] / RAW / name
    return read_raw(raw, [span for line in lines for span in line.spans]), lines


def _rows(name: str, text: str, relations: Iterable[Relation]) -> Iterator[Instance]:
    for relation in relations:
        usable = relation.arg1 and relation.arg2 and relation.senses
        if usable and relation.sense not in ("EntRel", "NoRel"):
            units = sorted(map(sorted, _with_connective(relation)))
            pair = UnitPair(*(_words(text, unit) for unit in units))
            yield Instance(pair, disrpt_label(relation.sense), name, relation.line, relation.type)


def _with_connective(relation: Relation) -> tuple[list[Span], list[Span]]:
    """The arguments, each with those words of the connective that lead into it or lie within it."""
    arg1, arg2 = list(relation.arg1), list(relation.arg2)
    for part in sorted(relation.connective, reverse=True):
        follows = [any(0 <= span.start - part.end <= 1 for span in arg) for arg in (arg1, arg2)]
        inside = arg1[0].start <= part.start < arg1[-1].end
        (arg1 if follows[0] or (inside and not follows[1]) else arg2).append(part)
    return arg1, arg2


def _words(text: str, spans: Iterable[Span]) -> str:
    pieces, done = [], 0
    for start, end in spans:  # which may overlap
        pieces.append(text[max(start, done) : end])
        done = max(done, end)
    return single_spaced(" ".join(pieces))
