"""Turn the network's three chances into the probability that a whole relation is right."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from discourse_core.improved.stages.calibration import FEWEST


class Evidence(NamedTuple):
    explicit: bool
    anchor: float  # the chance that a relation hangs from this word
    pair: float  # that these are its arguments, if one does
    sense: float  # that this is its sense, if they are

    def inputs(self) -> list[float]:
        """The log of each chance, and again for explicit relations, which need a curve of their own."""
        logs = np.log(np.maximum([self.anchor, self.pair, self.sense], 1e-4)).tolist()
        return [*logs, *(self.explicit * value for value in (*logs, 1.0))]


@dataclass
class Curve:
    """A logistic curve. With no weights, the probability is the product of the three chances."""

    weights: list[float] = field(default_factory=list)
    bias: float = 0.0
    threshold: float = 0.2  # under which a relation lowers the expected F1

    def probability(self, evidence: Evidence) -> float:
        if not self.weights:
            return evidence.anchor * evidence.pair * evidence.sense
        return float(expit(np.dot(self.weights, evidence.inputs()) + self.bias))

    def refit(self, evidence: Sequence[Evidence], right: Sequence[bool], gold: int) -> Curve:
        """Learn from guesses on documents that the network did not train on, if there are enough."""
        from sklearn.linear_model import LogisticRegression

        if min(sum(right), len(right) - sum(right)) < FEWEST:
            return self
        inputs = [each.inputs() for each in evidence]
        model = LogisticRegression(max_iter=1000).fit(inputs, right)
        # A prediction raises F1 when its chance of being right exceeds half of F1.
        ranked = np.sort(model.predict_proba(inputs)[:, 1])[::-1]
        expected = 2 * np.cumsum(ranked) / (gold + 1 + np.arange(len(ranked)))
        return Curve(model.coef_[0].tolist(), float(model.intercept_[0]), float(expected.max() / 2))
