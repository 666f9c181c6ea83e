"""Cross-validation by document, so that no talk is on both sides of a split."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import ArrayLike, NDArray
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.utils.validation import has_fit_parameter

from discourse_core.choices import check
from discourse_core.corpora.corpus import Corpus, Instance, Part
from discourse_core.corpora.instances import frequent
from discourse_core.corpora.written import across_sentences
from discourse_core.document import Relation, coarse
from discourse_core.errors import DiscourseError
from discourse_core.evaluation.protocols import Parses
from discourse_core.evaluation.reports import LabelReport
from discourse_core.files import writing

Training = tuple[Sequence[Any], dict[str, Any]]  # the arguments of one call to fit


def fit_folds(system: Any, training: Mapping[int, Training]) -> dict[int, Any]:
    """For each fold, a fresh copy of a parser or a labeller, fitted to what is given for it."""
    fitted = Parallel()(
        delayed(clone(system, safe=False).fit)(*given, **named)
        for given, named in training.values()
    )
    return dict(zip(training, fitted, strict=True))


def predict_folds(
    models: Mapping[int, Any], items: Sequence[Any] | NDArray[Any], folds: ArrayLike, **options: Any
) -> list[Any]:
    """Each item's prediction, from the model that did not train on its fold."""
    predicted: dict[int, Any] = {}
    for fold in np.unique(folds).tolist():
        held = np.flatnonzero(np.equal(folds, fold)).tolist()
        chosen = items[held] if isinstance(items, np.ndarray) else [items[at] for at in held]
        predicted.update(zip(held, models[fold].predict(chosen, **options), strict=True))
    return [predicted[at] for at in range(len(items))]


def cross_validate_parser(
    parser: Parses, part: Part, fold_of: Mapping[str, int]
) -> tuple[list[list[Relation]], dict[int, Any]]:
    """Parse each fold after training on the others. Returns the relations and each fold's parser."""
    folds = [fold_of[document.id] for document in part.documents]

    def without(fold: int) -> Training:
        return [part.where(lambda document: fold_of[document.id] != fold)], {}

    parsers = fit_folds(parser, {fold: without(fold) for fold in sorted(set(folds))})
    return predict_folds(parsers, part.documents, folds), parsers


@dataclass
class Task:
    """Instances to label, as arrays in step."""

    instances: Sequence[Instance]
    labels: NDArray[Any]
    folds: NDArray[Any]
    seed: int = 0
    corpus: Corpus | None = None  # for estimators that learn from more than the labels
    fold_of: Mapping[str, int] = field(default_factory=dict)  # by document

    def __post_init__(self) -> None:
        self.pairs = np.array([instance.pair for instance in self.instances], dtype=object)
        self.documents = np.array([instance.document for instance in self.instances])
        self.types = np.array([instance.type for instance in self.instances])

    def __len__(self) -> int:
        return len(self.instances)

    def where(self, kept: NDArray[Any]) -> Task:
        """The task on the instances for which ``kept`` is true."""
        instances = list(compress(self.instances, kept))
        return replace(self, instances=instances, labels=self.labels[kept], folds=self.folds[kept])

    def fit(self, estimator: Any, share: float = 1.0) -> dict[int, Any]:
        """For each fold, the estimator trained on a random ``share`` of the other folds' documents.

        If its ``fit`` takes ``instances`` and ``extra``, it also gets those documents' whole gold:
        the instances behind the pairs, and the relations across sentences.
        """
        wants_gold = has_fit_parameter(estimator, "instances")
        extra = across_sentences(self.corpus) if wants_gold and self.corpus else []

        def without(fold: int) -> Training:
            names = sorted(name for name, own in self.fold_of.items() if own != fold)
            shuffled = np.random.default_rng(self.seed).permutation(names).tolist()
            chosen = set(shuffled[: max(2, round(share * len(names)))])
            kept = self.folds != fold
            if share < 1:
                kept &= np.isin(self.documents, list(chosen))
            gold = {
                "instances": list(compress(self.instances, kept)),
                "extra": [instance for instance in extra if instance.document in chosen],
            }
            return [self.pairs[kept], self.labels[kept]], gold if wants_gold else {}

        return fit_folds(estimator, {k: without(k) for k in np.unique(self.folds).tolist()})

    def predict(self, models: Mapping[int, Any], **options: Any) -> NDArray[Any]:
        """The pooled labels from each fold's model."""
        return np.array(predict_folds(models, self.pairs, self.folds, **options), dtype=str)

    def cross_validate(self, estimator: Any) -> tuple[NDArray[Any], list[Any]]:
        """Predict each fold from the others. Returns the pooled predictions and each fold's model."""
        models = self.fit(estimator)
        return self.predict(models), list(models.values())

    def report(self, predicted: NDArray[Any]) -> LabelReport:
        return LabelReport(self.labels, predicted, self.documents)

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
    check(level=level, folds=folds)
    instances = corpus.instances if level == "coarse" else frequent(corpus.instances, min_count)
    labels = [coarse(i.label) if level == "coarse" else i.label for i in instances]
    if len(set(labels)) < 2:
        raise DiscourseError(
            f"{corpus.name}: the {level} task needs two labels or more"
            + (f" with {min_count} instances each. Lower min_count." if level == "fine" else ".")
        )
    fold_of = corpus.folds(folds)
    own_folds = np.array([fold_of[instance.document] for instance in instances])
    task = Task(instances, np.array(labels), own_folds, seed, corpus, fold_of)
    if len(set(task.folds)) < 2:
        raise DiscourseError(
            f"{corpus.name}: all instances fall in one fold, because folds are made of whole "
            "documents. Give the corpus more documents."
        )
    return task
