"""Precision, recall and F1, with each prediction matched to at most one gold relation."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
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
    truths = [_spans(measure, record, punctuation) for record in gold]
    guesses = [_spans(measure, record, punctuation) for record in predicted]
    if partial and measure != "connective":
        pairs = [
            (p, g)
            for p, g in _overlapping(gold, truths, predicted, guesses)
            if measure != "parser" or predicted[p].senses[0] in gold[g].senses
        ]
        return Tally(largest_matching(pairs), len(predicted), len(gold))

    waiting: dict[Hashable, list[int]] = defaultdict(list)
    for g, record in enumerate(gold):
        for sense in set(record.senses) if measure == "parser" else [""]:
            if measure != "connective" or record.connective:
                waiting[record.document, truths[g], sense].append(g)
    claims: dict[Hashable, list[int]] = defaultdict(list)
    for p, record in enumerate(predicted):
        claims[record.document, guesses[p], record.senses[0] if measure == "parser" else ""].append(
            p
        )
    if measure != "parser":
        correct = sum(min(len(ps), len(waiting[key])) for key, ps in claims.items())
    else:  # gold may accept several senses, so the first gold that fits is not always the best
        correct = largest_matching(
            [(p, g) for k, ps in claims.items() for p in ps[: len(waiting[k])] for g in waiting[k]]
        )
    return Tally(correct, len(predicted), len(gold))


def largest_matching(pairs: Sequence[tuple[int, int]]) -> int:
    """How many of the allowed pairs can be chosen with nothing used twice."""
    if not pairs:
        return 0
    graph = csr_array((np.ones(len(pairs)), tuple(np.array(pairs, dtype=np.int32).T)))
    return int((maximum_bipartite_matching(graph) >= 0).sum())


def _spans(measure: str, record: Record, punctuation: Punctuation) -> tuple[frozenset[int], ...]:
    if measure == "connective":
        return (frozenset(record.connective),)
    marks = punctuation.get(record.document, ())
    both = {"arg1": [record.arg1], "arg2": [record.arg2]}.get(measure, [record.arg1, record.arg2])
    return tuple(frozenset(i for i in argument if i not in marks) for argument in both)


def _overlapping(
    gold: Sequence[Record],
    truths: Sequence[tuple[frozenset[int], ...]],
    predicted: Sequence[Record],
    guesses: Sequence[tuple[frozenset[int], ...]],
) -> Iterator[tuple[int, int]]:
    """The (prediction, gold) pairs in which every span reaches a token F1 of 0.7."""
    by_token = defaultdict(list)
    for g, spans in enumerate(truths):
        for index in spans[0] or [-1]:
            by_token[gold[g].document, index].append(g)
    for p, spans in enumerate(guesses):
        for g in {g for i in spans[0] or [-1] for g in by_token[predicted[p].document, i]}:
            if all(
                a == b or 2 * len(a & b) / (len(a) + len(b)) >= PARTIAL_OVERLAP
                for a, b in zip(spans, truths[g], strict=True)
            ):
                yield p, g
