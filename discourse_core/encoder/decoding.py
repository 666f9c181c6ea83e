"""From the network's scores to its best guess for each anchor."""

from collections.abc import Iterator
from typing import NamedTuple

import torch

from discourse_core.encoder.heads import AFTER, BEFORE, EXPLICIT, NEVER, Tokens, best_pairs
from discourse_core.encoder.network import Network
from discourse_core.encoder.targets import Target

FAINT = 0.05  # an anchor that is less likely than this is not followed up
JUDGE_WEIGHT = 1.0  # beside the pointers' log probability
CHUNK = 32  # anchors at a time, so that time and memory are linear in the text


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


@torch.inference_mode()
def find_anchors(network: Network, tokens: Tokens) -> list[Anchor]:
    """The words that a relation may hang from, in text order."""
    chances = network.anchors(tokens.states).sigmoid() * (tokens.text >= 0)[:, None]
    likely = chances > FAINT
    found = zip(likely.nonzero().tolist(), chances[likely].tolist(), strict=True)
    return [Anchor(word, kind, chance) for (word, kind), chance in found]


def decode(network: Network, tokens: Tokens, anchors: list[Anchor]) -> Iterator[Guess]:
    for at in range(0, len(anchors), CHUNK):
        yield from _decode_chunk(network, tokens, anchors[at : at + CHUNK])


@torch.inference_mode()
def _decode_chunk(network: Network, tokens: Tokens, anchors: list[Anchor]) -> list[Guess]:
    """Point from each anchor, let the judge choose among the best pairs, and weigh the senses."""
    start, stop = max(anchors[0].word - BEFORE, 0), anchors[-1].word + AFTER + 1
    near = Tokens(*(column[start:stop] for column in tokens))
    words = network.tensor([anchor.word - start for anchor in anchors])
    kinds = network.tensor([anchor.kind for anchor in anchors])

    pointed = network.pointers(near, words, kinds)
    pairs, scores = best_pairs(pointed)
    judged = (scores + JUDGE_WEIGHT * network.judge(near, words, pairs)) / (1 + JUDGE_WEIGHT)
    shares, best = judged.softmax(-1).max(-1)
    pair = pairs[torch.arange(len(best)), best]
    pair_chance = shares * scores.exp().sum(-1)  # the pairs that were kept are not all there are
    senses = network.senses(near, words, kinds, pair).exp().tolist()

    guesses = []
    for at, anchor in enumerate(anchors):
        if scores[at, 0] > NEVER / 2:  # else no valid pair was found
            explicit = anchor.kind == EXPLICIT
            tagged = (pointed.places[at, pointed.connective[at] > 0] + start).tolist()
            connective = sorted({*tagged, anchor.word}) if explicit else tagged
            chances = anchor.chance, float(pair_chance[at]), senses[at]
            guesses.append(Guess((pair[at] + start).tolist(), connective, explicit, *chances))
    return guesses


@torch.inference_mode()
def sense_chances(network: Network, tokens: Tokens, given: Target) -> list[float]:
    """The chance of each sense of a relation whose arguments are known."""
    start, stop = min(given.anchor, *given.pair), max(given.anchor, *given.pair) + 1
    near = Tokens(*(column[start:stop] for column in tokens))
    word, kind = network.tensor([given.anchor - start]), network.tensor([given.kind])
    pair = network.tensor(given.pair)[None] - start
    return network.senses(near, word, kind, pair)[0].exp().tolist()
