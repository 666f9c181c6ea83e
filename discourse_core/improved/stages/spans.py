"""Connectives and pairs of arguments, as ranges of rows in ``Words``."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from discourse_core.document import unbroken
from discourse_core.improved.stages.words import Words
from discourse_core.learning.arrays import Array, Columns, ParallelArrays, take

Piece = tuple[int, int]  # a start and a stop
Parts = tuple[Piece, Piece]  # of a connective, as in "if … then"; the later is mostly empty
FORM_WORDS = 4  # read from each part of a connective
ARG1_FIRST, ARG2_FIRST, AROUND = range(3)


def without(pieces: list[Piece], *holes: Piece) -> list[Piece]:
    """What is left of some ranges once others are taken out.

    >>> without([(0, 9)], (3, 5))
    [(0, 3), (5, 9)]
    """
    for start, stop in holes:
        if start < stop:
            cut = [half for a, b in pieces for half in ((a, min(b, start)), (max(a, stop), b))]
            pieces = [(a, b) for a, b in cut if a < b]
    return pieces


def rows_of(pieces: Iterable[Piece]) -> tuple[int, ...]:
    return tuple(row for piece in pieces for row in range(*piece))


def parts_of(rows: Array) -> Parts:
    """The first and the last unbroken run of a connective's words.

    >>> parts_of(np.array([2, 3, 7])), parts_of(np.array([5]))
    (((2, 4), (7, 8)), ((5, 6), (6, 6)))
    """
    first, *others = ((run.start, run.stop) for run in unbroken(rows.tolist()))
    return first, others[-1] if others else (first[1], first[1])


@dataclass
class Connectives(ParallelArrays):
    """A row for each connective. Where a relation has none, both parts are empty."""

    start: Array
    stop: Array
    later_start: Array
    later_stop: Array
    chance: Array  # that it is a connective

    @classmethod
    def of(cls, parts: Iterable[Parts]) -> Connectives:
        start, stop, later_start, later_stop = np.array(list(parts), int).reshape(-1, 4).T
        return cls(start, stop, later_start, later_stop, np.ones(len(start)))

    @classmethod
    def absent(cls, gaps: Array) -> Connectives:
        return cls(gaps, gaps, gaps, gaps, np.ones(len(gaps)))

    def parts(self) -> list[Parts]:
        columns = self.start, self.stop, self.later_start, self.later_stop
        return [((a, b), (c, d)) for a, b, c, d in np.column_stack(columns).tolist()]

    @property
    def paired(self) -> Array:
        return self.later_stop > self.later_start

    @property
    def size(self) -> Array:
        return self.stop - self.start + self.later_stop - self.later_start

    def words_in(self, start: Array, stop: Array) -> Array:
        """How many of each connective's words lie in a range."""
        first = np.minimum(self.stop, stop) - np.maximum(self.start, start)
        later = np.minimum(self.later_stop, stop) - np.maximum(self.later_start, start)
        return np.maximum(first, 0) + np.maximum(later, 0)

    def form(self, words: Words) -> Array:
        """One number for each connective's words, and 0 for no connective."""
        form = np.zeros(len(self), np.int64)
        for start, stop in (self.start, self.stop), (self.later_start, self.later_stop):
            for at in (start + offset for offset in range(FORM_WORDS)):
                form = form * 31 + np.where(at < stop, words.word.take(at, mode="clip"), 0)
        return form


@dataclass
class Candidates(ParallelArrays):
    """A row for each possible relation.

    Arg2 is ``start2:stop2``. Arg1 is ``start1:stop1`` less Arg2, so it may lie before Arg2, after it
    or around it. The connective's words count for neither. Rivals share an ``anchor``.
    """

    anchor: Array
    start1: Array
    stop1: Array
    start2: Array
    stop2: Array
    connective: Connectives

    def sizes(self) -> tuple[Array, Array]:
        """How many words each argument has."""
        size1 = self.stop1 - self.start1 - self.connective.words_in(self.start1, self.stop1)
        size2 = self.stop2 - self.start2 - self.connective.words_in(self.start2, self.stop2)
        around = (self.start1 <= self.start2) & (self.stop2 <= self.stop1)
        return size1 - np.where(around, size2, 0), size2

    def leave_connective_out_of_arg2(self) -> Array:
        """Whether a connective in one part lies just outside Arg2."""
        marker = self.connective
        touches = (marker.stop == self.start2) | (marker.start == self.stop2)
        return touches & (marker.size > 0) & ~marker.paired

    def pieces(self, bare: bool = True) -> Iterator[tuple[list[Piece], list[Piece], Parts]]:
        """Each row's Arg1, Arg2 and connective. Unless ``bare``, arguments keep the connective."""
        ends = np.column_stack([self.start1, self.stop1, self.start2, self.stop2]).tolist()
        for (start1, stop1, start2, stop2), parts in zip(
            ends, self.connective.parts(), strict=True
        ):
            arg1, arg2 = without([(start1, stop1)], (start2, stop2)), [(start2, stop2)]
            holes = parts if bare else ()
            yield without(arg1, *holes), without(arg2, *holes), parts

    def heads(self, words: Words) -> tuple[Array, Array]:
        """The highest word of each argument. Of an Arg1 in two pieces, the higher piece's."""
        around = (self.start1 < self.start2) & (self.stop2 < self.stop1)
        left = words.head_of(self.start1, np.where(around, self.start2, self.stop1))
        right = words.head_of(np.where(around, self.stop2, self.start1), self.stop1)
        led = (self.connective.start == self.start2) & (self.connective.stop < self.stop2)
        head2 = words.head_of(np.where(led, self.connective.stop, self.start2), self.stop2)
        return np.where(words.depth[right] < words.depth[left], right, left), head2

    def sentences_apart(self, words: Words) -> Array:
        """How many sentences before Arg2's the end of Arg1 is: 0 to 4."""
        apart = words.sentence[self.start2] - words.sentence[self.stop1 - 1]
        return np.minimum(np.maximum(apart, 0), 4)

    def layout(self, words: Words) -> Array:
        """One of the three layouts inside a sentence, or ``AROUND`` plus the sentences apart."""
        apart, other = self.sentences_apart(words), self.start1 >= self.stop2
        inside = np.where(
            self.stop1 <= self.start2, ARG1_FIRST, np.where(other, ARG2_FIRST, AROUND)
        )
        return np.where(apart > 0, AROUND + apart, inside)


class CandidateSet(NamedTuple):
    """Candidates, with whatever numbers their maker has for the ranker."""

    found: Candidates
    numbers: Columns

    def take(self, rows: Array) -> CandidateSet:
        return CandidateSet(self.found[rows], take(self.numbers, rows))
