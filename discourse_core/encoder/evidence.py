"""The network's three chances for a relation, from which the chance that it is right is calibrated."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import logit

from discourse_core.improved.stages.calibration import Calibration
from discourse_core.learning.arrays import Columns

INPUTS = ["anchor", "pair", "sense"]


class Evidence(NamedTuple):
    explicit: bool
    anchor: float  # the chance that a relation hangs from this word
    pair: float  # that these are its arguments, if one does
    sense: float  # that this is its sense, if they are


def as_columns(evidence: Sequence[Evidence]) -> Columns:
    """The log of each chance, and the log odds of their product."""
    chances = np.array([each[1:] for each in evidence]).reshape(-1, len(INPUTS))
    columns = dict(zip(INPUTS, np.log(np.maximum(chances, 1e-4)).T, strict=True))
    return columns | {"every stage": logit(np.minimum(chances.prod(axis=1), 1))}


def probabilities(calibration: Calibration, evidence: Sequence[Evidence]) -> list[float]:
    columns, explicit = as_columns(evidence), [each.explicit for each in evidence]
    if_explicit, if_not = (calibration.probabilities(columns, kind) for kind in (True, False))
    return np.where(explicit, if_explicit, if_not).tolist()
