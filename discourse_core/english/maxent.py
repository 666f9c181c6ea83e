"""The classifier behind every stage."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from scipy.special import softmax
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer

from discourse_core.choices import check
from discourse_core.errors import DiscourseError


def fit_maxent(
    features: Sequence[Mapping[str, str]],
    labels: Sequence[object],
    c: float = 1.0,
    examples: str = "examples",
    estimator: Any = None,
) -> Pipeline:
    """Maximum entropy: multinomial logistic regression on one indicator for each feature value.

    Any scikit-learn ``estimator`` can take its place, and ``c`` then plays no part.
    """
    check(c=c, estimator=estimator)
    if not labels:
        raise DiscourseError(f"The training part has no {examples}. Give it more documents.")
    if len(set(labels)) == 1:
        model = DummyClassifier()
    elif estimator is None:
        model = LogisticRegression(C=c, max_iter=2000)
    else:
        model = clone(estimator)
    return make_pipeline(DictVectorizer(), FunctionTransformer(_compact), model).fit(
        features, labels
    )


def _compact(rows: Any) -> csr_matrix:
    """The same rows with 32-bit indices, without which forests and SVMs refuse them."""
    return csr_matrix((rows.data, rows.indices.astype("i4"), rows.indptr.astype("i4")), rows.shape)


def probabilities(model: Pipeline, features: Sequence[Mapping[str, str]]) -> NDArray[Any]:
    """Rows × classes. For a classifier that has only scores, such as an SVM, their softmax."""
    classifier = model[-1]
    indicators = all(isinstance(value, str) for row in features for value in row.values())
    if indicators and isinstance(classifier, LogisticRegression) and len(classifier.classes_) > 2:
        # On the few rows of one connective, scikit-learn's checks take far longer than the sums.
        sums = np.array([_weights(model, row).sum(axis=1) for row in features])
        return softmax(sums + classifier.intercept_, axis=1)
    if hasattr(model, "predict_proba"):
        return model.predict_proba(features)
    scores = model.decision_function(features)
    if scores.ndim == 1:  # of two classes, only the second has a score
        scores = np.column_stack([-scores, scores])
    return softmax(scores, axis=1)


def _weights(model: Pipeline, row: Mapping[str, str]) -> NDArray[Any]:
    """Classes × features: the weights of those of the row's values that were seen in training."""
    columns = model[0].vocabulary_
    indicators = (f"{name}={value}" for name, value in row.items())
    return model[-1].coef_[:, [columns[name] for name in indicators if name in columns]]
