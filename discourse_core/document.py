"""The document model. Character offsets are canonical; tokens are a view of them."""

from __future__ import annotations

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from operator import attrgetter
from typing import NamedTuple

from discourse_core.tree import Node, read_tree

CLASSES = ("temporal", "contingency", "comparison", "expansion")
EXPLICIT = "Explicit"


class Span(NamedTuple):
    """A half-open stretch of characters."""

    start: int
    end: int


# An argument or a connective may have gaps, as in "if … then" or 因为…所以.
Spans = tuple[Span, ...]


class Omission(NamedTuple):
    """Characters that are part of no sentence, such as a footnote mark."""

    span: Span
    kind: str  # in the plural, to be counted. It is empty for markup that has no words.


def spaces_before(tokens: Sequence[Span]) -> list[bool]:
    """Whether anything lies between each token and the one before it."""
    return [at > 0 and tokens[at - 1].end < token.start for at, token in enumerate(tokens)]


@lru_cache(maxsize=2**16)
def is_punctuation(word: str) -> bool:
    """Whether every character is a backtick or in Unicode category P.

    >>> [is_punctuation(word) for word in ("，", "``", "...", "$", "e.g.")]
    [True, True, True, False, False]
    """
    return all(c == "`" or unicodedata.category(c).startswith("P") for c in word)


def without_spaces(text: str) -> str:
    """The text with no white space, so that it is the same however it was segmented or wrapped.

    >>> without_spaces("因为 下雨\\n")
    '因为下雨'
    """
    return "".join(text.split())


def single_spaced(text: str) -> str:
    """The text on one line, with one space between words.

    >>> single_spaced(" It\\n  rained. ")
    'It rained.'
    """
    return " ".join(text.split())


@dataclass(frozen=True, eq=False)
class Document:
    """A text with its tokens and whatever syntax came with it. It never holds gold relations."""

    id: str
    text: str
    tokens: Spans
    sentences: tuple[range, ...]  # of token indices
    paragraphs: tuple[int, ...]  # the paragraph number of each sentence
    tags: tuple[str, ...] = ()  # the part of speech of each token
    heads: tuple[int, ...] = ()  # the index of each token's head, or -1 for a root
    dependencies: tuple[str, ...] = ()  # the label of each token's link to its head
    brackets: tuple[str, ...] = ()  # each sentence's tree, in Penn Treebank notation
    genre: str = ""
    respelt: tuple[tuple[Span, str], ...] = ()  # tokens not read as written, such as "be- cause"
    respaced: frozenset[Span] = frozenset()  # tokens before which a space is missing, or is stray
    omissions: tuple[Omission, ...] = ()  # in text order

    @cached_property
    def words(self) -> tuple[str, ...]:
        words = [self.text[start:end] for start, end in self.tokens]
        return tuple(map(dict(self.respelt).get, self.tokens, words) if self.respelt else words)

    @cached_property
    def space_before(self) -> tuple[bool, ...]:
        """Whether each token is read with a space before it."""
        written = zip(self.tokens, spaces_before(self.tokens), strict=True)
        return tuple(space != (token in self.respaced) for token, space in written)

    @cached_property
    def trees(self) -> tuple[Node, ...]:
        return tuple(
            read_tree(brackets, self.sentences[at], f"{self.id} sentence {at + 1}")
            for at, brackets in enumerate(self.brackets)
        )

    @cached_property
    def punctuation(self) -> frozenset[int]:
        """The indices of the punctuation tokens."""
        return frozenset(i for i, word in enumerate(self.words) if is_punctuation(word))

    @cached_property
    def sentence_of(self) -> tuple[int, ...]:
        """The sentence number of each token."""
        return tuple(number for number, sentence in enumerate(self.sentences) for _ in sentence)

    def indices(self, spans: Iterable[Span]) -> tuple[int, ...]:
        """The tokens that the spans touch."""
        return touched(self.tokens, spans)

    def word_indices(self, spans: Iterable[Span]) -> tuple[int, ...]:
        """Those of them that are not punctuation."""
        return tuple(at for at in self.indices(spans) if at not in self.punctuation)

    def spans(self, indices: Iterable[int]) -> Spans:
        """The spans that cover the tokens, one for each unbroken run."""
        runs = unbroken(sorted(indices))
        return tuple(Span(self.tokens[run[0]].start, self.tokens[run[-1]].end) for run in runs)

    def quote(self, spans: Iterable[Span]) -> str:
        """The text of the spans, with an ellipsis for each gap."""
        return quote(self.text, spans)

    def trim(self, indices: Sequence[int]) -> Sequence[int]:
        """The tokens without the punctuation at either edge."""
        kept = [at for at, index in enumerate(indices) if index not in self.punctuation]
        return indices[kept[0] : kept[-1] + 1] if kept else indices


