"""Where, inside a sentence, a relation may open, pass from one argument to the other, or close."""

from collections.abc import Sequence

import numpy as np

from discourse_core.improved.stages.gold import Placed
from discourse_core.improved.stages.words import Words
from discourse_core.learning.arrays import Array
from discourse_core.learning.linear import Features, Linear, Template
from discourse_core.learning.probe import Dense

OPENS, SPLITS, CLOSES = range(3)  # each is said of the gap before a word
EDGE = 9.0  # stands for the log odds at the edge of a sentence


def describe(words: Words) -> Features:
    at = words.index
    w, t, label = (words.window(c, at, 2) for c in (words.word, words.tag, words.label))
    previous, following = words.verbs_around
    mark, ahead = words.before, np.minimum(following - at, 5)
    so_far = np.minimum(words.totals[at] - words.totals[words.start], 2)
    to_come = np.minimum(words.totals[words.stop] - words.totals[at], 2)
    opener = np.maximum.accumulate(np.r_[0, at * ((mark > 0) | (at == words.start))][:-1])
    templates: list[Template] = [
        w[-1],
        w[0],
        w[1],
        (w[-1], w[0]),
        (w[0], w[1]),
        (mark, w[0]),
        (mark, w[-1]),
        (w[0], t[1]),
        (w[0], t[1], t[2]),
        (t[-1], mark, t[0]),
        (t[-2], t[-1], mark, t[0]),
        (mark, t[0], t[1], t[2]),
        (mark, t[0], words.tag[following], ahead),
        (w[0], words.tag[following], ahead),
        (mark, t[0], so_far[:, 0], to_come[:, 0]),
        (mark, t[0], so_far[:, 1], to_come[:, 1]),
        (mark, words.word[opener]),
        (mark, words.word[words.start], so_far[:, 3]),
        (words.word[previous], np.minimum(at - previous, 3)),
        (mark, np.minimum(at - opener, 8)),
        (mark, label[-1], label[0]),
        (w[0], label[0], label[1]),
        (mark, label[0], words.label[following]),
    ]
    if words.head is not None:
        opening, closing = words.phrases[0], np.roll(words.phrases[1], 1)
        low, high = words.subtree
        starts, ends, above = words.label[opening], words.label[closing], words.head[opening]
        verbs = np.minimum(words.totals[high[opening]] - words.totals[low[opening]], 2)
        templates += [
            (starts, w[0]),
            (starts, ends, mark),
            (starts, words.tag[opening], words.tag[above]),
            (ends, words.tag[closing], words.head[closing] >= at),
            (starts, words.word[above]),
            (starts, words.label[above], above < at),
            (starts, verbs[:, 0], verbs[:, 2], t[0]),
            (ends, words.word[low[closing]]),
            (starts, words.word[low[words.head[closing]]]),
        ]
    features = Features(words.size, templates)
    if words.vectors is not None:
        features.dense = Dense(words.vectors_at(at, at - 1), 1)
    return features


def gold_edges(words: Words, gold: Sequence[Placed]) -> Array:
    """The gaps that gold relations use. A connective goes with the argument that it touches."""
    edges = np.zeros((words.size + 1, 3), dtype=bool)
    for _, arg1, arg2, connective in gold:
        second = set(arg2.tolist())
        marker = set(connective.tolist())
        start, stop = min(second), max(second) + 1
        while start - 1 in marker:
            start -= 1
        while stop in marker and stop < arg1[0]:
            stop += 1
        low, high = min(start, arg1[0], *marker), max(stop, arg1[-1] + 1)
        edges[low, OPENS] = edges[high, CLOSES] = True
        edges[[at for at in (start, stop) if low < at < high], SPLITS] = True
    return edges[:-1] & (words.index > words.start)[:, None]


def fit_boundaries(words: Words, gold: Sequence[Placed], folds: Array) -> tuple[Linear, Array]:
    """The model, and its held-out log odds for each gap."""
    model, odds = Linear.fit(describe(words), gold_edges(words, gold), 0.2, folds, min_count=3)
    return model, _with_edges(words, odds)


def find_boundaries(words: Words, model: Linear) -> Array:
    """The three log odds of the gap before each word, and of the one after the last."""
    return _with_edges(words, model.scores(describe(words)))


def _with_edges(words: Words, odds: Array) -> Array:
    return np.vstack([np.where((words.index > words.start)[:, None], odds, EDGE), [EDGE] * 3])
