"""A document as the network reads it: word pieces, punctuation and paragraphs."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from discourse_core.document import Document
from discourse_core.encoder.vocabulary import Vocabulary
from discourse_core.learning.arrays import Array
from discourse_core.text import HAN, simplify

LONGEST_WORD = 24  # characters; the rest of a longer one, such as an address, is not read
_PLAIN = str.maketrans("“”‘’", "\"\"''")  # Chinese BERT has no curly quotes
_STOPS, _COMMAS = frozenset(".!?。．！？"), frozenset(",;:，、；：—–")


class Spelling(NamedTuple):
    """A text spelt in an encoder's word pieces."""

    pieces: Array  # the encoder's number for each word piece
    opens: Array  # and whether it opens a paragraph
    first: Array  # for each token: its first piece
    last: Array  # and its last
    is_word: Array  # false for punctuation, at which no argument starts or ends
    marks: Array  # tokens × 3: whether it is a full stop, is a comma, and opens a paragraph

    def crop(self, start: int, stop: int) -> Spelling:
        """The tokens from ``start`` to ``stop``, as if there were no others."""
        shift, kept = self.first[start], slice(start, stop)
        own = slice(shift, self.last[stop - 1] + 1)
        first, last = self.first[kept] - shift, self.last[kept] - shift
        return Spelling(
            self.pieces[own], self.opens[own], first, last, self.is_word[kept], self.marks[kept]
        )

    def framed(
        self, vocabulary: Vocabulary, start: int = 0, stop: int | None = None
    ) -> tuple[Array, Array]:
        """Some pieces, between the encoder's opening and closing ones, and which open a paragraph."""
        pieces = np.concatenate(
            [[vocabulary.opening], self.pieces[start:stop], [vocabulary.closing]]
        )
        return pieces, np.concatenate([[False], self.opens[start:stop], [False]])


def spell(document: Document, vocabulary: Vocabulary) -> Spelling:
    """Only the tokens are read, so that line ends and markup make no difference."""
    text, starts, ends = _plain_text(document)
    found = vocabulary.tokenizer.encode(text, add_special_tokens=False)
    pieces = np.array(found.ids or [vocabulary.unknown])
    piece_starts, piece_ends = np.array(found.offsets or [(0, 0)]).T
    # A token that the tokenizer drops, such as a control character, borrows its neighbour's piece.
    first = np.minimum(np.searchsorted(piece_ends, starts, "right"), len(pieces) - 1)
    last = np.maximum(np.searchsorted(piece_starts, ends) - 1, first)

    is_word = np.array([at not in document.punctuation for at in range(len(starts))])
    stops, commas = ([word[0] in kind for word in document.words] for kind in (_STOPS, _COMMAS))
    paragraphs = np.array(document.paragraphs)[list(document.sentence_of)]
    opens = np.diff(paragraphs, prepend=-1) != 0
    marks = np.column_stack([stops & ~is_word, commas & ~is_word, opens])
    piece_opens = np.zeros(len(pieces), bool)
    piece_opens[first[opens]] = True
    return Spelling(pieces, piece_opens, first, last, is_word, marks)


def _plain_text(document: Document) -> tuple[str, Array, Array]:
    """The tokens with a space wherever the text has a gap, and where each starts and ends."""
    words = [word[:LONGEST_WORD] for word in document.words]
    pairs = zip(document.space_before, words, strict=True)
    spaced = [f" {word}" if space else word for space, word in pairs]
    ends = np.cumsum([len(word) for word in spaced])
    text = "".join(spaced).translate(_PLAIN)
    return simplify(text) if HAN.search(text) else text, ends - [len(w) for w in words], ends
