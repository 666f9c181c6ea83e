"""The majority baseline for a whole parser."""

from collections import Counter
from collections.abc import Iterable
from typing import Self

from discourse_core.corpora.corpus import Part
from discourse_core.document import Document, Relation
from discourse_core.english.parser import trims_punctuation
from discourse_core.english.sentence_filter import SentenceFilter


class MajorityParser:
    """Gives the most frequent sense to every pair of adjacent sentences in a paragraph."""

    def fit(self, part: Part) -> Self:
        self.senses_ = (Counter(r.sense for _, r in part.pairs()).most_common(1)[0][0],)
        self.trim_ = trims_punctuation(part)
        return self

    def predict(self, documents: Iterable[Document]) -> list[list[Relation]]:
        return [
            [
                Relation(
                    "Implicit",
                    self.senses_,
                    *(d.spans(d.trim(s) if self.trim_ else s) for s in pair),
                )  # type: ignore[arg-type]
                for pair in SentenceFilter().pairs(d, [])
            ]
            for d in documents
        ]
