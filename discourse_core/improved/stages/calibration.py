"""Turn the stages' evidence into the probability that a whole relation is right."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from discourse_core.improved.stages.boundaries import find_boundaries
from discourse_core.improved.stages.candidates import signatures
from discourse_core.improved.stages.gold import Placed
from discourse_core.improved.stages.pipeline import Proposals, Stages
from discourse_core.improved.stages.words import Words
from discourse_core.learning.arrays import Array

FEWEST = 20  # right answers, and wrong ones, to fit a curve to


@dataclass
class Calibration:
    """For explicit and for non-explicit relations, the weights of a logistic curve, or none."""

    explicit: Array | None = None
    non_explicit: Array | None = None
    threshold: float = 0.2  # under which a relation lowers the expected F1

    def probabilities(self, proposals: Proposals, explicit: bool) -> Array:
        weights = self.explicit if explicit else self.non_explicit
        if weights is None:
            return proposals.product()
        return expit(_inputs(proposals) @ weights[:-1] + weights[-1])

    @classmethod
    def fit(cls, stages: Stages, words: Words, gold: Sequence[Placed]) -> Calibration:
        """Learn from documents that the stages did not train on."""
        from sklearn.linear_model import LogisticRegression

        edges = find_boundaries(words, stages.boundaries)
        found = stages.connectives.find(words, edges)
        both = (
            stages.propose_explicit(words, edges, found),
            stages.propose_non_explicit(words, edges, found),
        )
        right = [_are_right(words, proposals, stages.senses.senses, gold) for proposals in both]
        curves: list[Array | None] = [None, None]
        for at, (proposals, hits) in enumerate(zip(both, right, strict=True)):
            if min(hits.sum(), (~hits).sum()) >= FEWEST:
                curve = LogisticRegression(max_iter=1000).fit(_inputs(proposals), hits)
                curves[at] = np.r_[curve.coef_[0], curve.intercept_]
        calibration = cls(curves[0], curves[1])
        # A prediction raises F1 when its chance of being right exceeds half of F1.
        ranked = np.r_[0, np.sort(calibration.probabilities(both[1], False))[::-1]]
        expected = (
            2
            * (right[0].sum() + np.cumsum(ranked))
            / (len(right[0]) + len(gold) + np.arange(len(ranked)))
        )
        calibration.threshold = float(expected.max() / 2)
        return calibration


def _inputs(proposals: Proposals) -> Array:
    return np.column_stack([logit(proposals.product()), proposals.evidence])


def _are_right(
    words: Words, proposals: Proposals, names: list[str], gold: Sequence[Placed]
) -> Array:
    marks, first, second = signatures(words, proposals.pairs)
    truth: dict[object, set[str]] = defaultdict(set)
    for item in gold:
        truth[marks[item.arg1].sum(), marks[item.arg2].sum()].update(item.relation.senses)
    rows = zip(first, second, proposals.senses, strict=True)
    return np.array([names[sense] in truth[one, two] for one, two, sense in rows], dtype=bool)
