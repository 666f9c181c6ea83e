"""Turn a parser's evidence into the probability that a whole relation is right."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from discourse_core.improved.stages.gold import Placed, matches
from discourse_core.improved.stages.pipeline import Proposals, Stages
from discourse_core.improved.stages.words import Words
from discourse_core.learning.arrays import Array, Columns
from discourse_core.learning.features import pick

FEWEST = 20  # right answers, and wrong ones, to fit a curve to


class Guesses(NamedTuple):
    """Some guesses: the evidence for each, and whether it was right."""

    evidence: Columns
    right: Array


@dataclass
class Calibration:
    """For explicit and for non-explicit relations, the weights of a logistic curve, or none."""

    inputs: list[str] = field(default_factory=list)  # the evidence that the weights are for
    explicit: Array | None = None  # the last weight is the bias
    non_explicit: Array | None = None
    threshold: float = 0.2  # under which a relation lowers the expected F1

    def probabilities(self, evidence: Columns, explicit: bool) -> Array:
        weights = self.explicit if explicit else self.non_explicit
        if weights is None:  # take the stages' errors to be independent
            return expit(evidence["every stage"])
        return expit(np.matmul(weights[:-1], pick(evidence, self.inputs)) + weights[-1])

    @classmethod
    def learn(cls, inputs: list[str], explicit: Guesses, others: Guesses, gold: int) -> Calibration:
        """Learn from a parser's guesses on unseen documents, which hold ``gold`` relations."""
        calibration = cls(inputs, _curve(explicit, inputs), _curve(others, inputs))
        # A prediction raises F1 when its chance of being right exceeds half of F1.
        ranked = np.r_[0, np.sort(calibration.probabilities(others.evidence, explicit=False))[::-1]]
        correct = explicit.right.sum() + np.cumsum(ranked)
        predicted = len(explicit.right) + np.arange(len(ranked))
        calibration.threshold = float((correct / np.maximum(predicted + gold, 1)).max())
        return calibration

    @classmethod
    def fit(cls, stages: Stages, words: Words, gold: Sequence[Placed]) -> Calibration:
        """The same for the improved parser, on documents that its stages did not train on."""
        analysis = stages.read(words)
        explicit, others = (
            Guesses(proposals.evidence, _are_right(words, proposals, gold))
            for proposals in (stages.propose(analysis, explicit) for explicit in (True, False))
        )
        each_stage = stages.configuration.calibrates_each_stage
        inputs = list(explicit.evidence) if each_stage else ["every stage"]
        return cls.learn(inputs, explicit, others, len(gold))


def _curve(guesses: Guesses, inputs: list[str]) -> Array | None:
    from sklearn.linear_model import LogisticRegression

    if min(guesses.right.sum(), (~guesses.right).sum()) < FEWEST:
        return None
    evidence = np.column_stack(pick(guesses.evidence, inputs))
    curve = LogisticRegression(max_iter=1000).fit(evidence, guesses.right)
    return np.append(curve.coef_, curve.intercept_)


def _are_right(words: Words, proposals: Proposals, gold: Sequence[Placed]) -> Array:
    right = np.zeros(len(proposals.found), bool)
    for row, relations in matches(words, proposals.found, gold).items():
        right[row] = any(proposals.senses[row] in relation.senses for relation in relations)
    return right
