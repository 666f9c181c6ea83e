"""From rows of words back to spans of the user's text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from discourse_core.corpora.corpus import Part
from discourse_core.document import EXPLICIT, Document, Relation, Span, Spans
from discourse_core.improved.stages.spans import Candidates, Parts, Piece
from discourse_core.improved.stages.words import Words
from discourse_core.learning.arrays import Array


@dataclass
class Style:
    """What the training corpus puts inside an argument."""

    punctuation: bool  # at its edges, as GDTB does
    connective: bool  # as TED-CDB does

    @classmethod
    def learn(cls, part: Part) -> Self:
        inside = [
            any(start <= r.connective[0].start < end for start, end in r.arg1 + r.arg2)
            for _, r in part.flat()
            if r.explicit and r.connective
        ]
        return cls(not part.trims_punctuation(), 2 * sum(inside) > len(inside))

    def span(self, document: Document, first: int, last: int) -> Span:
        """The characters from one word to another, each given by its token's number."""
        tokens = document.tokens
        if self.punctuation:
            first = _divide_marks(tokens, _next_word(document, first, -1), first)
            last = _divide_marks(tokens, last, _next_word(document, last, +1)) - 1
        return Span(tokens[first].start, tokens[last].end)


BARE = Style(punctuation=False, connective=False)


class Spanner:
    """Gives character spans, in the corpus's style."""

    def __init__(self, words: Words, style: Style) -> None:
        self.words, self.style = words, style
        self.tokens = (words.token - words.offsets[words.document]).tolist()
        self.document = words.document.tolist()

    def spans(self, pieces: Sequence[Piece], style: Style) -> Spans:
        documents = self.words.documents
        return tuple(
            style.span(documents[self.document[start]], self.tokens[start], self.tokens[stop - 1])
            for start, stop in pieces
        )

    def connective(self, parts: Parts) -> Spans:
        return self.spans([(start, stop) for start, stop in parts if start < stop], BARE)

    def relations(
        self, found: Candidates, senses: Array, chances: Array
    ) -> Iterator[tuple[int, Relation]]:
        """Each relation, with the number of its document."""
        pieces = found.pieces(bare=not self.style.connective)
        rows = zip(found.start2.tolist(), pieces, senses.tolist(), chances.tolist(), strict=True)
        for start, (arg1, arg2, parts), sense, chance in rows:
            marker = self.connective(parts)
            kind = EXPLICIT if marker else "EntRel" if sense == "EntRel" else "Implicit"
            spans = self.spans(arg1, self.style), self.spans(arg2, self.style), marker
            relation = Relation(kind, (sense,), *spans, probability=round(chance, 4))
            at = self.document[start]
            yield at, relation.in_text(self.words.documents[at].text)


def _next_word(document: Document, at: int, step: int) -> int:
    """The nearest word in one direction, or the place just past that end of the text."""
    at += step
    while at in document.punctuation:
        at += step
    return at


def _divide_marks(tokens: Spans, left: int, right: int) -> int:
    """The first token that goes with the word at ``right``, given the word before it at ``left``.

    Marks between two words go left, unless they touch only the word on the right.
    """
    at = right
    while 0 <= at - 1 > left and right < len(tokens) and tokens[at - 1].end == tokens[at].start:
        at -= 1
    touches_left = (
        left >= 0 and at == left + 1 and at < len(tokens) and tokens[left].end == tokens[at].start
    )
    return right if touches_left else at
