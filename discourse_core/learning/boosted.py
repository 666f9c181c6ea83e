"""Boosted trees on top of a linear model: words go to the one, and interactions to the other."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.special import softmax

from discourse_core.learning.arrays import Array, Columns
from discourse_core.learning.features import Features, pick
from discourse_core.learning.forest import Forest
from discourse_core.learning.linear import Linear

MOST_VALUES = 40  # of a category; the rarer ones count as one
FEWEST = 20  # right answers, and wrong ones, that trees can learn from
SETTINGS = {
    "min_data_in_leaf": 20, "lambda_l2": 10, "feature_fraction": 0.4, "max_bin": 63,
    "cat_smooth": 30, "max_cat_threshold": 12, "deterministic": True, "force_col_wise": True,
    "verbose": -1,
    # More threads spin while they wait on a busy machine, and on macOS can crash beside PyTorch's.
    "num_threads": 1,
}  # fmt: skip
# For labels that are mostly noise: cuts are drawn at random, and each leaf needs more rows.
CAUTIOUS = {"extra_trees": True, "min_data_in_leaf": 50}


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
            columns.append(np.where(known.take(at, mode="clip") == column, at + 1, 0))
        return [*columns, linear, *pick(description.numbers, self.numbers)]

    def scores(self, description: Description) -> Array:
        """The log odds of each candidate."""
        linear = self.linear.scores(description.sparse).ravel()
        if not self.trees:
            return linear
        return self._forest.scores(self._columns(description, linear)).ravel()

    @classmethod
    def fit(
        cls,
        description: Description,
        right: Array,
        folds: Array,
        c: float,
        rounds: int,
        **trees: Any,
    ) -> tuple[Boosted, Array]:
        """The model, and the linear part's held-out log odds for each candidate.

        ``c`` is the linear part's, and ``trees`` are settings for LightGBM.
        """
        sparse, numbers, categories = description
        linear, held_out = Linear.fit(sparse, right, c, folds)
        values = [_frequent(column) for column in pick(sparse.columns, categories)]
        model = cls(linear, list(numbers), list(categories), values)
        if min(right.sum(), (~right).sum()) >= FEWEST:
            columns = model._columns(description, held_out.ravel())
            trees |= {"objective": "binary", "learning_rate": 12 / rounds}
            data = {"label": right, "categorical_feature": list(range(len(values)))}
            model.trees = _grow(columns, data, rounds, trees)
        return model, held_out.ravel()


@dataclass
class Corrector:
    """Small trees that amend a classifier's probabilities, in the light of some numbers."""

    numbers: list[str]  # the names of those that the trees read
    weight: float  # the factor on the classifier's own log probabilities
    trees: str

    @cached_property
    def _forest(self) -> Forest:
        return Forest(self.trees)

    def amend(self, chances: Array, numbers: Columns) -> Array:
        """Rows × classes, in and out."""
        logs = np.log(chances)
        changes = self._forest.scores([*pick(numbers, self.numbers), *logs.T], logs.shape[1])
        return softmax(self.weight * logs + changes, axis=1)

    @classmethod
    def fit(cls, held_out: Array, numbers: Columns, classes: Array, seed: int) -> Corrector:
        """Learn from probabilities for rows that the classifier did not train on."""
        logs, weight = np.log(held_out), 0.8
        settings = CAUTIOUS | {
            "objective": "multiclass", "num_class": logs.shape[1], "num_leaves": 6,
            "learning_rate": 0.09, "min_sum_hessian_in_leaf": 3, "seed": seed,
        }  # fmt: skip
        data = {"label": classes, "init_score": weight * logs}
        return cls(list(numbers), weight, _grow([*numbers.values(), *logs.T], data, 60, settings))


def _grow(columns: list[Array], data: dict[str, Any], rounds: int, settings: dict[str, Any]) -> str:
    import lightgbm  # slow to import, and parsing needs none

    rows = lightgbm.Dataset(np.array(columns, np.float32).T, **data)
    text = lightgbm.train(SETTINGS | settings, rows, rounds).model_to_string()
    # Statistics of the training take half of the room, and LightGBM reads the trees without them.
    return re.sub(r"(?m)^(tree_sizes|split_gain|leaf_(weight|count)|internal_\w+)=.*\n", "", text)


def _frequent(column: Array) -> Array:
    values, counts = np.unique(np.r_[column, 0], return_counts=True)
    return np.sort(values[np.argsort(-counts, kind="stable")[:MOST_VALUES]])
