"""§4.3: logistic regression, with C chosen by repeated 5-fold search on the training part."""

import warnings
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Self

import numpy as np
from joblib import parallel_config
from numpy.typing import NDArray
from scipy.sparse import csr_matrix, hstack
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import RepeatedStratifiedKFold
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import FeatureUnion

from discourse_core.chinese.features import (
    FOLD_INDEPENDENT,
    Collocations,
    Pairs,
    make_features,
    set_throughout,
)
from discourse_core.chinese.lexicon import LexiconLike
from discourse_core.chinese.linking import Rule
from discourse_core.choices import check
from discourse_core.errors import DiscourseError
from discourse_core.learning.c_path import path_scores
from discourse_core.parallel import threads

C_GRID = (0.01, 0.1, 1.0, 10.0)


def logistic_regression(c: float, class_weight: str | None = None) -> OneVsRestClassifier:
    """What scikit-learn's ``LogisticRegression`` was in 2016: liblinear, one class at a time."""
    return OneVsRestClassifier(
        LogisticRegression(C=c, solver="liblinear", class_weight=class_weight, random_state=0)
    )


class PaperLabeller(ClassifierMixin, BaseEstimator):
    """Labels pairs of units. ``features`` is any transformer of pairs; the default is F1 to F8.

    ``estimator`` is any scikit-learn classifier of sparse rows. It is fitted as it stands, in
    place of the paper's logistic regression and of the search for its C. A ``lexicon`` or
    ``rules`` given here replace those of every feature that reads markers.
    """

    def __init__(
        self,
        features: Any = None,
        c_grid: Sequence[float] = C_GRID,
        repeats: int = 2,
        inner_folds: int = 5,
        class_weight: str | None = None,
        seed: int = 0,
        estimator: Any = None,
        lexicon: LexiconLike = None,
        rules: Sequence[Rule] | None = None,
    ) -> None:
        self.features, self.c_grid, self.class_weight = features, c_grid, class_weight
        self.repeats, self.inner_folds, self.seed = repeats, inner_folds, seed
        self.estimator, self.lexicon, self.rules = estimator, lexicon, rules

    def fit(self, pairs: Pairs, labels: Any) -> Self:
        check(c_grid=self.c_grid, repeats=self.repeats, inner_folds=self.inner_folds)
        check(class_weight=self.class_weight, estimator=self.estimator)
        given, labels = np.array(pairs, dtype=object), np.asarray(labels)
        if self.estimator is None:
            self.search_ = self._search(given, labels) if len(self.c_grid) > 1 else np.ones(1)
            self.c_ = self.c_grid[int(self.search_.argmax())]
            model = logistic_regression(self.c_, self.class_weight)
        elif self.class_weight:
            raise DiscourseError("class_weight is for the paper's classifier. Set it on your own.")
        else:
            model = clone(self.estimator)
        self.features_ = self.new_features()
        rows = self.features_.fit(given, labels).transform(given)
        if not rows.shape[1]:  # with a PMI floor, a small corpus may have no column left
            model = DummyClassifier()
        # The paper's classes are solved side by side. Another estimator may not be safe in threads.
        with parallel_config("threading", n_jobs=threads() if self.estimator is None else 1):
            self.model_ = model.fit(rows, labels)
        self.classes_ = self.model_.classes_
        return self

    def predict(self, pairs: Pairs) -> NDArray[Any]:
        return self.model_.predict(self.features_.transform(pairs))

    def _search(self, pairs: Any, labels: NDArray[Any]) -> NDArray[Any]:
        """The mean accuracy of each C. An inner fold's features are built once, for every C."""
        if np.unique(labels, return_counts=True)[1].max() < self.inner_folds:
            raise DiscourseError(
                f"No label has {self.inner_folds} training instances, so C cannot be searched. "
                "Add data, or give c_grid one value."
            )
        splitter = RepeatedStratifiedKFold(
            n_splits=self.inner_folds, n_repeats=self.repeats, random_state=self.seed
        )
        with warnings.catch_warnings():  # a rare label is simply absent from some inner folds
            warnings.filterwarnings("ignore", "The least populated class")
            splits = list(splitter.split(pairs, labels))
        features = self.new_features()
        parts = [features]
        if isinstance(features, FeatureUnion) and not features.transformer_weights:
            parts = [part for _, part in features.transformer_list if part != "drop"]
        shared = [part.fit_transform(pairs) for part in parts if type(part) in FOLD_INDEPENDENT]
        learned = [part for part in parts if type(part) not in FOLD_INDEPENDENT]
        trains = [train for train, _ in splits]
        refitted = [_refit(part, pairs, labels, trains) for part in learned]

        def accuracies(split: tuple[Any, Any], *own: Any) -> list[float]:
            train, held = split
            rows = hstack([csr_matrix(block) for block in (*shared, *own)], format="csr")
            path = path_scores(
                rows[train], labels[train], rows[held], self.c_grid, bool(self.class_weight)
            )
            classes = np.unique(labels[train])
            return [np.mean(classes[path[c].argmax(1)] == labels[held]) for c in self.c_grid]

        with ThreadPoolExecutor(threads()) as pool:
            return np.mean(list(pool.map(accuracies, splits, *refitted)), axis=0)

    def new_features(self) -> Any:
        """An unfitted copy of the features, with the lexicon and the rules in place."""
        features = make_features() if self.features is None else clone(self.features)
        if self.lexicon is not None:
            set_throughout(features, lexicon=self.lexicon)
        if self.rules is not None:
            set_throughout(features, rules=self.rules)
        return features


def _refit(feature: Any, pairs: Any, labels: Any, trains: Sequence[Any]) -> list[Any]:
    """For each inner training part, the rows of all the pairs once the feature has learned from it."""
    if type(feature) is Collocations:
        return feature.rows_after_each(pairs, trains)
    return [clone(feature).fit(pairs[train], labels[train]).transform(pairs) for train in trains]
