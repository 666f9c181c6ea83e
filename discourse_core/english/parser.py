"""Figure 1: the five stages, one after another."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Self

from discourse_core.corpora.corpus import Part
from discourse_core.document import EXPLICIT, Document, Relation, Spans
from discourse_core.english.arguments import ArgumentLabeller
from discourse_core.english.connectives import ConnectiveClassifier, Tokens
from discourse_core.english.senses import MostFrequentSense, NonExplicitSense
from discourse_core.english.sentence_filter import SentenceFilter


@dataclass
class PaperParser:
    """The pipeline. Any stage can be swapped for another with the same method."""

    connectives: Any = field(default_factory=ConnectiveClassifier)
    arguments: Any = field(default_factory=ArgumentLabeller)
    explicit_sense: Any = field(default_factory=MostFrequentSense)
    sentence_filter: Any = field(default_factory=SentenceFilter)
    non_explicit_sense: Any = field(default_factory=NonExplicitSense)
    trim: bool = False  # whether arguments leave out the punctuation at their edges, as in PDTB

    def fit(self, part: Part) -> Self:
        for stage in self.connectives, self.arguments, self.explicit_sense, self.non_explicit_sense:
            stage.fit(part)
        self.trim = trims_punctuation(part)
        return self

    def parse(self, document: Document) -> list[Relation]:
        def spans(tokens: Tokens) -> Spans:
            return document.spans(document.trim(tokens) if self.trim else tokens)

        relations = []
        for connective in self.connectives.find(document):
            arg1, arg2 = map(spans, self.arguments.find(document, connective))
            sense = self.explicit_sense.sense(document, connective)
            relations.append(Relation(EXPLICIT, (sense,), arg1, arg2, document.spans(connective)))

        pairs = self.sentence_filter.pairs(document, relations)
        senses = self.non_explicit_sense.senses(document, pairs)
        for (first, second), sense in zip(pairs, senses, strict=True):
            kind = "EntRel" if sense == "EntRel" else "Implicit"
            relations.append(Relation(kind, (sense,), spans(first), spans(second)))
        return relations

    def predict(self, documents: Iterable[Document]) -> list[list[Relation]]:
        return [self.parse(document) for document in documents]


def trims_punctuation(part: Part) -> bool:
    """Whether the corpus leaves punctuation off the end of its arguments."""
    ends = [d.indices(r.arg2)[-1] in d.punctuation for d, r in part.pairs() if d.indices(r.arg2)]
    return sum(ends) < 0.2 * len(ends)
