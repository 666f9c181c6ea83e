"""From a text to the network's best guess for each anchor, whichever runtime computes its steps."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from discourse_core.encoder.pieces import Spelling
from discourse_core.encoder.targets import AFTER, BEFORE, EXPLICIT, Target
from discourse_core.encoder.vocabulary import Vocabulary
from discourse_core.learning.arrays import Array
from discourse_core.learning.pretrained import cover

WIDTH, MARGIN = 384, 24  # pieces that the encoder reads at once, and of context at each end
FAINT = 0.05  # an anchor that is less likely than this is not followed up
CHUNK = 32  # anchors at a time, so that time and memory are linear in the text


class Runtime(Protocol):
    """Runs the steps of ``steps.py`` by name: in PyTorch, or as graphs in onnxruntime."""

    vocabulary: Vocabulary

    def run(self, step: str, *arrays: Array) -> list[Array]: ...


class States(NamedTuple):
    """One text, as the network has read it. The first four are as in ``heads.Tokens``."""

    states: Array
    meanings: Array
    passed: Array
    text: Array
    anchor_chances: Array  # tokens × 2 kinds


class Anchor(NamedTuple):
    word: int
    kind: int
    chance: float


class Guess(NamedTuple):
    pair: list[int]
    connective: list[int]
    explicit: bool
    anchor_chance: float
    pair_chance: float
    sense_chances: list[float]


def read_text(runtime: Runtime, spelling: Spelling) -> States:
    """A text of any length. Each window goes alone, so no other text can change its rounding."""
    vocabulary, windows = runtime.vocabulary, []
    width = min(WIDTH, vocabulary.width)
    for start, first, last, stop in cover(len(spelling.pieces), width, MARGIN):
        [window] = runtime.run("read_pieces", *spelling.framed(vocabulary, start, stop))
        windows.append(window[first - start : last - start])
    pieces = np.concatenate(windows)
    states, meanings, chances = runtime.run(
        "read_tokens", pieces[spelling.first], pieces[spelling.last], spelling.marks
    )
    chances[~spelling.is_word] = 0
    text = np.where(spelling.is_word, 0, -1)
    return States(states, meanings, spelling.marks.cumsum(0), text, chances)


def find_anchors(read: States) -> list[Anchor]:
    """The words that a relation may hang from, in text order."""
    places = np.argwhere(read.anchor_chances > FAINT).tolist()
    return [Anchor(word, kind, float(read.anchor_chances[word, kind])) for word, kind in places]


def decode(runtime: Runtime, read: States, anchors: Sequence[Anchor]) -> Iterator[Guess]:
    for at in range(0, len(anchors), CHUNK):
        yield from _decode_chunk(runtime, read, anchors[at : at + CHUNK])


def _decode_chunk(runtime: Runtime, read: States, anchors: Sequence[Anchor]) -> Iterator[Guess]:
    start, stop = max(anchors[0].word - BEFORE, 0), anchors[-1].word + AFTER + 1
    near = States(*(column[start:stop] for column in read))
    words = np.array([anchor.word - start for anchor in anchors])
    kinds = np.array([anchor.kind for anchor in anchors])
    pairs, pair_chances, valid, in_connective = runtime.run(
        "find_pairs", near.states, near.passed, near.text, words, kinds
    )
    [senses] = runtime.run("name_senses", near.states, near.meanings, words, kinds, pairs)

    for at in np.flatnonzero(valid).tolist():
        anchor = anchors[at]
        explicit = anchor.kind == EXPLICIT
        tagged = (np.flatnonzero(in_connective[at]) + anchor.word - BEFORE).tolist()
        connective = sorted({*tagged, anchor.word}) if explicit else tagged
        chances = anchor.chance, float(pair_chances[at]), senses[at].tolist()
        yield Guess((pairs[at] + start).tolist(), connective, explicit, *chances)


def sense_chances(runtime: Runtime, read: States, given: Target) -> list[float]:
    """The chance of each sense of a relation whose arguments are known."""
    start, stop = min(given.anchor, *given.pair), max(given.anchor, *given.pair) + 1
    [chances] = runtime.run(
        "name_senses",
        read.states[start:stop],
        read.meanings[start:stop],
        np.array([given.anchor - start]),
        np.array([given.kind]),
        np.array([given.pair]) - start,
    )
    return chances[0].tolist()
