"""A batch of documents as columns of numbers, one row a word.

Punctuation has no row. It is a property of the words on either side, so that two spans which
differ only in punctuation are the same span.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache

import numpy as np
from scipy.sparse import csr_array

from discourse_core.document import Document, Span, is_punctuation
from discourse_core.learning.arrays import Array, code, codes, spread
from discourse_core.text import HAN, simplify

_PLAIN = str.maketrans("’‘“”–，：；？！（）", "''\"\"—,:;?!()")


def normalise(word: str) -> str:
    word = word.lower().translate(_PLAIN).replace("``", '"').replace("''", '"').replace("--", "—")
    return simplify("".join(word.split())) if HAN.search(word) else word


@lru_cache(2**17)
def _spelling(word: str) -> tuple[int, ...]:
    plain = normalise(word)
    shape = re.sub(r"(.)\1+", r"\1", re.sub("[a-z]", "x", re.sub("[A-Z]", "X", word[:8])))
    shape = str(min(len(plain), 4)) if HAN.search(word) else re.sub(r"\d+", "9", shape)
    pieces = plain, shape, plain[:1], plain[:3], plain[-1:], plain[-2:], plain[-3:], plain[-4:]
    return is_punctuation(word), *map(code, pieces)


class Words:
    """The columns. ``start`` and ``stop`` bound each word's sentence."""

    def __init__(
        self, documents: Sequence[Document], tags: bool = False, dependencies: bool = False
    ) -> None:
        """The documents' own tags and dependencies are read only if asked for."""
        self.documents = documents
        types: dict[str, int] = {}
        tokens = [types.setdefault(word, len(types)) for d in documents for word in d.words]
        spelling = np.array([_spelling(word) for word in types], np.int64).reshape(-1, 9)[tokens]
        self.offsets = np.cumsum([0, *(len(document.tokens) for document in documents)])
        self.token = kept = np.flatnonzero(spelling[:, 0] == 0)
        self.size, self.index = len(kept), np.arange(len(kept))
        (self.word, self.shape, self.first1, self.first3, self.last1, self.last2, self.last3,
         self.last4) = np.ascontiguousarray(spelling[kept, 1:].T)  # fmt: skip

        lengths = [len(sentence) for document in documents for sentence in document.sentences]
        sentence = np.repeat(np.arange(len(lengths)), lengths)
        paragraph = np.array([p for document in documents for p in document.paragraphs], dtype=int)
        self.document = np.searchsorted(self.offsets, kept, side="right") - 1
        self.sentence = sentence[kept]
        self.paragraph = self.document * 2**32 + paragraph[self.sentence]
        self.new_paragraph = np.diff(self.paragraph, prepend=-1) != 0
        self.new_document = np.diff(self.document, prepend=-1, append=-1) != 0  # one for each gap
        self.start = np.searchsorted(self.sentence, self.sentence)
        self.stop = np.searchsorted(self.sentence, self.sentence, side="right")

        # The two nearest marks on each side, within the sentence.
        marks = np.pad(spelling[:, 1] * spelling[:, 0], 2)
        sentence = np.pad(sentence, 2, constant_values=-1)
        near = {
            d: marks[kept + 2 + d] * (sentence[kept + 2 + d] == self.sentence)
            for d in (-2, -1, 1, 2)
        }
        self.before = near[-1] + 3 * near[-2] * (near[-1] > 0)
        self.after = near[1] + 3 * near[2] * (near[1] > 0)

        self.tag = self.label = self.word * 0
        self.head: Array | None = None
        self.vectors: Array | None = None  # from an encoder
        if tags:
            self.tag = codes(tag for document in documents for tag in document.tags)[kept]
        if dependencies:
            self.label = codes(x for document in documents for x in document.dependencies)[kept]
            heads = np.array([h for document in documents for h in document.heads], int)[kept]
            row = np.full(len(tokens) + 1, -1)
            row[kept] = self.index
            heads = row[np.where(heads < 0, -1, heads + self.offsets[self.document])]
            self.head = np.where(heads < 0, self.index, heads)  # a root is its own head

    def annotate(self, column: str, values: Array) -> None:
        """Set ``tag``, ``label`` or ``head``, and forget whatever was derived from the old ones."""
        setattr(self, column, values)
        for name, member in vars(Words).items():
            if isinstance(member, cached_property):
                vars(self).pop(name, None)

    def select(self, chosen: Array) -> "Words":
        """The documents that the mask picks, with whatever syntax these words have."""
        part = Words([d for d, keep in zip(self.documents, chosen, strict=True) if keep])
        rows = chosen[self.document]
        part.tag, part.label = self.tag[rows], self.label[rows]
        part.head = None if self.head is None else (self.head - self.index)[rows] + part.index
        part.vectors = None if self.vectors is None else self.vectors[rows]
        return part

    def near(self, column: Array, at: Array, offset: int) -> Array:
        """The column's value ``offset`` words from ``at``, or 0 outside the sentence."""
        there = at + offset
        inside = there >= self.start[at] if offset < 0 else there < self.stop[at]
        return column.take(there, mode="clip") * inside

    def window(self, column: Array, at: Array, reach: int) -> dict[int, Array]:
        return {d: self.near(column, at, d) if d else column[at] for d in range(-reach, reach + 1)}

    def vectors_at(
        self, *places: Array, spans: Sequence[tuple[Array, Array]] = ()
    ) -> Callable[[Array], Array]:
        """For some rows: the vector of the word at each place, then the mean over each span.

        A place outside the first place's document gives zeros.
        """

        def gather(rows: Array) -> Array:
            assert self.vectors is not None
            home, parts = self.document[places[0][rows]], []
            for at in (place[rows] for place in places):
                inside = (
                    (at >= 0) & (at < self.size) & (self.document.take(at, mode="clip") == home)
                )
                parts.append(
                    self.vectors.take(at, axis=0, mode="clip").astype("f4") * inside[:, None]
                )
            for start, stop in ((start[rows], stop[rows]) for start, stop in spans):
                owner, members = spread(start, stop)
                used, column = np.unique(members, return_inverse=True)
                means = csr_array(
                    (1 / (stop - start)[owner], (owner, column)), (len(rows), len(used)), "f4"
                )
                parts.append(means @ self.vectors[used].astype("f4"))
            return np.hstack(parts)

        return gather

    def rows(self, document: int, spans: Iterable[Span]) -> Array:
        """The words that the spans touch in the document with this number."""
        tokens = np.array(self.documents[document].indices(spans), int) + self.offsets[document]
        found = np.searchsorted(self.token, tokens)
        return found[self.token.take(found, mode="clip") == tokens] if self.size else found[:0]

    @cached_property
    def is_verb(self) -> Array:
        verbs = "VB VBD VBG VBN VBP VBZ MD v vd vi vg a z".split()  # Penn's tags, then jieba's
        return np.isin(self.tag, codes(verbs))

    @cached_property
    def is_finite(self) -> Array:
        return np.isin(self.tag, codes("VBD VBP VBZ MD ul".split()))

    @cached_property
    def is_subject(self) -> Array:
        labels = np.isin(self.label, codes("nsubj nsubj:pass nsubjpass expl".split()))
        return labels if self.label.any() else np.isin(self.tag, codes(["PRP", "r"]))

    @cached_property
    def depth(self) -> Array:
        """Steps from the root. Without a tree, verbs stand above the rest."""
        if self.head is None:
            return 1 - self.is_verb
        depth, above = (self.head != self.index).astype(int), self.head
        for _ in range(7):  # each round doubles the reach
            depth, above = np.minimum(depth + depth[above], 100), above[above]
        return depth

    @cached_property
    def subtree(self) -> tuple[Array, Array]:
        """Where each word's subtree starts and stops."""
        assert self.head is not None
        low, high = self.index.copy(), self.index + 1
        for level in range(self.depth.max(initial=0), 0, -1):
            at = np.flatnonzero(self.depth == level)
            np.minimum.at(low, self.head[at], low[at])
            np.maximum.at(high, self.head[at], high[at])
        return low, high

    @cached_property
    def phrases(self) -> tuple[Array, Array]:
        """The head of the largest subtree that starts at each word, and of that which ends there."""
        low, high = self.subtree
        opening, closing = self._ranked.copy(), self._ranked.copy()
        np.minimum.at(opening, low, self._ranked)
        np.minimum.at(closing, high - 1, self._ranked)
        return opening % 2**32, closing % 2**32

    @cached_property
    def _ranked(self) -> Array:
        return self.depth * 2**32 + self.index

    @cached_property
    def _minima(self) -> Array:
        levels = [self._ranked]
        while 2 ** len(levels) <= min(self.size, 256):
            step = 2 ** (len(levels) - 1)
            levels.append(np.minimum(levels[-1], np.r_[levels[-1][step:], levels[-1][-step:]]))
        return np.array(levels)

    def head_of(self, start: Array, stop: Array) -> Array:
        """The highest word of each span, which must not be empty."""
        level = np.minimum(np.log2(stop - start).astype(int), len(self._minima) - 1)
        return np.minimum(self._minima[level, start], self._minima[level, stop - 2**level]) % 2**32

    @cached_property
    def totals(self) -> Array:
        """Running counts of verbs, finite verbs, subjects and punctuation, for counts in a span."""
        counted = np.column_stack([self.is_verb, self.is_finite, self.is_subject, self.before > 0])
        return np.vstack([np.zeros(4), np.cumsum(counted, axis=0)]).astype(np.float32)

    @cached_property
    def verbs_around(self) -> tuple[Array, Array]:
        """The last verb before each word and the first from it on; else the sentence's edge."""
        previous = np.maximum.accumulate(np.r_[0, self.index * self.is_verb][:-1])
        following = np.minimum.accumulate(np.where(self.is_verb, self.index, self.size)[::-1])[::-1]
        return np.maximum(previous, self.start), np.minimum(following, self.stop - 1)

    @cached_property
    def linker(self) -> Array:
        """The last conjunction, preposition or wh-word before each word; else the sentence's start."""
        links = np.isin(self.tag, codes("CC IN TO WDT WP WRB c p".split()))
        return np.maximum(np.maximum.accumulate(np.r_[0, self.index * links][:-1]), self.start)
