"""Turn the stages' evidence into the probability that a whole relation is right."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.special import expit

from discourse_core.improved.stages.gold import Placed, matches
from discourse_core.improved.stages.pipeline import Proposals, Stages
from discourse_core.improved.stages.words import Words
from discourse_core.learning.arrays import Array
from discourse_core.learning.features import pick

FEWEST = 20  # right answers, and wrong ones, to fit a curve to


@dataclass
class Calibration:
    """For explicit and for non-explicit relations, the weights of a logistic curve, or none."""

    inputs: list[str] = field(default_factory=list)  # the evidence that the weights are for
    explicit: Array | None = None  # the last weight is the bias
    non_explicit: Array | None = None
    threshold: float = 0.2  # under which a relation lowers the expected F1

    def probabilities(self, proposals: Proposals, explicit: bool) -> Array:
        weights = self.explicit if explicit else self.non_explicit
        if weights is None:  # take the stages' errors to be independent
            return expit(proposals.evidence["every stage"])
        return expit(weights[:-1] @ pick(proposals.evidence, self.inputs) + weights[-1])

    @classmethod
    def fit(cls, stages: Stages, words: Words, gold: Sequence[Placed]) -> Calibration:
        """Learn from documents that the stages did not train on."""
        analysis = stages.read(words)
        explicit, others = (stages.propose(analysis, explicit) for explicit in (True, False))
        right = _are_right(words, explicit, gold)
        each_stage = stages.configuration.calibrates_each_stage
        inputs = list(explicit.evidence) if each_stage else ["every stage"]
        calibration = cls(inputs, _curve(explicit, inputs, right))
        calibration.non_explicit = _curve(others, inputs, _are_right(words, others, gold))
        # A prediction raises F1 when its chance of being right exceeds half of F1.
        ranked = np.r_[0, np.sort(calibration.probabilities(others, explicit=False))[::-1]]
        correct, predicted = right.sum() + np.cumsum(ranked), len(right) + np.arange(len(ranked))
        calibration.threshold = float((correct / (predicted + len(gold))).max())
        return calibration


def _curve(proposals: Proposals, inputs: list[str], right: Array) -> Array | None:
    from sklearn.linear_model import LogisticRegression

    if min(right.sum(), (~right).sum()) < FEWEST:
        return None
    evidence = np.column_stack(pick(proposals.evidence, inputs))
    curve = LogisticRegression(max_iter=1000).fit(evidence, right)
    return np.append(curve.coef_, curve.intercept_)


def _are_right(words: Words, proposals: Proposals, gold: Sequence[Placed]) -> Array:
    right = np.zeros(len(proposals.found), bool)
    for row, relations in matches(words, proposals.found, gold).items():
        right[row] = any(proposals.senses[row] in relation.senses for relation in relations)
    return right
