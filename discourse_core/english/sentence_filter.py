"""§2.2.1: which pairs of sentences may hold a non-explicit relation."""

from collections.abc import Iterable

from sklearn.base import BaseEstimator

from discourse_core.choices import check
from discourse_core.document import Document, Relation
from discourse_core.english.connectives import Tokens


def sentences_of(document: Document, relation: Relation, part: str = "relation") -> set[int]:
    """The sentences that the whole ``relation`` touches, or only its ``connective``."""
    tokens = document.indices(relation.connective if part == "connective" else relation.spans)
    return {document.sentence_of[index] for index in tokens}


class SentenceFilter(BaseEstimator):
    """Keeps adjacent sentences that share a paragraph and have no part in an explicit relation.

    ``drops`` is what rules a sentence out: any part of the ``relation``, or its ``connective``.
    """

    def __init__(self, paragraphs: bool = True, drops: str = "relation") -> None:
        self.paragraphs, self.drops = paragraphs, drops

    def keep(self, document: Document, explicit: Iterable[Relation]) -> list[int]:
        """The number of the first sentence of each pair, given the explicit relations."""
        check(drops=self.drops)
        used = {n for relation in explicit for n in sentences_of(document, relation, self.drops)}
        return [
            first
            for first in range(len(document.sentences) - 1)
            if used.isdisjoint((first, first + 1))
            and not (
                self.paragraphs and document.paragraphs[first] != document.paragraphs[first + 1]
            )
        ]

    def neighbours(
        self, document: Document, explicit: Iterable[Relation]
    ) -> list[tuple[Tokens, Tokens]]:
        return [
            (tuple(document.sentences[first]), tuple(document.sentences[first + 1]))
            for first in self.keep(document, explicit)
        ]
