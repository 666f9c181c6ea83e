"""Gold relations as what the network should say, and the crops that it is trained on."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from discourse_core.corpora.corpus import Part
from discourse_core.document import Document, Relation
from discourse_core.encoder.pieces import Spelling, spell
from discourse_core.encoder.vocabulary import Vocabulary

EXPLICIT, NON_EXPLICIT = 0, 1  # the kinds of anchor
BEFORE, AFTER = 128, 96  # how many tokens a pointer reaches on each side of its anchor


class Target(NamedTuple):
    """A relation by token numbers."""

    anchor: int
    kind: int
    pair: tuple[int, int, int, int]
    connective: tuple[int, ...]
    senses: tuple[str, ...]

    def fits(self, tokens: range) -> bool:
        """Whether the pointers can reach all of it, in a crop with these tokens."""
        reach = range(self.anchor - BEFORE, self.anchor + AFTER + 1)
        return all(at in tokens and at in reach for at in (*self.pair, *self.connective))


class Example(NamedTuple):
    document: Document
    spelling: Spelling
    targets: list[Target]


class Crop(NamedTuple):
    example: Example
    tokens: range

    @property
    def spelling(self) -> Spelling:
        return self.example.spelling.crop(self.tokens.start, self.tokens.stop)


def make_target(document: Document, relation: Relation) -> Target | None:
    """An explicit relation hangs from its connective, and any other from its later argument.

    There is no target if an argument has no word.
    """
    arg1, arg2 = document.word_indices(relation.arg1), document.word_indices(relation.arg2)
    if not (arg1 and arg2):
        return None
    marked = relation.explicit or relation.type == "AltLex"
    connective = document.word_indices(relation.connective) if marked else ()
    if relation.explicit and connective:
        anchor, kind = connective[0], EXPLICIT
    else:
        anchor, kind = max(arg1[0], arg2[0]), NON_EXPLICIT
    return Target(anchor, kind, (arg1[0], arg1[-1], arg2[0], arg2[-1]), connective, relation.senses)


def make_examples(part: Part, vocabulary: Vocabulary) -> list[Example]:
    return [
        Example(d, spell(d, vocabulary), [t for r in gold if (t := make_target(d, r))])
        for d, gold in zip(*part, strict=True)
        if d.tokens
    ]


def cut(example: Example, width: int, random: np.random.Generator) -> Iterator[Crop]:
    """Cut a document between sentences into crops of up to ``width`` pieces.

    The first crop's length is random, so each epoch sees other windows, and some short texts.
    """
    spelling, start, room = example.spelling, 0, int(random.integers(1, width + 1))
    ends = np.array([sentence.stop for sentence in example.document.sentences])
    while start < len(spelling.first):
        stop = max(int(np.searchsorted(spelling.last, spelling.first[start] + room)), start + 1)
        if (whole := ends[(start < ends) & (ends <= stop)]).size:
            stop = int(whole[-1])
        yield Crop(example, range(start, stop))
        start, room = stop, width


def make_batches(
    crops: Sequence[Crop], pieces: int, random: np.random.Generator
) -> list[list[Crop]]:
    """Crops of a length go together, so that little of a batch is padding."""
    crops = sorted(crops, key=lambda crop: len(crop.tokens) * random.uniform(0.9, 1.1))
    batches: list[list[Crop]] = []
    size = pieces
    for crop in crops:
        own = len(crop.spelling.pieces)
        if size + own > pieces:
            batches.append([])
            size = 0
        batches[-1].append(crop)
        size += own
    return [batches[at] for at in random.permutation(len(batches))]
