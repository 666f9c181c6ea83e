"""The 2016 paper's labels: how many there are of each, and how they score."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from discourse_core.document import CLASSES, coarse
from discourse_core.evaluation.crossval import Task
from discourse_core.evaluation.intervals import Bootstrap, Estimate, mean
from discourse_core.evaluation.reports import LabelReport


def in_order(labels: Iterable[str]) -> list[str]:
    """The distinct labels by class, in the paper's order, and within a class the largest first.

    >>> in_order(["joint", "expansion.a", "expansion.b", "expansion.b", "temporal.c"])
    ['temporal.c', 'expansion.b', 'expansion.a', 'joint']
    """
    size = Counter(map(str, labels))
    classes = [*CLASSES, *sorted(set(map(coarse, size)))]
    return sorted(size, key=lambda label: (classes.index(coarse(label)), -size[label]))


def class_counts(task: Task) -> dict[str, dict[str, int]]:
    """Table 1: each class's instances, and how many of them are explicit and implicit."""
    counts = {}
    for name in in_order(task.labels):
        types = task.types[task.labels == name].tolist()
        counts[name] = {
            "instances": len(types),
            "explicit": types.count("Explicit"),
            "implicit": types.count("Implicit"),
        }
    return counts


def shares(task: Task, values: Any) -> dict[str, Estimate]:
    """The share of the instances that have each value, given one value for each instance."""
    documents = task.documents.tolist()
    bootstrap = Bootstrap(documents)
    return {str(v): bootstrap.share(documents, values == v) for v in np.unique(values)}


def accuracy_by_slice(
    task: Task, reports: Mapping[str, LabelReport], slices: Mapping[str, Any] | None = None
) -> dict[str, dict[str, Any]]:
    """Each system's accuracy on each slice, which is a mask over the instances.

    By default they are the types of relation, and the folds that choices did and did not look at.
    """
    if slices is None:
        slices = {kind: task.types == kind for kind in ("Explicit", "Implicit", "AltLex")}
        slices |= {"folds 0 to 2": task.folds < 3, "the later folds": task.folds >= 3}
    return {
        name: {"instances": int(rows.sum())} | {k: r.accuracy_on(rows) for k, r in reports.items()}
        for name, rows in slices.items()
        if rows.any()
    }


def f_by_class(report: LabelReport) -> dict[str, Estimate]:
    return {label: report.by_class[label]["F"] for label in in_order(report.gold)}


def subtypes_by_class(report: LabelReport) -> dict[str, list[Estimate]]:
    """The F of each class's subtypes."""
    found: dict[str, list[Estimate]] = {}
    for label, score in f_by_class(report).items():
        found.setdefault(coarse(label), []).append(score)
    return found


def within_class(report: LabelReport) -> dict[str, dict[str, float]]:
    """§5.2: the mean F of each class's subtypes, and its population standard deviation."""
    return {
        name: {
            "subtypes": len(scores),
            "mean F": mean(scores).value,
            "deviation": float(np.std([score.value for score in scores])),
        }
        for name, scores in subtypes_by_class(report).items()
    }


def size_of_the_best(report: LabelReport, best: int = 4) -> Estimate:
    """The mean size of the subtypes with the highest F, less that of the rest."""
    best = min(best, len(report.by_class) // 2)
    scores = np.array([found["F"].draws for found in report.by_class.values()])  # label × resample
    sizes = np.array([report.support[label] for label in report.by_class])
    ranked = np.take_along_axis(sizes, np.argsort(-scores, axis=0, kind="stable"), axis=0)
    return Estimate(ranked[:best].mean(axis=0) - ranked[best:].mean(axis=0))


def confusions(report: LabelReport) -> Counter[tuple[str, str]]:
    """How often each gold label was taken for each other label."""
    answers = zip(report.gold.tolist(), report.predicted.tolist(), strict=True)
    return Counter((gold, guess) for gold, guess in answers if gold != guess)


def errors_within_class(report: LabelReport) -> int:
    return sum(
        n for (gold, guess), n in confusions(report).items() if coarse(gold) == coarse(guess)
    )


def short_examples(task: Task, report: LabelReport, about: int = 30) -> list[int]:
    """For each cell of the confusion matrix, the instance nearest to ``about`` characters long."""
    lengths = np.array([len(pair.first + pair.second) for pair in task.pairs])
    chosen: dict[tuple[str, str], int] = {}
    for at in np.argsort(abs(lengths - about), kind="stable").tolist():
        chosen.setdefault((report.gold[at], report.predicted[at]), at)
    return sorted(chosen.values())


def on_the_same_instances(report: LabelReport, task: Task, fine: Task) -> LabelReport:
    """A report on ``task``, cut down to the instances that the fine-grained task keeps."""
    kept = np.isin([instance.label for instance in task.instances], fine.labels)
    return LabelReport(report.gold[kept], report.predicted[kept], fine.documents)
