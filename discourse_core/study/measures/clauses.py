"""Score the finding of related Chinese clauses, beside a baseline that splits at commas."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from discourse_core.corpora.corpus import Part
from discourse_core.corpora.instances import inside_sentence
from discourse_core.corpora.senses import has_class
from discourse_core.document import Document, Relation, Span, UnitPair, coarse
from discourse_core.evaluation.reports import ParserReport
from discourse_core.improved.labeller import Labeller


def split_at_commas(document: Document, labeller: Labeller) -> list[Relation]:
    """Relate each clause to the next in its sentence, and let the labeller name the class."""
    pairs: list[tuple[Span, Span]] = []
    for sentence in document.sentences:
        ((start, end),) = document.spans(sentence)
        clauses = re.compile(r"[^，,；;：:]+[，,；;：:]*").finditer(document.text, start, end)
        pairs += pairwise(Span(*clause.span()) for clause in clauses)
    labels = labeller.label(
        [UnitPair(*(document.quote([span]) for span in pair)) for pair in pairs]
    )
    return [
        Relation("Implicit", (label.coarse,), (first,), (second,))
        for (first, second), label in zip(pairs, labels, strict=True)
    ]


def score_clauses(
    part: Part, predicted: Sequence[Iterable[Relation]], seed: int = 0
) -> ParserReport:
    """A report on relations inside sentences, with classes for senses.

    Splitting at commas knows neither connectives nor which argument is Arg1. To be fair to it,
    arguments are compared in text order, and gold connectives count as punctuation.
    """

    def simplified(document: Document, relations: Iterable[Relation]) -> tuple[Relation, ...]:
        return tuple(
            replace(
                r,
                senses=tuple(coarse(s.lower()) for s in r.senses),
                arg1=min(r.arg1, r.arg2),
                arg2=max(r.arg1, r.arg2),
            )
            for r in relations
            if has_class(r.sense) and inside_sentence(document.text, r)
        )

    gold = Part(part.documents, list(map(simplified, *part)))
    report = ParserReport(gold, list(map(simplified, part.documents, predicted)), seed)
    for document, relations in zip(*part, strict=True):
        marked = document.indices(span for r in relations if r.explicit for span in r.connective)
        report.punctuation[document.id] |= frozenset(marked)
    return report
