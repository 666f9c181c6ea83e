"""Score one-vs-rest logistic regression at every C of a grid, many times faster than one by one.

This minimises liblinear's objective, by Newton's method. The saving comes from solving all classes
in one sparse product, starting each C from the last, and merging columns that are identical.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array, hstack

from discourse_core.learning.arrays import Array

BLOCK = 128  # columns
TOLERANCE = 0.003  # stop once a Newton step gains less than this share of the objective


def path_scores(
    seen: Any, labels: Array, unseen: Any, c_grid: Sequence[float], balanced: bool = False
) -> dict[float, Array]:
    """For each C, the decision scores of the unseen rows, with the classes in sorted order."""
    seen, unseen = (csr_array(hstack([m, np.ones((m.shape[0], 1))])) for m in (seen, unseen))
    # Under an L2 penalty, k identical columns act as one that is √k times as large.
    signature = seen.T @ np.random.default_rng(0).random(seen.shape[0])
    _, group, size = np.unique(signature, return_inverse=True, return_counts=True)
    merge = csr_array((size[group] ** -0.5, (np.arange(len(group)), group)))
    seen, unseen = ((rows @ merge).astype("f4") for rows in (seen, unseen))
    truth = labels[:, None] == np.unique(labels)
    share = truth.mean(axis=0)
    importance = 0.5 / np.where(truth, share, 1 - share) if balanced else np.ones(truth.shape)
    grid = sorted(c_grid)
    path = _solve(seen, truth.astype("f4"), importance.astype("f4"), grid)
    return {c: unseen @ weights for c, weights in zip(grid, path, strict=True)}


def _dot(a: Array, b: Array) -> Array:
    return np.einsum("ij,ij->j", a, b)


def _solve(rows: Any, truth: Array, importance: Array, grid: Sequence[float]) -> Iterator[Array]:
    columns = rows.T.tocsr()
    squares, weights = columns.power(2), np.zeros((rows.shape[1], truth.shape[1]), "f4")
    margins = np.zeros_like(truth)
    # The densest columns, such as lengths and tag counts, are nearly parallel. That is what makes
    # the problem slow, so precondition with their whole block and not only its diagonal.
    dense = np.argsort(-np.diff(columns.indptr), kind="stable")[:BLOCK]
    block = columns[dense].toarray()
    spread, basis = np.linalg.eigh(block @ block.T)

    def precondition(residual: Array) -> Array:
        scaled = residual / diagonal
        scaled[dense] = basis @ (basis.T @ residual[dense] / along_basis)
        return scaled

    def objective(w: Array, z: Array) -> Array:
        losses = np.log1p(np.exp(-np.abs(z))) + np.maximum(z, 0) - truth * z
        return _dot(w, w) / 2 + (cost * losses).sum(axis=0, dtype=float)

    for c in grid:
        cost = np.float32(c) * importance
        for _ in range(100):
            chance = 0.5 + 0.5 * np.tanh(margins / 2)
            gradient = weights + columns @ (cost * (chance - truth))
            curvature = cost * chance * (1 - chance)
            diagonal = 1 + squares @ curvature
            along_basis = 1 + np.abs(spread[:, None]) * curvature.mean(axis=0)
            step = _conjugate_gradient(rows, columns, curvature, -gradient, precondition)
            moved, gain = rows @ step, -_dot(gradient, step)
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
    rows: Any,
    columns: Any,
    curvature: Array,
    residual: Array,
    precondition: Callable[[Array], Array],
) -> Array:
    """Roughly solve Hessian × step = residual, for each class."""
    step, direction = np.zeros_like(residual), precondition(residual)
    size = first = _dot(residual, direction) + 1e-20
    for _ in range(50):
        product = direction + columns @ (curvature * (rows @ direction))
        length = size / (_dot(direction, product) + 1e-20)
        step += length * direction
        residual -= length * product
        scaled = precondition(residual)
        last, size = size, _dot(residual, scaled) + 1e-20
        if size.sum() < 0.03 * first.sum():
            break
        direction = scaled + size / last * direction
    return step
