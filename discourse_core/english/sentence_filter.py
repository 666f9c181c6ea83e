"""§2.2.1: which pairs of sentences may hold a non-explicit relation."""

from collections.abc import Iterable

from discourse_core.document import Document, Relation
from discourse_core.english.connectives import Tokens


def sentences_of(document: Document, relation: Relation) -> set[int]:
    """The sentences that any part of the relation touches."""
    tokens = document.indices(relation.spans)
    return {document.sentence_of[index] for index in tokens}


class SentenceFilter:
    """Keeps adjacent sentences that share a paragraph and have no part in an explicit relation."""

    def __init__(self, paragraphs: bool = True) -> None:
        self.paragraphs = paragraphs

    def keep(self, document: Document, explicit: Iterable[Relation]) -> list[int]:
        """The number of the first sentence of each pair."""
        used = {number for relation in explicit for number in sentences_of(document, relation)}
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
