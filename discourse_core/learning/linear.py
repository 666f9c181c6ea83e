"""Linear models over hashed features. They train with liblinear, and predict with NumPy alone."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import coo_array, csr_array
from scipy.special import expit

from discourse_core.learning.arrays import Array
from discourse_core.learning.features import Features
from discourse_core.learning.probe import Probe

LARGEST_TABLE = 2**22
ROWS = 2048  # looked up at a time, to stay in the processor's cache


@dataclass
class Linear:
    """One weight for each known feature and each output."""

    templates: list[str]  # the names of what it was trained on, and so of what it asks for
    bags: list[str]
    keys: Array
    table: int  # a power of two under which no two keys collide
    weights: Array = field(default_factory=lambda: np.zeros((0, 0)))  # the last row is the bias
    probe: Probe | None = None

    @cached_property
    def _slots(self) -> Array:
        """A table from the low bits of a key to its column: faster than a search."""
        slots = np.zeros(min(self.table, LARGEST_TABLE), np.int32)
        slots[self.keys & (len(slots) - 1)] = np.arange(len(self.keys))
        return slots

    @cached_property
    def _weights(self) -> Array:
        return self.weights.astype(np.float32)

    def _look_up(self, keys: Array) -> tuple[Array, Array]:
        """The column of each key, and whether the model knows that key."""
        columns = self._slots.take(keys & (len(self._slots) - 1))
        return columns, self.keys.take(columns) == keys

    def _templates(self, keys: Array) -> csr_array:
        """From templates × rows of keys, a sparse matrix of rows × known features."""
        (width, size), (columns, known) = keys.shape, self._look_up(keys)
        row_starts = np.arange(size + 1, dtype="i4") * width
        entries = known.T.ravel().astype("f4"), columns.T.ravel(), row_starts
        return csr_array(entries, (size, len(self.keys)))

    def _bags(self, features: Features) -> coo_array:
        rows, keys, values = features.bag_entries(self.bags)
        columns, known = self._look_up(keys)
        entries = values * known, (rows.astype(np.int32), columns)
        return coo_array(entries, (features.size, len(self.keys)))

    def matrix(self, features: Features) -> csr_array:
        matrix = self._templates(features.template_keys(self.templates)) + self._bags(features)
        matrix.sum_duplicates()
        return matrix.astype(float)

    def scores(self, features: Features) -> Array:
        keys = features.template_keys(self.templates)
        weights, bias = self._weights[:-1], self._weights[-1]
        chunks = (keys[:, at : at + ROWS] for at in range(0, max(features.size, 1), ROWS))
        sparse = np.vstack([self._templates(chunk) @ weights for chunk in chunks])
        if self.bags:
            sparse += self._bags(features) @ weights
        if self.probe and features.dense:
            return self.probe.mixed(sparse + bias, self.probe.alone(features.dense, features.size))
        return sparse + bias

    @classmethod
    def over(cls, features: Features, min_count: int = 2) -> Linear:
        """An untrained model over the features that recur. Of two that collide, the rarer goes."""
        templates, bags = list(features.templates), list(features.bags)
        seen = np.append(features.template_keys(templates), features.bag_entries(bags).keys)
        keys, counts = np.unique(seen, return_counts=True)
        keys = keys[np.argsort(-counts, kind="stable")][: (counts >= min_count).sum()]
        keys = np.r_[keys, 0].astype(np.uint32)  # never empty
        size = min(16 * 2 ** len(keys).bit_length(), LARGEST_TABLE)
        keys = keys[np.unique(keys & (size - 1), return_index=True)[1]]
        return cls(templates, bags, keys, size)

    @classmethod
    def fit(
        cls,
        features: Features,
        targets: Array,
        c: float,
        folds: Array | None = None,
        hinge: bool = False,
        min_count: int = 2,
        importance: Array | None = None,
    ) -> tuple[Linear, Array]:
        """Learn each column of the true-or-false ``targets`` on its own.

        Also returns each row's scores from a model that did not train on that row's fold: a later
        stage that trained on a model's own fit would trust it too much. Fold -1 is never held out.
        """
        model = cls.over(features, min_count)
        matrix = model.matrix(features)
        importance = np.ones(features.size) if importance is None else importance
        model.weights = solve(matrix, targets, c, hinge, importance)
        scores = np.zeros((features.size, model.weights.shape[1]), "f4")
        for fold in [] if folds is None else np.unique(folds[folds >= 0]):
            held = folds == fold
            weights = solve(matrix[~held], targets[~held], c, hinge, importance[~held])
            scores[held] = matrix[held] @ weights[:-1] + weights[-1]
        model = model._compact()
        if features.dense and folds is not None:
            columns = targets.reshape(scores.shape)
            model.probe, scores = Probe.fit(features.dense, columns, importance, folds, scores)
        return model, scores

    @classmethod
    def fit_choice(cls, features: Features, right: Array, group: Array, c: float) -> Linear:
        """Learn to pick the right row of each group, by a softmax over the group."""
        from scipy.optimize import minimize

        model = cls.over(features, min_count=3)
        matrix, wanted = model.matrix(features), right / np.bincount(group, right)[group]

        def loss_and_slope(weights: Array) -> tuple[float, Array]:
            odds = np.exp(matrix @ weights)
            chances = odds / np.bincount(group, odds)[group]
            loss = weights @ weights / 2 - c * wanted @ np.log(chances)
            return loss, weights + c * (chances - wanted) @ matrix

        zeros, steps = np.zeros(matrix.shape[1]), {"maxiter": 30}
        best = minimize(loss_and_slope, zeros, jac=True, method="L-BFGS-B", options=steps)
        model.weights = np.append(best.x, 0)[:, None]
        return model._compact()

    def _compact(self) -> Linear:
        """Drop the features that hardly count and round the rest, so that the file stays small."""
        typical = np.sqrt(np.mean(self.weights[:-1] ** 2)) or 1.0
        step = 2.0 ** np.floor(np.log2(typical / 4))
        weights = np.vstack([np.round(self.weights[:-1] / step) * step + 0.0, self.weights[-1:]])
        kept = np.abs(self.weights).max(axis=1) >= typical * (0.2 if weights.shape[1] == 1 else 0.7)
        kept[[0, -1]] = True
        return replace(self, keys=self.keys[kept[:-1]], weights=weights[kept].astype(np.float16))


def solve(matrix: Any, targets: Array, c: float, hinge: bool, importance: Array) -> Array:
    """Weights for each column of the targets, with the bias as the last row."""
    from sklearn.linear_model import LogisticRegression  # slow to import, and parsing needs none
    from sklearn.svm import LinearSVC

    settings = {"C": c, "dual": True, "tol": 0.3, "max_iter": 2000, "random_state": 0}
    model = LinearSVC(**settings) if hinge else LogisticRegression(solver="liblinear", **settings)
    columns = targets[None] if targets.ndim == 1 else targets.T
    weights = np.zeros((matrix.shape[1] + 1, len(columns)))
    for at, column in enumerate(columns):
        if column.any() and not column.all():
            weights[:, at] = np.r_[model.fit(matrix, column, importance).coef_[0], model.intercept_]
        else:
            weights[-1, at] = 9 if column.any() else -9
    return weights


def shares(scores: Array) -> Array:
    """Probabilities over classes, from scores that were each learned against the rest."""
    odds = expit(scores.astype(float)) + 1e-12
    return odds / odds.sum(axis=1, keepdims=True)
