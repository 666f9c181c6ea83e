"""Watch a network learn, on documents that it trains on and on others."""

import math
from collections.abc import Callable, Mapping
from random import Random
from typing import Any

from discourse_core.corpora.corpus import Part
from discourse_core.evaluation.intervals import Bootstrap, Estimate
from discourse_core.evaluation.reports import ParserReport

LEAST_CHANCE = 1e-6  # for a sense that was never seen in training


def draw_documents(part: Part, most: int, seed: int = 0) -> Part:
    """A seeded draw of the documents that have relations."""
    names = [document.id for document, gold in zip(*part, strict=True) if gold]
    chosen = set(Random(seed).sample(names, min(most, len(names))))
    return part.where(lambda document: document.id in chosen)


def sense_loss(part: Part, chances: list[list[dict[str, float]]]) -> Estimate:
    """The mean of minus the log of the probability that was given to a gold sense."""
    tables = [table for found in chances for table in found]
    losses = [
        -math.log(max(sum(table.get(sense, 0) for sense in relation.senses), LEAST_CHANCE))
        for (_, relation), table in zip(part.flat(), tables, strict=True)
    ]
    owners = [document.id for document, _ in part.flat()]
    return Bootstrap(owners).share(owners, losses)


def trained_weights(parser: Any) -> int:
    """How many numbers training set in a network: those of its heads, and of any adapters."""
    from safetensors.torch import load  # part of the encoder extra

    return sum(weights.numel() for weights in load(parser.weights).values())


class Curves:
    """A ``watch`` for ``fine_tune``. It scores after epochs 1, 2, 4, 8 and so on, and the last."""

    def __init__(
        self, parts: Mapping[str, Part], score: Callable[..., ParserReport], epochs: int
    ) -> None:
        self.parts, self.score = parts, score
        self.epochs = {2**power for power in range(epochs.bit_length())} | {epochs}
        self.f1: dict[str, dict[int, Estimate]] = {name: {} for name in parts}
        self.loss: dict[str, dict[int, Estimate]] = {name: {} for name in parts}

    def __call__(self, epoch: int, _: float, parser: Any) -> None:
        for name, part in self.parts.items() if epoch in self.epochs else ():
            read = parser.read(part.documents)
            self.f1[name][epoch] = self.score(part, parser.predict(read)).f1()
            chances = parser.sense_probabilities(read, part.relations)
            self.loss[name][epoch] = sense_loss(part, chances)
