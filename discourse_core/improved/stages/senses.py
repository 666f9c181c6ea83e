"""The sense of a relation, from its connective and from both arguments."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from discourse_core.improved.stages.candidates import Pairs
from discourse_core.improved.stages.connectives import form_of, runs
from discourse_core.improved.stages.gold import Placed
from discourse_core.improved.stages.ranking import heads, layout
from discourse_core.improved.stages.words import Words
from discourse_core.learning.arrays import Array, spread
from discourse_core.learning.linear import Features, Linear, shares
from discourse_core.learning.probe import Dense

MIN_COUNT = 3  # a rarer sense is never predicted
BAG = 40  # words read from each argument


def as_pairs(placed: Sequence[Placed]) -> Pairs:
    """Relations in the form of candidates. Gaps inside an argument are filled."""
    rows = []
    for _, arg1, arg2, connective in placed:
        marker = runs(connective) if len(connective) else (arg2[0],) * 4
        start = marker[0] if marker[1] == arg2[0] else arg2[0]
        rows.append((arg1[0], arg1[-1] + 1, start, arg2[-1] + 1, *marker))
    table = np.array(rows, dtype=int).reshape(-1, 8)
    return Pairs(np.arange(len(table)), *table.T[:4], table[:, 4:])  # type: ignore[call-arg]


def describe(words: Words, pairs: Pairs) -> Features:
    _, start1, stop1, start2, stop2, connective = pairs
    form, shape = form_of(words, connective), np.minimum(layout(words, pairs), 3)
    # Either half of 因为…所以 may be Arg2, and the sense turns on which.
    form = form + (connective[:, 3] > connective[:, 2]) * (shape == 1)
    head1, head2 = heads(words, pairs)
    word, tag, label = words.word, words.tag, words.label
    body = np.minimum(np.where(connective[:, 0] == start2, connective[:, 1], start2), stop2 - 1)
    w, t = words.window(word, body, 2), words.window(tag, body, 2)
    verb1, verb2 = words.verbs_around[1][start1], words.verbs_around[1][body]
    subjects = [
        np.minimum(words.totals[b, 2] - words.totals[a, 2], 1)
        for a, b in ((start1, stop1), (body, stop2))
    ]
    sizes = [np.log2(size + 1).astype(int) for size in (stop1 - start1, stop2 - start2)]
    context = [
        (shape,),
        (w[0],),
        (t[0], t[1]),
        (tag[head1], tag[head2]),
        (label[head2], shape),
        (words.before[connective[:, 0]], words.after[stop1 - 1]),
        (word[start1],),
        (tag[verb1], tag[verb2], *subjects),
        (words.near(word, connective[:, 0], -1),),
        (word[verb2],),
        (word[start1] == w[0], word[verb1] == word[verb2], shape),
    ]
    features = Features(
        len(form),
        [
            form,
            *context,
            *((form, *item) for item in context),
            (w[0], w[1]),
            w[1],
            word[head1],
            word[head2],
            word[verb1],
            word[stop1 - 1],
            word[stop2 - 1],
            (word[start1], w[0]),
            (shape, *sizes),
            (shape, words.after[stop2 - 1]),
            (shape, w[0], t[1]),
        ],
    )
    bags = [
        spread(start, np.minimum(stop, start + BAG))
        for start, stop in ((start1, stop1), (body, stop2))
    ]
    for name, (rows, at), head in zip("12", bags, (head1, head2), strict=True):
        features.add_bag(f"words {name}", rows, (form[rows], word[at]), 2.5)
        features.add_bag(f"tags {name}", rows, (form[rows], tag[at], label[at]), 1.75)
        features.add_bag(f"any words {name}", rows, word[at], 1.2)
        if words.head is not None:
            rows, at = (column[words.head[at] == head[rows]] for column in (rows, at))
            features.add_bag(f"children {name}", rows, (label[at], word[at]), 1.5)
            features.add_bag(f"frame {name}", rows, (form[rows], label[at]), 1.5)
    rows, at = spread(connective[:, 0], connective[:, 1])
    features.add_bag("connective words", rows, word[at], 3)
    features.add_bag("connective", np.arange(len(form)), form, 3)
    # The words around the relation hint at its genre: steps of a story, or points of an argument.
    first = np.searchsorted(words.document, words.document[start2])
    last = np.searchsorted(words.document, words.document[start2], side="right")
    rows, at = spread(np.maximum(start2 - 40, first), np.minimum(start2 + 40, last))
    features.add_bag("context", rows, tag[at], 0.7)
    if words.vectors is not None:
        vectors = words.vectors_at(
            connective[:, 0], head1, head2, spans=[(start1, stop1), (start2, stop2)]
        )
        features.dense = Dense(vectors, 3)
    return features


@dataclass
class SenseLabeller:
    senses: list[str]
    models: list[Linear]  # for non-explicit relations, and for explicit ones

    def probabilities(self, words: Words, pairs: Pairs) -> Array:
        scores = np.zeros((len(pairs.anchor), len(self.senses)))
        for model, chosen in zip(self.models, _kinds(pairs), strict=True):
            if chosen.any():
                scores[chosen] = model.scores(describe(words, pairs.take(chosen)))
        return shares(scores)

    @classmethod
    def fit(cls, words: Words, gold: Sequence[Placed]) -> SenseLabeller:
        gold = [item for item in gold if len(item.connective) or not item.relation.explicit]
        counts = Counter(sense for item in gold for sense in item.relation.senses)
        floor = min(MIN_COUNT, max(counts.values()))
        senses = sorted(
            sense for sense, count in counts.items() if count >= floor and sense != "NoRel"
        )
        targets = np.array([[sense in item.relation.senses for sense in senses] for item in gold])
        pairs, models = as_pairs(gold), []
        for chosen in _kinds(pairs):
            folds = None if words.vectors is None else words.document[pairs.start2[chosen]] % 3
            models.append(
                Linear.fit(describe(words, pairs.take(chosen)), targets[chosen], 0.15, folds)[0]
            )
        return cls(senses, models)


def _kinds(pairs: Pairs) -> tuple[Array, Array]:
    explicit = pairs.connective[:, 1] > pairs.connective[:, 0]
    return ~explicit, explicit
