"""A corpus while it is being read."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from discourse_core.corpora.corpus import Corpus, GoldOrigin, Instance
from discourse_core.document import Document, Relation
from discourse_core.errors import DiscourseError
from discourse_core.text import find_language

MAX_SENTENCE_TOKENS = 1000


@dataclass
class Draft:
    """What a reader fills in. Each field becomes the ``Corpus``'s field of that name."""

    name: str
    language: str = ""
    documents: dict[str, Document] = field(default_factory=dict)
    relations: dict[str, tuple[Relation, ...]] = field(default_factory=dict)
    instances: list[Instance] = field(default_factory=list)
    disrpt: list[Instance] = field(default_factory=list)
    splits: dict[str, list[str]] = field(default_factory=dict)
    origins: dict[str, GoldOrigin] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)
    codes: Counter[str] = field(default_factory=Counter)

    def find_language(self, texts: Sequence[str]) -> None:
        """Set the language from a sample of the texts, and refuse any that we do not study."""
        chosen = texts[:: len(texts) // 200 + 1]
        sample = "\n".join(text[: 50_000 // len(chosen)] for text in chosen)
        self.language = find_language(sample, self.name, "Give a corpus in one of those.")

    def add(self, document: Document, relations: Iterable[Relation], origin: GoldOrigin) -> None:
        if document.id in self.documents:
            raise DiscourseError(
                f"{origin.file}: document {document.id} is also in "
                f"{self.origins[document.id].file}. "
                "A document in two splits leaks test data into training: keep one copy."
            )
        for number, sentence in enumerate(document.sentences, 1):
            if len(sentence) > MAX_SENTENCE_TOKENS:
                raise DiscourseError(
                    f"{document.id} sentence {number}: {len(sentence):,} tokens is over the limit "
                    f"of {MAX_SENTENCE_TOKENS:,}. Split the text into sentences."
                )
        self.documents[document.id] = document
        self.relations[document.id] = tuple(r.in_text(document.text) for r in relations)
        self.origins[document.id] = origin

    def finish(self, **others: Any) -> Corpus:
        """The corpus as read, with any of its other fields."""
        read: dict[str, Any] = vars(self) | {"warnings": tuple(self.warnings)}
        return Corpus(**read, **others)
