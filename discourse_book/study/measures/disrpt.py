"""The shipped labeller on DISRPT's relation task."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from discourse_core.corpora.benchmark import benchmark_rows
from discourse_core.corpora.corpus import Corpus, Instance
from discourse_core.document import EXPLICIT
from discourse_core.errors import DiscourseError
from discourse_core.evaluation.intervals import Estimate
from discourse_core.evaluation.reports import LabelReport
from discourse_core.parsing.disrpt import predict
from discourse_core.parsing.evaluating import training_documents
from discourse_core.parsing.models import Choice

KINDS = {EXPLICIT: "explicit", "Hypophora": "question and answer"}


def score_rows(rows: Sequence[Instance], predicted: Iterable[str]) -> LabelReport:
    """The official figure is this report's ``accuracy``, in which every row counts."""
    return LabelReport([r.label for r in rows], list(predicted), [r.document for r in rows])


def score_shipped(corpus: Corpus, rows: Sequence[Instance]) -> LabelReport:
    """The report of the labels that the shipped ``improved`` system gives the rows."""
    choice = Choice(corpus.language, "improved")
    seen, _ = training_documents(choice.model(corpus.language), corpus, False)
    if leaked := seen & {row.document for row in rows}:
        raise DiscourseError(
            f"The shipped model was trained on {min(leaked)}, so it cannot be scored on it. "
            "Keep GDTB's train split out of the other splits."
        )
    return score_rows(rows, predict((row.pair for row in rows), corpus.language, choice))


def commonest_label(corpus: Corpus) -> str:
    rows = benchmark_rows(corpus, corpus.splits.get("train", corpus.documents))
    return Counter(row.label for row in rows).most_common(1)[0][0]


def accuracy_by_kind(rows: Sequence[Instance], report: LabelReport) -> dict[str, Estimate]:
    kinds = np.array([KINDS.get(row.type, "non-explicit") for row in rows])
    return {kind: report.accuracy_on(kinds == kind) for kind in sorted(set(kinds.tolist()))}
