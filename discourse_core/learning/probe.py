"""A ridge regression on an encoder's vectors, mixed with a sparse model's scores."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from discourse_core.learning.arrays import Array

CHUNK = 4096  # rows at a time, since all of them would take gigabytes


class Dense(NamedTuple):
    rows: Callable[[Array], Array]  # the vectors of the rows with these indices
    penalty: float  # for each dimension, once it has unit variance


def _chunks(dense: Dense, indices: Array) -> Iterator[tuple[Array, Array]]:
    for at in range(0, len(indices), CHUNK):
        yield indices[at : at + CHUNK], dense.rows(indices[at : at + CHUNK]).astype("f4")


@dataclass
class Probe:
    centre: Array
    weights: Array
    shares: Array  # of the training rows that have each output
    mix: Array  # for each output: the weight of the sparse score, that of the probe's, and a bias

    def alone(self, dense: Dense, size: int) -> Array:
        parts = [(rows - self.centre) @ self.weights for _, rows in _chunks(dense, np.arange(size))]
        return np.vstack([np.zeros((0, len(self.shares))), *parts]) + self.shares

    def mixed(self, sparse: Array, own: Array) -> Array:
        return self.mix[0] * sparse + self.mix[1] * own + self.mix[2]

    @classmethod
    def fit(
        cls, dense: Dense, targets: Array, importance: Array, folds: Array, sparse: Array
    ) -> tuple[Probe, Array]:
        """The probe, and the held-out mixed scores, given the sparse model's held-out ones."""
        from scipy.linalg import solve
        from sklearn.linear_model import LogisticRegression

        sample = dense.rows(np.arange(0, len(targets), 1 + len(targets) // CHUNK)).astype("f4")
        centre, variance = sample.mean(axis=0), sample.var(axis=0) + 1e-4
        shares = targets.mean(axis=0)
        wanted = (targets - shares).astype("f4")
        sums = {}
        for fold in np.unique(folds):
            gram = np.zeros((len(centre), len(centre)), "f4")
            cross = np.zeros((len(centre), len(shares)), "f4")
            for at, rows in _chunks(dense, np.flatnonzero(folds == fold)):
                root = np.sqrt(importance[at, None], dtype="f4")
                rows = (rows - centre) * root
                gram += rows.T @ rows
                cross += rows.T @ (wanted[at] * root)
            sums[fold] = gram, cross
        ridge = np.diag(dense.penalty * len(centre) * variance)

        def without(fold: int | None) -> Array:
            gram, cross = (
                sum(part[k] for other, part in sums.items() if other != fold) for k in (0, 1)
            )
            return solve(gram + ridge, cross, assume_a="pos").astype("f4")

        own = np.zeros(targets.shape)
        for fold in sums if len(sums) > 1 else ():
            weights = without(fold)
            for at, rows in _chunks(dense, np.flatnonzero(folds == fold)):
                own[at] = (rows - centre) @ weights + shares
        mix = np.array([[1.0], [0.0], [0.0]]).repeat(targets.shape[1], axis=1)
        for output, column in enumerate(targets.T):
            if 3 <= column.sum() <= len(column) - 3:
                scale = np.array([sparse[:, output].std(), own[:, output].std()]) + 1e-9
                both = np.column_stack([sparse[:, output], own[:, output]]) / scale
                curve = LogisticRegression().fit(both, column, importance)
                mix[:, output] = np.r_[curve.coef_[0] / scale, curve.intercept_]
        probe = cls(centre, without(None).astype("f2"), shares, mix)
        return probe, probe.mixed(sparse, own)
