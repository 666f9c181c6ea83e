"""Scores with their intervals: for labels, and for a parser's output."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.stats import rankdata

from discourse_core.choices import check
from discourse_core.corpora.corpus import Part
from discourse_core.corpora.records import Record, to_records
from discourse_core.document import Relation
from discourse_core.evaluation.intervals import Bootstrap, Estimate, divide, mean
from discourse_core.evaluation.official import official_tally, seen_senses
from discourse_core.evaluation.scorer import MEASURES, SUBSETS, Tally, tally

DETAILS = {
    "connective": ("connective", "all"),
    "both arguments": ("arg12", "all"),
    "parser": ("parser", "all"),
    "parser, explicit": ("parser", "explicit"),
    "parser, non-explicit": ("parser", "non_explicit"),
}


class LabelReport:
    """Per-class and averaged scores of predicted labels.

    >>> report = LabelReport(list("xxxy"), list("xxyy"), list("aabb"))
    >>> report.accuracy.value, round(report.by_class["y"]["F"].value, 2)
    (0.75, 0.67)
    """

    def __init__(self, gold: ArrayLike, predicted: ArrayLike, documents: ArrayLike) -> None:
        self.gold, self.predicted = np.asarray(gold), np.asarray(predicted)
        self.documents = np.asarray(documents).tolist()
        self.bootstrap = Bootstrap(self.documents)
        self.accuracy = self.bootstrap.share(self.documents, self.gold == self.predicted)
        self.by_class: dict[Any, dict[str, Estimate]] = {}
        self.support = {}
        for label in np.unique(self.gold).tolist():
            truth, guess = self.gold == label, self.predicted == label
            rows = np.column_stack([truth & guess, guess, truth])
            self.by_class[label] = self.bootstrap.prf(self.documents, rows)
            self.support[label] = self.bootstrap.total(self.documents, truth)

    def macro(self, measure: str = "F") -> Estimate:
        return mean(scores[measure] for scores in self.by_class.values())

    def weighted(self, measure: str = "F") -> Estimate:
        """The mean over classes, each weighted by its number of instances."""
        total = sum(self.by_class[c][measure].draws * n for c, n in self.support.items())
        return Estimate(total / np.sum(list(self.support.values()), axis=0))

    def accuracy_on(self, chosen: ArrayLike) -> Estimate:
        """Accuracy on the instances where ``chosen`` is true."""
        right = self.bootstrap.total(self.documents, (self.gold == self.predicted) & chosen)
        return Estimate(divide(right, self.bootstrap.total(self.documents, chosen)))

    def size_correlation(self) -> Estimate:
        """Spearman's correlation between the size of a class and its F."""
        sizes = rankdata([self.support[c] for c in self.by_class], axis=0)
        scores = rankdata([s["F"].draws for s in self.by_class.values()], axis=0)
        sizes, scores = sizes - sizes.mean(0), scores - scores.mean(0)
        spread = np.sqrt((sizes**2).sum(0) * (scores**2).sum(0))
        return Estimate(divide((sizes * scores).sum(0), spread))

    def summary(self) -> dict[str, Estimate]:
        return {"accuracy": self.accuracy, "weighted F1": self.weighted(), "macro F1": self.macro()}

    def table(self) -> pd.DataFrame:
        """P, R and F of each class, then the two averages."""
        rows = {c: {m: e.value for m, e in scores.items()} for c, scores in self.by_class.items()}
        rows["weighted"] = {measure: self.weighted(measure).value for measure in "PRF"}
        rows["macro"] = {measure: self.macro(measure).value for measure in "PRF"}
        return pd.DataFrame(rows).T


class ParserReport:
    """A parser's scores on one part of a corpus.

    ``scorer`` is ``one-to-one``, ``partial`` or ``official``. Given ``senses``, gold with any
    other first sense is left out of the parser score.
    """

    def __init__(
        self,
        part: Part,
        predicted: Sequence[Iterable[Relation]] | None = None,
        seed: int = 0,
        scorer: str = "one-to-one",
        senses: Sequence[str] | None = None,
        records: Sequence[Record] = (),
    ) -> None:
        check(scorer=scorer)
        self.gold = to_records(*part)
        self.predicted = to_records(part.documents, predicted) if predicted else list(records)
        self.punctuation = {document.id: document.punctuation for document in part.documents}
        self.genres = {document.id: document.genre for document in part.documents}
        self.bootstrap = Bootstrap(self.punctuation, seed)
        self.scorer, self.senses = scorer, senses

    def under(self, scorer: str) -> Self:
        """The same predictions under another scorer."""
        check(scorer=scorer)
        other = copy(self)
        other.scorer = scorer
        return other

    def prf(
        self, measure: str = "parser", subset: str = "all", documents: Iterable[str] | None = None
    ) -> dict[str, Estimate]:
        """P, R and F, on all documents or on those named."""
        tallies = self.tallies(measure, subset)
        names = list(tallies if documents is None else documents)
        return self.bootstrap.prf(names, [tallies[name] for name in names])

    def tallies(self, measure: str = "parser", subset: str = "all") -> dict[str, Tally]:
        """Each document's counts of correct, predicted and gold relations."""
        check(measure=measure, subset=subset)
        gold, predicted = ([*filter(SUBSETS[subset], side)] for side in (self.gold, self.predicted))
        if self.scorer == "official":
            count = partial(official_tally, seen=seen_senses(gold, self.senses))
        else:
            count = partial(tally, punctuation=self.punctuation, partial=self.scorer == "partial")
            if self.senses and measure == "parser":
                gold = [record for record in gold if record.senses[0] in self.senses]
        sides: dict[str, tuple[list[Record], list[Record]]] = defaultdict(lambda: ([], []))
        for at, side in enumerate((gold, predicted)):
            for record in side:
                sides[record.document][at].append(record)
        return {name: count(measure, *sides[name]) for name in self.punctuation}

    def f1(self, measure: str = "parser", subset: str = "all") -> Estimate:
        return self.prf(measure, subset)["F"]

    def table(self, subset: str = "all") -> pd.DataFrame:
        """P, R and F of each measure."""
        rows = {m: {k: e.value for k, e in self.prf(m, subset).items()} for m in MEASURES}
        return pd.DataFrame(rows).T

    def details(self) -> dict[str, Estimate]:
        """The F1 of the measures that the chapters show, by the names that they show."""
        return {name: self.f1(*measure) for name, measure in DETAILS.items()}


def by_genre(reports: Mapping[str, ParserReport]) -> dict[str, float]:
    """Parser F1 on each genre of each split, with keys such as ``news (test)``."""
    scores = {}
    for split, report in reports.items():
        for genre in sorted(set(report.genres.values()) - {""}):
            names = [name for name, own in report.genres.items() if own == genre]
            scores[f"{genre} ({split})"] = report.prf(documents=names)["F"].value
    return scores
