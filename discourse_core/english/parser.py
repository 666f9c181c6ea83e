"""Figure 1: the five stages, one after another."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

from sklearn.base import BaseEstimator

from discourse_core.choices import ALLOWED, check
from discourse_core.corpora.corpus import Part
from discourse_core.document import EXPLICIT, Document, Relation, Spans
from discourse_core.english.arguments import ArgumentLabeller
from discourse_core.english.connectives import ConnectiveClassifier, Tokens
from discourse_core.english.senses import MostFrequentSense, NonExplicitSense
from discourse_core.english.sentence_filter import SentenceFilter

STAGES = "connectives", "arguments", "explicit_sense", "sentence_filter", "non_explicit_sense"


@dataclass(eq=False)
class PaperParser(BaseEstimator):
    """The pipeline. Any stage can be swapped for another with the same method.

    ``set_params(arguments__estimator=...)`` reaches into one stage, as in a scikit-learn pipeline.
    """

    connectives: Any
    arguments: Any
    explicit_sense: Any
    sentence_filter: Any
    non_explicit_sense: Any
    trim: bool = False  # whether arguments leave out the punctuation at their edges, as in PDTB

    def fit(self, part: Part) -> Self:
        """Fit each stage that learns."""
        for name in STAGES:
            if hasattr(stage := getattr(self, name), "fit"):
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
        """Each document's relations."""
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
    estimator: Any = None,
    **labelling: Any,
) -> PaperParser:
    """An untrained parser whose stages agree on their settings.

    ``estimator`` is any scikit-learn classifier, for the three stages that use maximum entropy.
    The other keywords are those of :class:`~discourse_core.english.arguments.ArgumentLabeller`.
    """
    parser = PaperParser(
        ConnectiveClassifier(inventory=inventory, c=c, estimator=estimator),
        ArgumentLabeller(inventory=inventory, c=c, estimator=estimator, **labelling),
        MostFrequentSense(inventory),
        SentenceFilter(drops=drops),
        NonExplicitSense(min_share, c, last3, estimator),
    )
    for stage in STAGES:  # now, and not once the stages before it have been trained
        settings = getattr(parser, stage).get_params(deep=False)
        check(**{name: value for name, value in settings.items() if name in ALLOWED})
    return parser
