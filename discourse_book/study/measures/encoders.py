"""What an encoder costs, where its gains fall, and what the sparse features add to it."""

import os
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from discourse_book.evaluation.analysis import fates
from discourse_core.chinese.features import make_features
from discourse_core.corpora.corpus import Part
from discourse_core.document import Document, Relation
from discourse_core.evaluation.crossval import Task
from discourse_core.evaluation.intervals import Estimate
from discourse_core.evaluation.reports import ParserReport
from discourse_core.improved.frozen import pair_vectors
from discourse_core.improved.labelling.features import normalise_pair
from discourse_core.learning.arrays import Array
from discourse_core.learning.features import Features
from discourse_core.learning.linear import Linear
from discourse_core.learning.probe import Dense

FROZEN_PARSER = Path(__file__).parents[2] / "models" / "en-frozen.npz"
READABLE = range(50, 130)  # characters in an example


def cpu_seconds(work: Callable[[], object]) -> float:
    """The CPU time of some work, with no vectors in the cache."""
    usual = os.environ.get("DISCOURSE_CACHE", "")
    with TemporaryDirectory() as os.environ["DISCOURSE_CACHE"]:
        try:
            start = time.process_time()
            work()
            return time.process_time() - start
        finally:
            os.environ["DISCOURSE_CACHE"] = usual


def with_paper_features(task: Task, encoder: str, names: Sequence[str]) -> tuple[Array, Array]:
    """Cross-validated labels from the encoder's vectors alone, and with the 2016 paper's features."""
    vectors = pair_vectors(encoder, [normalise_pair(pair) for pair in task.pairs])
    classes = np.unique(task.labels)
    said = np.empty((2, len(task)), classes.dtype)
    for held in (task.folds == fold for fold in np.unique(task.folds)):
        union = make_features(names).fit(task.pairs[~held], task.labels[~held])
        sides = []
        for rows in ~held, held:
            table = union.transform(task.pairs[rows]).tocoo()
            sides.append(features := Features(int(rows.sum())))
            features.add_values("paper", table.row, table.col, np.log1p(table.data))
            features.dense = Dense(vectors[rows].__getitem__, penalty=2)
        inner = np.unique(task.documents[~held], return_inverse=True)[1] % 3
        model, _ = Linear.fit(sides[0], task.labels[~held, None] == classes, c=0.3, folds=inner)
        assert model.probe and sides[1].dense
        alone = model.probe.alone(sides[1].dense, sides[1].size)
        said[:, held] = [classes[scores.argmax(1)] for scores in (alone, model.scores(sides[1]))]
    return said[0], said[1]


def recall_by_shape(part: Part, report: ParserReport) -> dict[str, Estimate]:
    """How many gold relations of each hard shape get both arguments right, whatever the sense."""
    shapes = defaultdict(list)
    for (document, relation), (fate, _) in zip(part.flat(), fates(report), strict=True):
        arguments = [document.word_indices(spans) for spans in (relation.arg1, relation.arg2)]
        sentences = [{document.sentence_of[at] for at in words} for words in arguments]
        has = {
            "all relations": True,
            "AltLex": relation.type == "AltLex",
            "an argument of several sentences": max(map(len, sentences)) > 1,
            "non-explicit, inside a sentence": not relation.explicit
            and len(set().union(*sentences)) == 1,
        }
        for shape in filter(has.__getitem__, has):
            shapes[shape].append((document.id, fate in ("right", "wrong sense")))
    return {
        f"{shape} ({len(found):,})": report.bootstrap.share(*zip(*found, strict=True))
        for shape, found in shapes.items()
    }


def describe_calibration(bands: Mapping[str, Mapping[str, Any]]) -> str:
    """Whether each band of a ``reliability`` table is right as often as it says."""
    faults = [
        f"From {name}, it is too {'sure' if band['mean stated'] > right.high else 'modest'}."
        for name, band in bands.items()
        if not (right := band["share right"]).low <= band["mean stated"] <= right.high
    ]
    agree = f"{len(bands) - len(faults)} of the {len(bands)}" if faults else "all the"
    lead = f"In {agree} bands, the stated probability lies inside the interval of the share that is right."
    return " ".join([lead, *faults])


def confused_senses(report: ParserReport, most: int = 5) -> dict[str, dict[str, int]]:
    """The most frequent mistakes of sense, among relations whose arguments are right."""
    counts = Counter(
        f"{gold.senses[0]}, taken for {report.predicted[at].senses[0]}"
        for gold, (fate, at) in zip(report.gold, fates(report), strict=True)
        if fate == "wrong sense" and at is not None
    )
    return {mistake: {"relations": count} for mistake, count in counts.most_common(most)}


def mistakes(
    part: Part, said: Sequence[Sequence[Relation]], report: ParserReport
) -> list[tuple[str, Document, Relation, Relation]]:
    """For each way of being wrong, a short gold relation, and what the parser said instead."""
    guesses = [relation for relations in said for relation in relations]
    found: dict[str, tuple[str, Document, Relation, Relation]] = {}
    for (document, gold), (fate, at) in zip(part.flat(), fates(report), strict=True):
        if at is not None and fate != "right":
            spans = gold.spans + guesses[at].spans
            if max(spans).end - min(spans).start in READABLE:
                found.setdefault(fate, (fate, document, gold, guesses[at]))
    return list(found.values())
