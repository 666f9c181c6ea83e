"""Precision, recall and F1, with each prediction matched to at most one gold relation."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching

from discourse_core.corpora.records import Record

MEASURES = ("connective", "arg1", "arg2", "arg12", "parser")
SUBSETS: dict[str, Callable[[Record], bool]] = {
    "all": lambda record: True,
    "explicit": lambda record: record.explicit,
    "non_explicit": lambda record: not record.explicit,
}
PARTIAL_OVERLAP = 0.7

Punctuation = Mapping[str, Collection[int]]  # token indices, by document
Compared = tuple[str, tuple[frozenset[int], ...]]  # a document, and sets of its tokens
Scores = dict[str, dict[str, tuple[float, float, float]]]


class Tally(NamedTuple):
    """The three counts behind a precision and a recall."""

    correct: int
    predicted: int
    gold: int

    def scores(self) -> tuple[float, float, float]:
        """P, R and F1. As in the shared task, a share of nothing is 1.

        >>> Tally(correct=1, predicted=4, gold=1).scores()
        (0.25, 1.0, 0.4)
        """
        precision = self.correct / self.predicted if self.predicted else 1.0
        recall = self.correct / self.gold if self.gold else 1.0
        total = precision + recall
        return precision, recall, 2 * precision * recall / total if total else 0.0


def score(
    gold: Sequence[Record],
    predicted: Sequence[Record],
    punctuation: Punctuation,
    partial: bool = False,
) -> Scores:
    """P, R and F1 of every measure, for all, explicit and non-explicit relations."""
    scores: Scores = {}
    for subset, keep in SUBSETS.items():
        sides = list(filter(keep, gold)), list(filter(keep, predicted))
        scores[subset] = {m: tally(m, *sides, punctuation, partial).scores() for m in MEASURES}
    return scores


def tally(
    measure: str,
    gold: Sequence[Record],
    predicted: Sequence[Record],
    punctuation: Punctuation,
    partial: bool = False,
) -> Tally:
    """Count the largest one-to-one matching under one measure."""
    if measure == "connective":
        gold, predicted = [r for r in gold if r.explicit], [r for r in predicted if r.explicit]
    truths = [what_counts(measure, record, punctuation) for record in gold]
    guesses = [what_counts(measure, record, punctuation) for record in predicted]
    alike = _overlapping if partial and measure != "connective" else _identical
    allowed = list(alike(guesses, truths))  # (prediction, gold), by their places in the lists
    if measure == "parser":
        allowed = [(p, g) for p, g in allowed if predicted[p].senses[0] in gold[g].senses]
    if measure == "connective":  # some gold relations do not say where theirs is
        allowed = [(p, g) for p, g in allowed if gold[g].connective]
    return Tally(largest_matching(allowed), len(predicted), len(gold))


def largest_matching(pairs: Sequence[tuple[int, int]]) -> int:
    """How many of the allowed pairs can be chosen with nothing used twice."""
    if not pairs:
        return 0
    graph = csr_array((np.ones(len(pairs)), tuple(np.array(pairs, dtype=np.int32).T)))
    return int((maximum_bipartite_matching(graph) >= 0).sum())


def what_counts(measure: str, record: Record, punctuation: Punctuation) -> Compared:
    """The part of a relation that a measure looks at: its document, and sets of its tokens."""
    if measure == "connective":
        return record.document, (frozenset(record.connective),)
    marks = punctuation.get(record.document, ())
    both = {"arg1": [record.arg1], "arg2": [record.arg2]}.get(measure, [record.arg1, record.arg2])
    return record.document, tuple(frozenset(t for t in tokens if t not in marks) for tokens in both)


def _identical(
    guesses: Sequence[Compared], truths: Sequence[Compared]
) -> Iterator[tuple[int, int]]:
    places = defaultdict(list)
    for g, truth in enumerate(truths):
        places[truth].append(g)
    return ((p, g) for p, guess in enumerate(guesses) for g in places[guess])


def _overlapping(
    guesses: Sequence[Compared], truths: Sequence[Compared]
) -> Iterator[tuple[int, int]]:
    """The (prediction, gold) pairs in which every span reaches a token F1 of 0.7."""
    by_token = defaultdict(list)
    for g, (document, spans) in enumerate(truths):
        for index in spans[0] or [-1]:
            by_token[document, index].append(g)
    for p, (document, spans) in enumerate(guesses):
        for g in {g for index in spans[0] or [-1] for g in by_token[document, index]}:
            if all(
                a == b or 2 * len(a & b) / (len(a) + len(b)) >= PARTIAL_OVERLAP
                for a, b in zip(spans, truths[g][1], strict=True)
            ):
                yield p, g
