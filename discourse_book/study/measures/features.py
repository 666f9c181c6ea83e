"""The 2016 paper's features, looked into: why F6 and our F4 are weak, and where F7 trails F5."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, Self

import numpy as np

from discourse_book.study.measures.classes import f_by_class
from discourse_core.chinese.features import Collocations, Feature, Pairs, count, number
from discourse_core.chinese.words import CACHED_PAIRS
from discourse_core.document import EXPLICIT, UnitPair
from discourse_core.evaluation.crossval import Task
from discourse_core.evaluation.intervals import Estimate
from discourse_core.evaluation.reports import LabelReport
from discourse_core.text import tag_chinese

CONJUNCTION = "c"  # jieba's one tag for them all
Mix = Mapping[str, Sequence[int]]  # each class's instances: all, explicit and implicit


def collocations_kept(task: Task, floor: int) -> dict[str, Any]:
    """The word pairs that F6 learns without the first fold, and how often that fold has one."""
    held = task.folds == task.folds.min()
    chosen = Collocations(min_count=floor).fit(task.pairs[~held])
    met = chosen.transform(task.pairs[held]).getnnz(axis=1) > 0
    return {
        "pairs kept": len(chosen.counts_),
        "seen once": int((chosen.counts_ == 1).sum()),
        "held-out instances with a pair": float(met.mean()),
    }


def lead_by_type(
    task: Task, one: LabelReport, other: LabelReport
) -> dict[str, dict[str, Estimate]]:
    """One labeller's F minus the other's on each class: in all, and by type of relation."""
    explicit = task.types == EXPLICIT
    groups = {"all": np.full(len(task), True), "explicit": explicit, "not explicit": ~explicit}
    leads = {}
    for name, kept in groups.items():
        if kept.any():
            group = task.where(kept)
            first, second = (f_by_class(group.report(r.predicted[kept])) for r in (one, other))
            leads[name] = {label: first[label] - second[label] for label in first}
    return leads


def _cells(task: Task, mix: Mix) -> Iterator[tuple[Any, int]]:
    """For each class and type, the task's instances of it, and its size in the mix."""
    for name, (_, explicit, implicit) in mix.items():
        for kind, size in ("Explicit", explicit), ("Implicit", implicit):
            yield np.flatnonzero((task.labels == name) & (task.types == kind)), size


def has_the_mix(task: Task, mix: Mix) -> bool:
    """Whether there are enough instances of every class and type to draw the mix from."""
    return all(len(rows) >= 25 for rows, _ in _cells(task, mix))


def with_the_mix(task: Task, mix: Mix) -> Task:
    """The largest random part of a task that has the classes and types in the shares of Table 1."""
    cells = list(_cells(task, mix))
    scale = min(len(rows) / size for rows, size in cells)
    shuffle = np.random.default_rng(task.seed).permutation
    drawn = [shuffle(rows)[: round(scale * size)] for rows, size in cells]
    return task.where(np.isin(np.arange(len(task)), np.concatenate(drawn)))


class TagsThatNameConjunctions(Feature):
    """F4 under a tag set in which each conjunction is a tag of its own. A probe, and no reading."""

    def fit(self, pairs: Pairs, labels: Any = None) -> Self:
        self.tags_ = number(map(finer_tags, pairs))
        self.names_ = list(self.tags_)
        return self

    def transform(self, pairs: Pairs) -> Any:
        return count([finer_tags(pair) for pair in pairs], self.tags_)


@lru_cache(CACHED_PAIRS)
def finer_tags(pair: UnitPair) -> list[str]:
    """Each word's tag with its unit, except that a conjunction stands for itself.

    >>> finer_tags(UnitPair("下雨", "但是"))
    ['v in unit 1', '但是 in unit 2']
    """
    return [
        f"{word if tag == CONJUNCTION else tag} in unit {unit}"
        for unit, text in enumerate((pair.first, pair.second), 1)
        for word, tag, _ in tag_chinese(text)
    ]
