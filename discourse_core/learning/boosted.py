"""Boosted trees on top of a linear model: words go to the one, and interactions to the other."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from discourse_core.learning.arrays import Array
from discourse_core.learning.linear import Features, Linear

MOST_VALUES = 40  # of a category; the rarer ones count as one


class Description(NamedTuple):
    """What is known of each candidate."""

    sparse: Features
    numbers: Sequence[Array]
    categories: Sequence[Array]


@dataclass
class Boosted:
    linear: Linear
    values: list[Array]  # of each category
    trees: str = ""  # in LightGBM's text format

    @cached_property
    def _booster(self) -> Any:
        import lightgbm

        return lightgbm.Booster(model_str=self.trees)

    def _table(self, description: Description, linear: Array) -> Array:
        columns = []
        for known, column in zip(self.values, description.categories, strict=True):
            at = np.searchsorted(known, column)
            columns.append((at + 1) * (known.take(at, mode="clip") == column))
        return np.array([*columns, linear[:, 0], *description.numbers], dtype=np.float32).T

    def scores(self, description: Description) -> Array:
        """The log odds of each candidate."""
        linear = self.linear.scores(description.sparse)
        if not (self.trees and description.sparse.size):
            return linear[:, 0]
        return self._booster.predict(self._table(description, linear), raw_score=True)

    @classmethod
    def fit(
        cls,
        description: Description,
        right: Array,
        folds: Array,
        c: float,
        rounds: int,
        seed: int,
        leaves: int = 31,
    ) -> tuple[Boosted, Array]:
        """The model, and the linear part's held-out log odds for each candidate."""
        import lightgbm

        linear, held_out = Linear.fit(description.sparse, right, c, folds)
        model = cls(linear, [_frequent(column) for column in description.categories])
        if min(right.sum(), (~right).sum()) >= 20:  # with less, trees have nothing to learn from
            settings = {
                "objective": "binary", "learning_rate": 12 / rounds, "num_leaves": leaves,
                "min_data_in_leaf": 20, "lambda_l2": 10, "feature_fraction": 0.4, "max_bin": 63,
                "cat_smooth": 30, "max_cat_threshold": 12, "seed": seed, "deterministic": True,
                "force_col_wise": True, "verbose": -1,
            }  # fmt: skip
            table = model._table(description, held_out)
            data = lightgbm.Dataset(
                table, right, categorical_feature=list(range(len(model.values)))
            )
            model.trees = lightgbm.train(settings, data, rounds).model_to_string()
        return model, held_out[:, 0]


def _frequent(column: Array) -> Array:
    values, counts = np.unique(np.r_[column, 0], return_counts=True)
    return np.sort(values[np.argsort(-counts, kind="stable")[:MOST_VALUES]])
