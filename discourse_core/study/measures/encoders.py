"""What an encoder costs, and what the sparse features add to it."""

import os
import time
from collections.abc import Callable, Sequence
from tempfile import TemporaryDirectory

import numpy as np

from discourse_core.chinese.features import make_features
from discourse_core.corpora.corpus import Part
from discourse_core.evaluation.crossval import Task
from discourse_core.evaluation.intervals import Bootstrap, Estimate
from discourse_core.improved.frozen import pair_vectors
from discourse_core.improved.labelling.features import squeeze
from discourse_core.improved.parser import Parser, read_words
from discourse_core.improved.stages import senses
from discourse_core.improved.stages.gold import as_candidates, place
from discourse_core.learning.arrays import Array
from discourse_core.learning.features import Features
from discourse_core.learning.linear import Linear
from discourse_core.learning.probe import Dense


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
    vectors, classes = (
        pair_vectors(encoder, [squeeze(pair) for pair in task.pairs]),
        np.unique(task.labels),
    )
    said = np.empty((2, len(task)), classes.dtype)
    for held in (task.folds == fold for fold in np.unique(task.folds)):
        union = make_features(names).fit(task.pairs[~held], task.labels[~held])
        sides = []
        for rows in ~held, held:
            table = union.transform(task.pairs[rows]).tocoo()
            sides.append(features := Features(int(rows.sum())))
            features.add_values("paper", table.row, table.col, np.log1p(table.data))
            features.dense = Dense(vectors[rows].__getitem__, 2)
        inner = np.unique(task.documents[~held], return_inverse=True)[1] % 3
        model, _ = Linear.fit(sides[0], task.labels[~held, None] == classes, 0.3, inner)
        said[:, held] = [classes[scores.argmax(1)] for scores in _alone_and_mixed(model, sides[1])]
    return said[0], said[1]


def sense_accuracies(parser: Parser, part: Part, seed: int = 0) -> dict[str, dict[str, Estimate]]:
    """On gold arguments: how often the vectors alone get the sense, and with the sparse features."""
    words = read_words(part.documents, parser.syntax, parser.encoder)
    placed, names, rows = place(words, part.relations), parser.stages.senses.senses, {}
    kinds = [g for g in placed if not g.relation.explicit], [g for g in placed if len(g.connective)]
    for kind, gold, model in zip(
        ("non-explicit", "explicit"), kinds, parser.stages.senses.models, strict=True
    ):
        owners = [part.documents[words.document[item.arg2[0]]].id for item in gold]
        alone, mixed = (
            Bootstrap(owners, seed).share(
                owners,
                [names[at] in g.relation.senses for at, g in zip(s.argmax(1), gold, strict=True)],
            )
            for s in _alone_and_mixed(model, senses.describe(words, as_candidates(gold)))
        )
        rows[kind] = {"vectors alone": alone, "with sparse features": mixed, "gain": mixed - alone}
    return rows


def _alone_and_mixed(model: Linear, features: Features) -> tuple[Array, Array]:
    assert model.probe and features.dense
    return model.probe.alone(features.dense, features.size), model.scores(features)
