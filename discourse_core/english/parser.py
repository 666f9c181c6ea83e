"""Figure 1: the five stages, one after another."""

from collections.abc import Iterable
from dataclasses import dataclass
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

    connectives: Any
    arguments: Any
    explicit_sense: Any
    sentence_filter: Any
    non_explicit_sense: Any
    trim: bool = False  # whether arguments leave out the punctuation at their edges, as in PDTB

    def fit(self, part: Part) -> Self:
        for stage in self.connectives, self.arguments, self.explicit_sense, self.non_explicit_sense:
            stage.fit(part)
        self.trim = part.trims_punctuation()
        return self

    def parse(self, document: Document) -> list[Relation]:
        explicit = self.explicit(document, self.connectives.find(document))
        return explicit + self.non_explicit(document, explicit)

    def explicit(self, document: Document, connectives: Iterable[Tokens]) -> list[Relation]:
        relations = []
        for connective in connectives:
            arg1, arg2 = self._spans(document, self.arguments.find(document, connective))
            sense = self.explicit_sense.sense(document, connective)
            relations.append(Relation(EXPLICIT, (sense,), arg1, arg2, document.spans(connective)))
        return relations

    def non_explicit(self, document: Document, explicit: list[Relation]) -> list[Relation]:
        relations, pairs = [], self.sentence_filter.neighbours(document, explicit)
        senses = self.non_explicit_sense.senses(document, pairs)
        for pair, sense in zip(pairs, senses, strict=True):
            kind = "EntRel" if sense == "EntRel" else "Implicit"
            relations.append(Relation(kind, (sense,), *self._spans(document, pair)))
        return relations

    def predict(self, documents: Iterable[Document]) -> list[list[Relation]]:
        return [self.parse(document) for document in documents]

    def _spans(self, document: Document, pair: tuple[Tokens, Tokens]) -> tuple[Spans, Spans]:
        first, second = (document.spans(document.trim(t) if self.trim else t) for t in pair)
        return first, second


def make_parser(
    inventory: str = "train",
    c: float = 1.0,
    min_share: float = 0.01,
    drops: str = "relation",
    last3: str = "arg1",
    **labelling: Any,
) -> PaperParser:
    """An untrained parser whose stages agree on their settings."""
    return PaperParser(
        ConnectiveClassifier(inventory=inventory, c=c),
        ArgumentLabeller(inventory=inventory, c=c, **labelling),
        MostFrequentSense(inventory),
        SentenceFilter(drops=drops),
        NonExplicitSense(min_share, c, last3),
    )
