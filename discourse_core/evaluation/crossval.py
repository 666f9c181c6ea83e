"""Cross-validation by document, so that no talk is on both sides of a split."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.dummy import DummyClassifier

from discourse_core.corpora.corpus import Corpus, Instance
from discourse_core.corpora.instances import frequent
from discourse_core.document import coarse
from discourse_core.errors import DiscourseError
from discourse_core.evaluation.reports import LabelReport
from discourse_core.files import writing


@dataclass
class Task:
    """Instances to label, as arrays in step."""

    instances: Sequence[Instance]
    labels: NDArray[Any]
    folds: NDArray[Any]
    seed: int = 0

    def __post_init__(self) -> None:
        self.pairs = np.array([instance.pair for instance in self.instances], dtype=object)
        self.documents = np.array([instance.document for instance in self.instances])
        self.types = np.array([instance.type for instance in self.instances])

    def __len__(self) -> int:
        return len(self.instances)

    def cross_validate(self, estimator: Any) -> tuple[NDArray[Any], list[Any]]:
        """Predict each fold from the others. Returns the pooled predictions and each fold's model."""
        masks = [self.folds == fold for fold in np.unique(self.folds)]
        models = Parallel()(
            delayed(clone(estimator).fit)(self.pairs[~held], self.labels[~held]) for held in masks
        )
        predicted = np.empty(len(self), dtype=object)
        for held, model in zip(masks, models, strict=True):
            predicted[held] = model.predict(self.pairs[held])
        return predicted.astype(str), models

    def report(self, predicted: NDArray[Any]) -> LabelReport:
        return LabelReport(self.labels, predicted, self.documents, self.seed)

    def evaluate(self, estimator: Any) -> LabelReport:
        """Cross-validate any scikit-learn classifier of pairs, and score the pooled predictions."""
        return self.report(self.cross_validate(estimator)[0])

    def majority(self) -> LabelReport:
        """The baseline that always gives the most frequent training label."""
        return self.evaluate(DummyClassifier())

    def write(self, path: Path, predicted: Sequence[str] | NDArray[Any]) -> None:
        """Write predictions. They hold no text, so anyone may share them."""
        with writing(path) as file:
            file.write("document\tline\tpredicted\n")
            for instance, label in zip(self.instances, predicted, strict=True):
                file.write(f"{instance.document}\t{instance.line}\t{label}\n")


def make_task(
    corpus: Corpus, level: str = "coarse", folds: int = 5, min_count: int = 25, seed: int = 0
) -> Task:
    """The ``coarse`` task on every instance, or the ``fine`` one on labels with ``min_count``."""
    instances = corpus.instances if level == "coarse" else frequent(corpus.instances, min_count)
    labels = [coarse(i.label) if level == "coarse" else i.label for i in instances]
    if len(set(labels)) < 2:
        raise DiscourseError(
            f"{corpus.name}: the {level} task needs two labels or more"
            + (f" with {min_count} instances each. Lower min_count." if level == "fine" else ".")
        )
    fold_of = corpus.folds(folds)
    task = Task(
        instances, np.array(labels), np.array([fold_of[i.document] for i in instances]), seed
    )
    if len(set(task.folds)) < 2:
        raise DiscourseError(
            f"{corpus.name}: all instances fall in one fold, because folds are made of whole "
            "documents. Give the corpus more documents."
        )
    return task
