"""Our labeller as a scikit-learn classifier, so that it is evaluated like any other."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from discourse_core.corpora.corpus import Instance
from discourse_core.document import UnitPair, coarse
from discourse_core.improved.labeller import CLASS_WEIGHT, train_labeller
from discourse_core.learning.arrays import Array


class ImprovedLabeller(ClassifierMixin, BaseEstimator):
    """Labels pairs of units. One fit serves both levels, the classes and the subtypes."""

    def __init__(
        self,
        subtypes: Sequence[str] | None = None,
        weigh_links: bool = True,
        across_sentences: bool = True,
        encoder: str | None = None,
    ) -> None:
        self.subtypes, self.weigh_links = subtypes, weigh_links
        self.across_sentences, self.encoder = across_sentences, encoder

    def fit(
        self,
        pairs: Sequence[UnitPair],
        labels: Any,
        instances: Sequence[Instance] = (),
        extra: Sequence[Instance] = (),
    ) -> Self:
        """``instances`` are the same pairs with all their gold, and ``extra`` ones span sentences.

        Without them it learns from the labels alone, and the paper's rules choose the links.
        """
        self.classes_ = np.unique(labels)
        self.level_ = "coarse" if all(c == coarse(c) for c in self.classes_) else "fine"
        rows = enumerate(zip(pairs, labels, strict=True))
        self.labeller_ = train_labeller(
            instances or [Instance(pair, str(label), str(at), 0) for at, (pair, label) in rows],
            extra if self.across_sentences else (),
            self.subtypes or (self.classes_.tolist() if self.level_ == "fine" else None),
            weigh_links=self.weigh_links,
            calibrate=False,  # that changes probabilities, and no label
            encoder=self.encoder,
        )
        return self

    def predict(
        self, pairs: Sequence[UnitPair], level: str = "", class_weight: float = CLASS_WEIGHT
    ) -> Array:
        """Labels at the ``coarse`` or ``fine`` level; by default, that of the training labels."""
        top, fine = self.labeller_.levels(self.labeller_.scores(list(pairs)), class_weight)
        if (level or self.level_) == "coarse":
            return np.array(self.labeller_.classes)[top.argmax(1)]
        return np.array(self.labeller_.subtypes)[fine.argmax(1)]
