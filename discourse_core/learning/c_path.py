"""Score one-vs-rest logistic regression at every C of a grid, many times faster than one by one.

This minimises liblinear's objective, by Newton's method. The saving comes from solving all classes
in one sparse product, starting each C from the last, and merging identical columns and rows.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array, hstack

from discourse_core.learning.arrays import Array

BLOCK = 128  # columns
DENSE = 32  # columns; so few hold half of all the values, and are multiplied as a plain array
TOLERANCE = 0.003  # stop once a Newton step gains less than this share of the objective


def path_scores(
    seen: Any, labels: Array, unseen: Any, c_grid: Sequence[float], balanced: bool = False
) -> dict[float, Array]:
    """For each C, the decision scores of the unseen rows, with the classes in sorted order."""
    seen, unseen = _with_intercept(seen), _with_intercept(unseen)
    merge = _merging_columns(seen)
    seen, unseen = seen @ merge, (unseen @ merge).astype("f4")
    truth = labels[:, None] == np.unique(labels)
    share = truth.mean(axis=0)
    importance = 0.5 / np.where(truth, share, 1 - share) if balanced else np.ones(truth.shape)
    # Identical rows act as one, with the sum of their importance and the mean of their truth.
    first, group, copies = _identical(seen)
    add_up = csr_array((np.ones(len(group)), (group, np.arange(len(group)))))
    total = add_up @ importance
    truth = add_up @ (importance * truth) / total
    grid = sorted(c_grid)
    path = _solve(
        seen[first].astype("f4"), truth.astype("f4"), total.astype("f4"), copies.astype("f4"), grid
    )
    return {c: unseen @ weights for c, weights in zip(grid, path, strict=True)}


def _identical(rows: Any) -> tuple[Array, Array, Array]:
    """Groups of identical rows: the first of each, each row's group, and each group's size."""
    signature = rows @ np.random.default_rng(0).random(rows.shape[1])
    return np.unique(signature, return_index=True, return_inverse=True, return_counts=True)[1:]


def _merging_columns(rows: csr_array) -> csr_array:
    """Columns × merged columns, with the densest first.

    Under an L2 penalty, k identical columns act as one that is √k times as large.
    """
    first, group, size = _identical(rows.T)
    filled = np.bincount(rows.indices, minlength=rows.shape[1])[first]
    place = np.argsort(np.argsort(-filled, kind="stable"))
    return csr_array((size[group] ** -0.5, (np.arange(len(group)), place[group])))


def _with_intercept(rows: Any) -> csr_array:
    return hstack([csr_array(rows), csr_array(np.ones((rows.shape[0], 1)))], format="csr")


def _dot(a: Array, b: Array) -> Array:
    """Column by column."""
    return np.ones(len(a), "f4") @ (a * b)


class _Table:
    """Rows × columns, with the densest columns first, laid out for fast products either way."""

    def __init__(self, rows: csr_array) -> None:
        self.dense, rest = rows[:, :DENSE].toarray(), rows[:, DENSE:]
        # With few classes, SciPy's product is twice as fast from a matrix stored by columns.
        self.rest, self.rest_transposed = rest.tocsc(), rest.T

    def times(self, weights: Array) -> Array:
        return self.dense @ weights[:DENSE] + self.rest @ weights[DENSE:]

    def transposed_times(self, errors: Array) -> Array:
        return np.concatenate([self.dense.T @ errors, self.rest_transposed @ errors])


def _solve(
    rows: Any, truth: Array, importance: Array, copies: Array, grid: Sequence[float]
) -> Iterator[Array]:
    table, squares = _Table(rows), _Table(rows.power(2))
    weights = np.zeros((rows.shape[1], truth.shape[1]), "f4")
    margins = np.zeros_like(truth)
    # The densest columns, such as lengths and tag counts, are nearly parallel. That is what makes
    # the problem slow, so precondition with their whole block and not only its diagonal.
    block = rows[:, :BLOCK].toarray() * np.sqrt(copies)[:, None]
    spread, basis = np.linalg.eigh(block.T @ block)

    def precondition(residual: Array) -> Array:
        scaled = residual / diagonal
        scaled[:BLOCK] = basis @ (basis.T @ residual[:BLOCK] / along_basis)
        return scaled

    def objective(w: Array, z: Array) -> Array:
        losses = np.log1p(np.exp(-np.abs(z))) + np.maximum(z, 0) - truth * z
        return _dot(w, w) / 2 + (cost * losses).sum(axis=0, dtype=float)

    for c in grid:
        cost = np.float32(c) * importance
        for _ in range(100):
            chance = 0.5 + 0.5 * np.tanh(margins / 2)
            gradient = weights + table.transposed_times(cost * (chance - truth))
            curvature = cost * chance * (1 - chance)
            diagonal = 1 + squares.transposed_times(curvature)
            along_basis = 1 + np.abs(spread[:, None]) * curvature.sum(axis=0) / copies.sum()
            step = _conjugate_gradient(table, curvature, -gradient, precondition)
            moved, gain = table.times(step), -_dot(gradient, step)
            length, before = np.ones(len(gain), "f4"), objective(weights, margins)
            for _ in range(20):  # halve any step that overshoots
                after = objective(weights + length * step, margins + length * moved)
                if not (worse := after > before * 1.00001).any():
                    break
                length[worse] /= 2
            weights, margins = weights + length * step, margins + length * moved
            if gain.sum() < TOLERANCE * before.sum():
                break
        yield weights


def _conjugate_gradient(
    table: _Table,
    curvature: Array,
    residual: Array,
    precondition: Callable[[Array], Array],
) -> Array:
    """Roughly solve Hessian × step = residual, for each class."""
    step, direction = np.zeros_like(residual), precondition(residual)
    size = first = _dot(residual, direction) + 1e-20
    for _ in range(50):
        product = direction + table.transposed_times(curvature * table.times(direction))
        length = size / (_dot(direction, product) + 1e-20)
        step += length * direction
        residual -= length * product
        scaled = precondition(residual)
        last, size = size, _dot(residual, scaled) + 1e-20
        if size.sum() < 0.03 * first.sum():
            break
        direction = scaled + size / last * direction
    return step
