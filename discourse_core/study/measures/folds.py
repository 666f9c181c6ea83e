"""What the Chinese chapters measure on folds. Folds 0 to 2 were used for our design choices."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from discourse_core.corpora.corpus import Corpus, Part
from discourse_core.corpora.written import across_sentences, as_written
from discourse_core.document import EXPLICIT
from discourse_core.evaluation.crossval import Task
from discourse_core.evaluation.intervals import Estimate
from discourse_core.evaluation.protocols import Predicts
from discourse_core.evaluation.reports import LabelReport, ParserReport
from discourse_core.improved.labeller import Labeller, train_labeller
from discourse_core.learning.arrays import Array

FIRST_UNTOUCHED = 3  # the first fold that played no part in any choice


def fold_labellers(
    corpus: Corpus,
    subtypes: Sequence[str] | None,
    folds: int = 5,
    extra: bool = True,
    share: float = 1.0,
    seed: int = 0,
    **options: Any,
) -> dict[int, Labeller]:
    """For each fold, a labeller trained on a ``share`` of the other folds' documents."""
    from joblib import Parallel, delayed

    fold_of, more = corpus.folds(folds), across_sentences(corpus) if extra else []
    used, calls = sorted({fold_of[i.document] for i in corpus.instances}), []
    for fold in used:
        names = np.random.default_rng(seed).permutation(
            sorted(n for n in fold_of if fold_of[n] != fold)
        )
        chosen = set(names[: max(2, round(share * len(names)))].tolist())
        sides = ([i for i in side if i.document in chosen] for side in (corpus.instances, more))
        calls.append(delayed(train_labeller)(*sides, subtypes, **options))
    return dict(zip(used, Parallel()(calls), strict=True))


def pool(
    labellers: dict[int, Labeller], pairs: Array, folds: Array, **options: Any
) -> tuple[Array, Array]:
    """The class and the subtype of each pair, from the labeller that did not train on its fold."""
    predicted = np.empty((2, len(pairs)), dtype=object)
    for fold, labeller in labellers.items():
        top, fine = labeller.levels(labeller.scores(list(pairs[folds == fold])), **options)
        predicted[0, folds == fold] = np.array(labeller.classes)[top.argmax(1)]
        predicted[1, folds == fold] = np.array(labeller.subtypes)[fine.argmax(1)]
    return predicted[0].astype(str), predicted[1].astype(str)


def written_fold(corpus: Corpus, fold: int = 4, folds: int = 5) -> Part:
    """One fold of a Chinese corpus, as people write it. The shipped parsers never saw fold 4."""
    fold_of = corpus.folds(folds)
    return as_written(corpus.select(name for name in corpus.documents if fold_of[name] == fold))


def score_fold(
    parser: Predicts, corpus: Corpus, fold: int = 4, folds: int = 5, seed: int = 0
) -> ParserReport:
    """A Chinese parser on the English measure: from raw text, all relations, full senses."""
    part = written_fold(corpus, fold, folds)
    return ParserReport(part, parser.predict(part.documents), seed)


def gains_by_slice(
    task: Task, before: LabelReport, after: LabelReport
) -> dict[str, list[Estimate]]:
    """Two labellers' accuracy on each kind of relation and group of folds, and then their macro F1."""
    slices = {
        "explicit": task.types == EXPLICIT,
        "non-explicit": task.types != EXPLICIT,
        "folds used for choices": task.folds < FIRST_UNTOUCHED,
        "the later folds": task.folds >= FIRST_UNTOUCHED,
    }
    rows = {
        name: [before.accuracy_on(chosen), after.accuracy_on(chosen)]
        for name, chosen in slices.items()
        if chosen.any()
    }
    rows["macro F1"] = [before.macro(), after.macro()]
    return {name: [old, new, new - old] for name, (old, new) in rows.items()}
