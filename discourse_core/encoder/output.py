"""From the words that the network points at to relations over the user's text."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import groupby

from discourse_core.document import EXPLICIT, Document, Relation, Spans
from discourse_core.encoder.evidence import Evidence
from discourse_core.improved.stages.output import Style


def to_relation(
    document: Document, style: Style, pair: Sequence[int], connective: Sequence[int], explicit: bool
) -> Relation:
    """Arg1 gives way to an Arg2 that interrupts it, and both to the connective if the corpus does."""
    first1, last1, first2, last2 = pair
    arg1, arg2 = range(first1, last1 + 1), range(first2, last2 + 1)
    cut_out = set(connective) if explicit and not style.connective else set()
    return Relation(
        EXPLICIT if explicit else "AltLex" if connective else "Implicit",
        (),
        _argument(document, arg1, cut_out.union(arg2), style),
        _argument(document, arg2, cut_out, style),
        document.spans(connective),
    ).in_text(document.text)


def with_sense(relation: Relation, sense: str, probability: float) -> Relation:
    """EntRel is a type as well as a sense, and nothing marks it."""
    if sense == "EntRel" and not relation.explicit:
        relation = replace(relation, type=sense, connective=())
    return replace(relation, senses=(sense,), probability=round(probability, 4))


def _argument(document: Document, stretch: range, gaps: Collection[int], style: Style) -> Spans:
    words = [at for at in stretch if at not in document.punctuation]
    runs = [list(run) for is_gap, run in groupby(words, gaps.__contains__) if not is_gap]
    return tuple(style.span(document, run[0], run[-1]) for run in runs)


def without_repeats(found: Sequence[tuple[Relation, Evidence]]) -> list[tuple[Relation, Evidence]]:
    """Of relations with the same arguments, or with connectives that overlap, keep the likeliest."""
    taken: set[object] = set()
    kept = []
    for relation, evidence in sorted(found, key=lambda both: -(both[0].probability or 0)):
        marked = relation.connective if relation.explicit else ()
        claims = {(relation.arg1, relation.arg2), *(at for span in marked for at in range(*span))}
        if taken.isdisjoint(claims):
            taken |= claims
            kept.append((relation, evidence))
    return sorted(kept, key=lambda both: (both[0].connective or both[0].arg2)[0])
