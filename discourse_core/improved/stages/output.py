"""From rows of words back to spans of the user's text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from discourse_core.corpora.corpus import Part
from discourse_core.document import EXPLICIT, Relation, Span, Spans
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


class Spanner:
    """Gives character spans, in the corpus's style."""

    def __init__(self, words: Words, style: Style) -> None:
        self.words, self.style = words, style
        self.tokens = (words.token - words.offsets[words.document]).tolist()
        self.document = words.document.tolist()

    def spans(self, pieces: Sequence[Piece], bare: bool = False) -> Spans:
        found = []
        for start, stop in pieces:
            document = self.words.documents[self.document[start]]
            tokens, first, last = document.tokens, self.tokens[start], self.tokens[stop - 1]
            if self.style.punctuation and not bare:
                # Marks between two words go left, unless they touch only the word on the right.
                ends = self.words.new_document
                first = divide_marks(tokens, -1 if ends[start] else self.tokens[start - 1], first)
                last = (
                    divide_marks(tokens, last, len(tokens) if ends[stop] else self.tokens[stop]) - 1
                )
            found.append(Span(tokens[first].start, tokens[last].end))
        return tuple(found)

    def connective(self, parts: Parts) -> Spans:
        return self.spans([(start, stop) for start, stop in parts if start < stop], bare=True)

    def relations(
        self, found: Candidates, senses: Array, chances: Array
    ) -> Iterator[tuple[int, Relation]]:
        """Each relation, with the number of its document."""
        pieces = found.pieces(bare=not self.style.connective)
        rows = zip(found.start2.tolist(), pieces, senses.tolist(), chances.tolist(), strict=True)
        for start, (arg1, arg2, parts), sense, chance in rows:
            marker = self.connective(parts)
            kind = EXPLICIT if marker else "EntRel" if sense == "EntRel" else "Implicit"
            spans = self.spans(arg1), self.spans(arg2), marker
            relation = Relation(kind, (sense,), *spans, probability=round(chance, 4))
            at = self.document[start]
            yield at, relation.in_text(self.words.documents[at].text)


def divide_marks(tokens: Spans, left: int, right: int) -> int:
    """The first token that goes with the word at ``right``, given the word before it at ``left``."""
    at = right
    while 0 <= at - 1 > left and right < len(tokens) and tokens[at - 1].end == tokens[at].start:
        at -= 1
    touches_left = (
        left >= 0 and at == left + 1 and at < len(tokens) and tokens[left].end == tokens[at].start
    )
    return right if touches_left else at
