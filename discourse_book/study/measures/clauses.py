"""Score the finding of related Chinese clauses, beside a baseline that splits at commas."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from discourse_core.corpora.corpus import Part
from discourse_core.corpora.instances import inside_sentence
from discourse_core.corpora.senses import has_class, in_text_order
from discourse_core.document import Document, Relation, Span, UnitPair, coarse
from discourse_core.evaluation.characters import visible
from discourse_core.evaluation.reports import ParserReport
from discourse_core.text import simplify


def split_at_commas(document: Document, labeller: Any) -> list[Relation]:
    """Relate each clause to the next in its sentence, and let a labeller name the class."""
    neighbours: list[tuple[Span, Span]] = []
    for sentence in document.sentences:
        ((start, end),) = document.spans(sentence)
        clauses = re.compile(r"[^，,；;：:]+[，,；;：:]*").finditer(document.text, start, end)
        neighbours += pairwise(Span(*clause.span()) for clause in clauses)
    pairs = [UnitPair(document.quote([a]), document.quote([b])) for a, b in neighbours]
    return [
        Relation("Implicit", (str(label),), (first,), (second,))
        for (first, second), label in zip(neighbours, labeller.predict(pairs), strict=True)
    ]


def paired_causes(part: Part) -> Counter[str]:
    """Where the gold puts the reason in 因为…所以 ("because … so"), whose words put it first."""
    places: Counter[str] = Counter()
    for document, relation in part.flat():
        words = [visible(simplify(document.quote([span]))) for span in relation.connective]
        if words == ["因为", "所以"]:
            label = in_text_order(relation.sense, relation.arg1 < relation.arg2)
            places[label.partition(".reason-")[2] or "other"] += 1
    return places


def score_clauses(part: Part, predicted: Sequence[Iterable[Relation]]) -> ParserReport:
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
    report = ParserReport(gold, list(map(simplified, part.documents, predicted)))
    for document, relations in zip(*part, strict=True):
        marked = document.indices(span for r in relations if r.explicit for span in r.connective)
        report.punctuation[document.id] |= frozenset(marked)
    return report
