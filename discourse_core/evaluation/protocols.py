"""What a system must offer in order to be scored. Nothing else about it is known here."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol, Self

from discourse_core.corpora.corpus import Part
from discourse_core.document import Document, Relation


class Predicts(Protocol):
    """A trained parser."""

    def predict(self, documents: Sequence[Document]) -> list[list[Relation]]:
        """Each document's relations."""


class Parses(Predicts, Protocol):
    """A parser that can be trained. A labeller is a scikit-learn classifier of pairs instead."""

    def fit(self, part: Part) -> Self:
        """Learn from documents and their gold relations."""


class TrainedBy:
    """Gives ``fit`` to a parser that a function trains, such as ``TrainedBy(train_parser, seed=1)``."""

    def __init__(self, train: Callable[..., Predicts], **options: Any) -> None:
        self.train, self.options = train, options

    def fit(self, part: Part) -> Self:
        self.parser_ = self.train(part, **self.options)
        return self

    def predict(self, documents: Sequence[Document]) -> list[list[Relation]]:
        return self.parser_.predict(documents)
