"""From rows of words back to spans of the user's text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from discourse_core.corpora.corpus import Part
from discourse_core.document import EXPLICIT, Relation, Span, Spans
from discourse_core.improved.stages.candidates import Pairs
from discourse_core.improved.stages.words import Words
from discourse_core.learning.arrays import Array

Piece = tuple[int, int]


def without(pieces: list[Piece], start: int, stop: int) -> list[Piece]:
    """What is left of some ranges once another is taken out.

    >>> without([(0, 9)], 3, 5)
    [(0, 3), (5, 9)]
    """
    if start == stop:
        return pieces
    cut = [half for a, b in pieces for half in ((a, min(b, start)), (max(a, stop), b))]
    return [(a, b) for a, b in cut if a < b]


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

    def spans(self, pieces: Sequence[Piece], bare: bool = False) -> Spans:
        found = []
        for start, stop in pieces:
            document = self.words.documents[self.words.document[start]]
            tokens, first, last = document.tokens, self.tokens[start], self.tokens[stop - 1]
            if self.style.punctuation and not bare:
                # Marks between two words go left, unless they touch only the word on the right.
                ends = self.words.new_document
                first = _divide(tokens, -1 if ends[start] else self.tokens[start - 1], first)
                last = _divide(tokens, last, len(tokens) if ends[stop] else self.tokens[stop]) - 1
            found.append(Span(tokens[first].start, tokens[last].end))
        return tuple(found)

    def connective(self, row: Sequence[int]) -> Spans:
        return self.spans([(a, b) for a, b in (row[:2], row[2:]) if a < b], bare=True)

    def relations(
        self, pairs: Pairs, senses: Sequence[str], probabilities: Array
    ) -> Iterator[tuple[int, Relation]]:
        """Each relation, with the number of its document."""
        rows = np.column_stack([*pairs[1:5], pairs.connective]).tolist()
        for row, sense, probability in zip(rows, senses, probabilities.tolist(), strict=True):
            start1, stop1, start2, stop2, a, b, c, d = row
            first, second = without([(start1, stop1)], start2, stop2), [(start2, stop2)]
            if not self.style.connective:
                first, second = (without(without(side, a, b), c, d) for side in (first, second))
            kind = EXPLICIT if a < b else "EntRel" if sense == "EntRel" else "Implicit"
            arguments = self.spans(first), self.spans(second), self.connective(row[4:])
            yield (
                self.words.document[start2],
                Relation(kind, (sense,), *arguments, 0, round(probability, 4)),
            )


def _divide(tokens: Spans, left: int, right: int) -> int:
    """The first token that goes with the word at ``right``, given the word before it at ``left``."""
    at = right
    while 0 <= at - 1 > left and right < len(tokens) and tokens[at - 1].end == tokens[at].start:
        at -= 1
    touches_left = (
        left >= 0 and at == left + 1 and at < len(tokens) and tokens[left].end == tokens[at].start
    )
    return right if touches_left else at
