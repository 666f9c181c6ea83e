"""A batch of documents as columns of numbers, one row a word.

Punctuation has no row. It is a property of the words on either side, so that two spans which
differ only in punctuation are the same span. ``__init__.py`` shows the columns of one sentence.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from discourse_core.document import Document, Span, is_punctuation, without_spaces
from discourse_core.learning.arrays import (
    Array,
    Columns,
    code,
    codes,
    first_from,
    last_before,
    running_total,
    spread,
)
from discourse_core.text import HAN, simplify

_PLAIN = str.maketrans("’‘“”–，：；？！（）", "''\"\"—,:;?!()")


def normalise(word: str) -> str:
    word = word.lower().translate(_PLAIN).replace("``", '"').replace("''", '"').replace("--", "—")
    return simplify(without_spaces(word)) if HAN.search(word) else word


class TokenCodes(NamedTuple):
    """The codes of a token and of its pieces."""

    punctuation: bool
    word: int
    shape: int  # "Xx9" for "Apollo11"; the length of a Chinese word
    first3: int
    last1: int
    last2: int
    last3: int
    last4: int


@lru_cache(2**17)
def token_codes(token: str) -> TokenCodes:
    plain = normalise(token)
    shape = re.sub(r"(.)\1+", r"\1", re.sub("[a-z]", "x", re.sub("[A-Z]", "X", token[:8])))
    shape = str(min(len(plain), 4)) if HAN.search(token) else re.sub(r"\d+", "9", shape)
    pieces = plain, shape, plain[:3], plain[-1:], plain[-2:], plain[-3:], plain[-4:]
    return TokenCodes(is_punctuation(token), *map(code, pieces))


def among(column: Array, names: str) -> Array:
    """Whether each code is that of one of the names."""
    return np.isin(column, [code(name) for name in names.split()])


def count(totals: Columns, place: str, start: Array, stop: Array, most: int = 0) -> Columns:
    """From running totals, how much of each kind lies in each range: "verbs in Arg1" and so on."""
    counts = {f"{kind} {place}": total[stop] - total[start] for kind, total in totals.items()}
    return {name: np.minimum(n, most) for name, n in counts.items()} if most else counts


class Words:
    """The columns. ``start`` and ``stop`` bound each word's sentence."""

    def __init__(
        self, documents: Sequence[Document], tags: bool = False, dependencies: bool = False
    ) -> None:
        """The documents' own tags and dependencies are read only if asked for."""
        self.documents = documents
        types: dict[str, int] = {}  # each distinct token is spelt once
        tokens = [types.setdefault(word, len(types)) for d in documents for word in d.words]
        spelling = np.array(list(map(token_codes, types)), [(n, "i8") for n in TokenCodes._fields])[
            tokens
        ]
        self.offsets = np.cumsum([0, *(len(document.tokens) for document in documents)])
        self.token = kept = np.flatnonzero(spelling["punctuation"] == 0)
        self.size, self.index = len(kept), np.arange(len(kept))
        self.word = spelling["word"][kept]
        self.spelling = {name: spelling[name][kept] for name in TokenCodes._fields}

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
        self.opens = self.index == self.start  # whether each word is its sentence's first

        # The two nearest marks on each side, within the sentence, as one code.
        marks = np.pad(np.where(spelling["punctuation"], spelling["word"], 0), 2)
        sentence = np.pad(sentence, 2, constant_values=-1)
        near = {
            d: np.where(sentence[kept + 2 + d] == self.sentence, marks[kept + 2 + d], 0)
            for d in (-2, -1, 1, 2)
        }
        self.before = near[-1] + np.where(near[-1] > 0, 3 * near[-2], 0)
        self.after = near[1] + np.where(near[1] > 0, 3 * near[2], 0)

        self.tag = self.label = np.zeros_like(self.word)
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
        return np.where(inside, column.take(there, mode="clip"), 0)

    def window(self, at: Array, reach: int, **columns: Array) -> Columns:
        """Each column's values around ``at``, named "tag[-1]", "tag[0]", "tag[1]" and so on."""
        found, start, stop = {}, self.start[at], self.stop[at]
        for offset in range(-reach, reach + 1):
            there = at + offset
            inside = (start <= there) & (there < stop)
            for name, column in columns.items():
                found[f"{name}[{offset}]"] = np.where(inside, column.take(there, mode="clip"), 0)
        return found

    def facts(self, name: str, at: Array) -> Columns:
        """Some words, with their tags and their dependency labels."""
        return {
            name: self.word[at],
            f"{name}'s tag": self.tag[at],
            f"{name}'s label": self.label[at],
        }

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
                    np.where(
                        inside[:, None], self.vectors.take(at, axis=0, mode="clip").astype("f4"), 0
                    )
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
        return among(self.tag, "VB VBD VBG VBN VBP VBZ MD v vd vi vg a z")  # Penn's, then jieba's

    @cached_property
    def is_finite(self) -> Array:
        return among(self.tag, "VBD VBP VBZ MD ul")

    @cached_property
    def is_subject(self) -> Array:
        if self.label.any():
            return among(self.label, "nsubj nsubj:pass nsubjpass expl")
        return among(self.tag, "PRP r")

    @cached_property
    def totals(self) -> Columns:
        """Running totals, for ``count``."""
        return {
            "verbs": running_total(self.is_verb),
            "finite verbs": running_total(self.is_finite),
            "subjects": running_total(self.is_subject),
            "marks": running_total(self.before > 0),
        }

    @cached_property
    def last_verb(self) -> Array:
        """The last verb before each word; else the sentence's first word."""
        return np.maximum(last_before(self.is_verb), self.start)

    @cached_property
    def next_verb(self) -> Array:
        """The first verb from each word on; else the sentence's last word."""
        return np.minimum(first_from(self.is_verb), self.stop - 1)

    @cached_property
    def clause(self) -> tuple[Array, Array]:
        """Where each word's clause starts and stops: at the nearest punctuation or sentence edge."""
        pause = np.append((self.before > 0) | self.opens, True)
        return last_before(pause)[1:], first_from(pause)[1:]

    @cached_property
    def linker(self) -> Array:
        """The last conjunction, preposition or wh-word before each word; else the sentence's start."""
        return np.maximum(last_before(among(self.tag, "CC IN TO WDT WP WRB c p")), self.start)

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
    def _rank(self) -> Array:
        """Orders words by depth, then by place. The remainder by ``size`` gives the word back."""
        return self.depth * self.size + self.index

    @cached_property
    def phrases(self) -> tuple[Array, Array]:
        """The head of the largest subtree that starts at each word, and of that which ends there."""
        low, high = self.subtree
        opening, closing = self._rank.copy(), self._rank.copy()
        np.minimum.at(opening, low, self._rank)
        np.minimum.at(closing, high - 1, self._rank)
        return opening % self.size, closing % self.size

    def head_of(self, start: Array, stop: Array) -> Array:
        """The first of the highest words of each span, which must not be empty."""
        # reduceat works from each cut to the next, so every other answer is for a span.
        cuts = np.column_stack([start, stop]).ravel()
        return np.minimum.reduceat(np.append(self._rank, 0), cuts)[::2] % self.size
