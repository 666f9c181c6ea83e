"""The classifier behind every stage."""

from collections.abc import Mapping, Sequence

from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline

from discourse_core.errors import DiscourseError


def fit_maxent(
    features: Sequence[Mapping[str, str]], labels: Sequence[object], c: float, examples: str
) -> Pipeline:
    """Maximum entropy: multinomial logistic regression on one indicator for each feature value."""
    if not labels:
        raise DiscourseError(f"The training part has no {examples}. Give it more documents.")
    model = LogisticRegression(C=c, max_iter=2000) if len(set(labels)) > 1 else DummyClassifier()
    return make_pipeline(DictVectorizer(), model).fit(features, labels)
