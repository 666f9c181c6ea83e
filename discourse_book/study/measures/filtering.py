"""What the 2015 paper's filter keeps, and which non-explicit relations it loses."""

from collections.abc import Iterator, Sequence
from copy import copy
from typing import Any

from discourse_book.study.measures.cases import Case, non_explicit_cases, share
from discourse_core.corpora.corpus import Part
from discourse_core.document import Relation
from discourse_core.english.sentence_filter import SentenceFilter, sentences_of
from discourse_core.evaluation.intervals import Estimate


def _explicit(part: Part) -> dict[str, list[Relation]]:
    return {d.id: [r for r in found if r.explicit] for d, found in zip(*part, strict=True)}


def _spanned(case: Case) -> set[int]:
    return sentences_of(case.document, case.relation)


def filter_loss(part: Part, sentence_filter: Any = None) -> dict[str, dict[str, Any]]:
    """After each step, given the gold explicit relations: the pairs left, and the relations lost."""
    cases, explicit = non_explicit_cases(part), _explicit(part)
    whole = sentence_filter or SentenceFilter()
    across_paragraphs = copy(whole)
    across_paragraphs.paragraphs = False
    steps: dict[str, tuple[Any, dict[str, list[Relation]]]] = {
        "all adjacent sentences": (SentenceFilter(paragraphs=False), {}),
        "− those in an explicit relation": (across_paragraphs, explicit),
        "− those across paragraphs": (whole, explicit),
    }
    rows = {}
    for step, (stage, known) in steps.items():
        kept = {
            (document.id, first, first + 1)
            for document in part.documents
            for first in stage.keep(document, known.get(document.id, []))
        }
        lost = [(case.document.id, *sorted(_spanned(case))) not in kept for case in cases]
        rows[step] = {
            "candidates left": len(kept),
            "gold relations lost": sum(lost),
            "share lost": share(cases, lost),
        }
    return rows


def inside_one_sentence(part: Part, explicit: bool) -> int:
    """How many explicit, or non-explicit, relations lie within a single sentence."""
    return sum(len(sentences_of(d, r)) == 1 for d, r in part.flat() if r.explicit == explicit)


def sharing_a_sentence(part: Part, drops: str = "relation") -> Estimate:
    """The share of non-explicit relations that touch a sentence which an explicit one occupies."""
    cases = non_explicit_cases(part)
    return share(cases, _sharing(part, cases, drops))


def sharing_by_reach(part: Part, drops: str = "relation") -> dict[str, Estimate]:
    """That share among them all, and among those that do and do not stay inside one sentence."""
    cases = non_explicit_cases(part)
    groups = {
        "all non-explicit relations": cases,
        "those inside one sentence": [case for case in cases if len(_spanned(case)) == 1],
        "those between sentences": [case for case in cases if len(_spanned(case)) > 1],
    }
    return {name: share(own, _sharing(part, own, drops)) for name, own in groups.items() if own}


def _sharing(part: Part, cases: Sequence[Case], drops: str) -> list[bool]:
    explicit = _explicit(part)
    occupied = {
        d.id: {n for relation in explicit[d.id] for n in sentences_of(d, relation, drops)}
        for d in part.documents
    }
    return [bool(occupied[case.document.id] & _spanned(case)) for case in cases]


def lost_to_a_connective(part: Part) -> Iterator[tuple[Case, Relation]]:
    """Relations between neighbours that the filter drops, each with an explicit one at fault."""
    explicit = _explicit(part)
    for case in non_explicit_cases(part):
        spanned = _spanned(case)
        if len(spanned) == 2 and max(spanned) - min(spanned) == 1:
            for other in explicit[case.document.id]:
                if spanned & sentences_of(case.document, other, "connective"):
                    yield case, other
                    break
