"""The majority baseline for a whole parser."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Self

from discourse_core.corpora.corpus import Part
from discourse_core.document import Document, Relation
from discourse_core.english.sentence_filter import SentenceFilter


class MajorityParser:
    """Gives the most frequent sense to every pair of adjacent sentences in a paragraph."""

    def fit(self, part: Part) -> Self:
        self.senses_ = (Counter(r.sense for _, r in part.flat()).most_common(1)[0][0],)
        self.trim_ = part.trims_punctuation()
        return self

    def predict(self, documents: Iterable[Document]) -> list[list[Relation]]:
        return [list(self._relations(document)) for document in documents]

    def _relations(self, document: Document) -> Iterator[Relation]:
        for pair in SentenceFilter().neighbours(document, []):
            first, second = (document.spans(document.trim(s) if self.trim_ else s) for s in pair)
            yield Relation("Implicit", self.senses_, first, second)
