"""Boosted trees on top of a linear model: words go to the one, and interactions to the other."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from discourse_core.learning.arrays import Array, Columns
from discourse_core.learning.features import Features, pick
from discourse_core.learning.forest import Forest
from discourse_core.learning.linear import Linear

MOST_VALUES = 40  # of a category; the rarer ones count as one
FEWEST = 20  # right answers, and wrong ones, that trees can learn from


class Description(NamedTuple):
    """What is known of each candidate."""

    sparse: Features
    numbers: Columns
    categories: Sequence[str]  # the columns of ``sparse`` that new trees will also see


@dataclass
class Boosted:
    linear: Linear
    numbers: list[str]  # the names of what the trees read
    categories: list[str]
    values: list[Array]  # of each category
    trees: str = ""  # in LightGBM's text format

    @cached_property
    def _forest(self) -> Forest:
        return Forest(self.trees)

    def _columns(self, description: Description, linear: Array) -> list[Array]:
        categories, columns = pick(description.sparse.columns, self.categories), []
        for known, column in zip(self.values, categories, strict=True):
            at = known.searchsorted(column)
            columns.append((at + 1) * (known.take(at, mode="clip") == column))
        return [*columns, linear, *pick(description.numbers, self.numbers)]

    def scores(self, description: Description) -> Array:
        """The log odds of each candidate."""
        linear = self.linear.scores(description.sparse).ravel()
        return self._forest.scores(self._columns(description, linear)) if self.trees else linear

    @classmethod
    def fit(
        cls,
        description: Description,
        right: Array,
        folds: Array,
        *,
        c: float,
        rounds: int,
        leaves: int,
        seed: int,
    ) -> tuple[Boosted, Array]:
        """The model, and the linear part's held-out log odds for each candidate."""
        import lightgbm

        sparse, numbers, categories = description
        linear, held_out = Linear.fit(sparse, right, c, folds)
        values = [_frequent(column) for column in pick(sparse.columns, categories)]
        model = cls(linear, list(numbers), list(categories), values)
        if min(right.sum(), (~right).sum()) >= FEWEST:
            settings = {
                "objective": "binary", "learning_rate": 12 / rounds, "num_leaves": leaves,
                "min_data_in_leaf": 20, "lambda_l2": 10, "feature_fraction": 0.4, "max_bin": 63,
                "cat_smooth": 30, "max_cat_threshold": 12, "seed": seed, "deterministic": True,
                "force_col_wise": True, "verbose": -1,
            }  # fmt: skip
            table = np.array(model._columns(description, held_out.ravel()), np.float32).T
            data = lightgbm.Dataset(table, right, categorical_feature=list(range(len(values))))
            model.trees = lightgbm.train(settings, data, rounds).model_to_string()
        return model, held_out.ravel()


def _frequent(column: Array) -> Array:
    values, counts = np.unique(np.r_[column, 0], return_counts=True)
    return np.sort(values[np.argsort(-counts, kind="stable")[:MOST_VALUES]])
