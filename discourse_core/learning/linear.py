"""Linear models over hashed features. They train with liblinear, and predict with NumPy alone."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from discourse_core.learning.arrays import Array, code
from discourse_core.learning.probe import Dense, Probe

Template = Array | tuple[Array, ...]  # one column, or several that count together
_ODD = np.uint64(0x9E3779B97F4A7C15)


def _keys(salt: int, template: Template) -> Array:
    state: Any = np.uint64(salt)
    for column in template if isinstance(template, tuple) else (template,):
        state = (column.astype(np.int64, copy=False).view(np.uint64) + state) * _ODD
    return (((state >> np.uint64(29)) ^ state) * _ODD >> np.uint64(32)).astype(np.uint32)


class Features:
    """Sparse rows. Each template gives every row one feature; a bag gives a row any number."""

    def __init__(self, size: int, templates: Sequence[Template] = ()) -> None:
        self.size = size
        self.dense: Dense | None = None  # an encoder's vectors, if there are any
        self.blocks: list[tuple[Array, Array, Array]] = []  # row starts, keys, values
        if templates:
            keys = np.array(
                [_keys(code(str(n)) << 20, t) for n, t in enumerate(templates)]
            ).T.ravel()
            self.blocks.append(
                (np.arange(size + 1) * len(templates), keys, np.ones(len(keys), "f4"))
            )

    def add_bag(self, name: str, rows: Array, template: Template, weight: float = 1.0) -> None:
        """``rows`` is in order. Each row's bag gets length ``weight``, however much it holds."""
        self.add_values(name, rows, template, weight / np.sqrt(np.bincount(rows)[rows]))

    def add_values(self, name: str, rows: Array, template: Template, values: Array) -> None:
        starts = np.r_[0, np.cumsum(np.bincount(rows, minlength=self.size))]
        self.blocks.append((starts, _keys(code(name) << 20, template), values.astype("f4")))

    def add_lists(self, name: str, bags: Sequence[Sequence[int]], weight: float = 1.0) -> None:
        rows = np.repeat(np.arange(self.size), [len(bag) for bag in bags])
        self.add_bag(name, rows, np.fromiter(chain.from_iterable(bags), np.int64), weight)


@dataclass
class Linear:
    """One weight for each known feature and each output."""

    keys: Array
    table: int  # a power of two under which no two keys collide
    weights: Array = field(default_factory=lambda: np.zeros((0, 0)))  # the last row is the bias
    probe: Probe | None = None

    @cached_property
    def _slots(self) -> Array:
        """A table from the low bits of a key to its column: faster than a search."""
        slots = np.zeros(self.table, np.int32)
        slots[self.keys & (len(slots) - 1)] = np.arange(len(self.keys))
        return slots

    @cached_property
    def _weights(self) -> Array:
        return self.weights.astype(np.float32)

    def _blocks(self, features: Features) -> Iterable[csr_array]:
        for starts, keys, values in features.blocks:
            columns = self._slots[keys & (len(self._slots) - 1)]
            known = self.keys[columns] == keys
            arrays = values * known, columns, starts.astype(np.int32)
            yield csr_array(arrays, shape=(features.size, len(self.keys)))

    def matrix(self, features: Features) -> csr_array:
        matrix = sum(self._blocks(features), csr_array((features.size, len(self.keys)), dtype="f4"))
        matrix.sum_duplicates()
        return matrix.astype(float)

    def scores(self, features: Features) -> Array:
        sparse = (
            sum(block @ self._weights[:-1] for block in self._blocks(features)) + self._weights[-1]
        )
        if self.probe and features.dense:
            return self.probe.mixed(sparse, self.probe.alone(features.dense, features.size))
        return sparse

    @classmethod
    def over(cls, features: Features, min_count: int = 2) -> Linear:
        """An untrained model over the features that recur. Of two that collide, the rarer goes."""
        keys, counts = np.unique(
            np.concatenate([k for _, k, _ in features.blocks]), return_counts=True
        )
        keys = keys[np.argsort(-counts, kind="stable")][: (counts >= min_count).sum()]
        keys = np.r_[keys, 0].astype(np.uint32)  # never empty
        size = 2 ** min(len(keys).bit_length() + 4, 22)
        keys = keys[np.unique(keys & (size - 1), return_index=True)[1]]
        return cls(keys, size)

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

    def _compact(self) -> Linear:
        """Drop the features that hardly count and round the rest, so that the file stays small."""
        typical = np.sqrt(np.mean(self.weights[:-1] ** 2)) or 1.0
        step = 2.0 ** np.floor(np.log2(typical / 4))
        weights = np.vstack([np.round(self.weights[:-1] / step) * step + 0.0, self.weights[-1:]])
        kept = np.abs(self.weights).max(axis=1) >= typical * (0.2 if weights.shape[1] == 1 else 0.7)
        kept[[0, -1]] = True
        return Linear(self.keys[kept[:-1]], self.table, weights[kept].astype(np.float16))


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