def quote(text: str, spans: Iterable[Span]) -> str:
    return " … ".join(text[start:end] for start, end in spans)


def unbroken(indices: Iterable[int]) -> list[range]:
    """The runs of consecutive numbers.

    >>> unbroken([0, 1, 2, 5])
    [range(0, 3), range(5, 6)]
    """
    runs: list[list[int]] = []  # each one's start and stop
    for index in indices:
        if runs and runs[-1][1] == index:
            runs[-1][1] += 1
        else:
            runs.append([index, index + 1])
    return [range(start, stop) for start, stop in runs]


def touched(tokens: Spans, spans: Iterable[Span]) -> tuple[int, ...]:
    """The indices of the tokens that overlap any of the spans.

    >>> touched((Span(0, 2), Span(3, 7), Span(8, 9)), [Span(1, 4)])
    (0, 1)
    """
    found: set[int] = set()
    for start, end in spans:
        first = bisect_right(tokens, start, key=attrgetter("end"))
        found.update(range(first, bisect_left(tokens, end, key=attrgetter("start"))))
    return tuple(sorted(found))


@dataclass(frozen=True, repr=False)
class Relation:
    """Two arguments and how they relate. Gold may accept several senses; a system gives one."""

    type: str  # Explicit, Implicit, AltLex or EntRel
    senses: tuple[str, ...]
    arg1: Spans
    arg2: Spans
    connective: Spans = ()
    line: int = 0  # in the annotation file, for gold
    probability: float | None = None  # for a prediction: that the arguments and sense are right

    def __repr__(self) -> str:
        """With its words if it knows its text, and else with its offsets."""
        shown = [self.type, *self.senses]
        for name in "arg1", "connective", "arg2":
            if not (spans := getattr(self, name)):
                continue
            if "_text" in vars(self):
                shown.append(f"{name}={single_spaced(quote(vars(self)['_text'], spans))!r}")
            else:
                shown.append(f"{name}={';'.join(f'{start}..{end}' for start, end in spans)}")
        if self.probability is not None:
            shown.append(f"probability={self.probability}")
        return f"Relation({', '.join(shown)})"

    def in_text(self, text: str) -> Relation:
        """An equal relation, which shows its words.

        The text is no field, so a copy with other spans cannot quote the wrong one.

        >>> relation = Relation("Implicit", ("Cause",), (Span(0, 7),), (Span(9, 18),))
        >>> relation
        Relation(Implicit, Cause, arg1=0..7, arg2=9..18)
        >>> relation.in_text("We left. It rained.")
        Relation(Implicit, Cause, arg1='We left', arg2='It rained')
        """
        known = replace(self)
        vars(known)["_text"] = text
        return known

    @property
    def sense(self) -> str:
        return self.senses[0]

    @property
    def explicit(self) -> bool:
        return self.type == EXPLICIT

    @property
    def spans(self) -> Spans:
        """The spans of both arguments and the connective."""
        return (*self.arg1, *self.arg2, *self.connective)

    def with_spans(self, change: Callable[[Spans], Iterable[Span]]) -> Relation:
        """The relation with each argument and the connective changed in the same way."""
        arg1, arg2, connective = (tuple(change(s)) for s in (self.arg1, self.arg2, self.connective))
        return replace(self, arg1=arg1, arg2=arg2, connective=connective)


@dataclass(frozen=True)
class UnitPair:
    """Two discourse units in text order: all that a relation labeller may see."""

    first: str
    second: str


def coarse(label: str) -> str:
    """The top level of a label.

    >>> coarse("contingency.cause.reason-first")
    'contingency'
    """
    return label.partition(".")[0]
