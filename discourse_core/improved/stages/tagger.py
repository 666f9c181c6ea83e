"""Syntax for raw English, by linear models: parts of speech, dependency labels, then heads."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from discourse_core.improved.stages.ranking import best_of_rivals
from discourse_core.improved.stages.words import Words
from discourse_core.learning.arrays import Array, code, codes
from discourse_core.learning.linear import Features, Linear, Template

MIN_SHARE = 0.0002  # a rarer tag is never predicted
# A word's head is sought among this many words of each kind, before it and after it.
HEAD_KINDS = {
    "VB VBD VBG VBN VBP VBZ": (3, 2),
    "NN NNS NNP NNPS PRP CD": (3, 3),
    "JJ JJR RB": (1, 1),
}


def _spelling(words: Words) -> list[Template]:
    w, end, shape = (
        words.window(c, words.index, 2) for c in (words.word, words.last3, words.shape)
    )
    return [
        w[-2],
        w[-1],
        w[0],
        w[1],
        w[2],
        (w[-1], w[0]),
        (w[0], w[1]),
        end[-1],
        end[0],
        end[1],
        words.last1,
        words.last2,
        words.last4,
        words.first3,
        (shape[0], words.index == words.start),
        shape[-1],
        shape[1],
        (words.before, shape[0]),
        (words.after, words.last2),
    ]


def _tags_around(words: Words) -> list[Template]:
    """A second look at each tag, now that its neighbours have one."""
    t, previous = words.window(words.tag, words.index, 2), words.verbs_around[0]
    return [
        words.word,
        words.last3,
        words.shape,
        t[0],
        (t[-1], t[0]),
        (t[0], t[1]),
        (t[-2], t[-1]),
        (t[1], t[2]),
        (t[-1], words.word),
        (words.word, t[1]),
        (t[-1], t[1], words.last2),
        (t[0], words.word[previous]),
        (t[0], t[-1], words.tag[previous]),
    ]


def _function(words: Words) -> list[Template]:
    at = words.index
    w, t = words.window(words.word, at, 2), words.window(words.tag, at, 3)
    previous, following = words.verbs_around
    verbs = np.minimum(words.totals[at] - words.totals[words.start], 2)
    later = np.minimum(words.totals[words.stop] - words.totals[at + 1], 1)
    opener = np.maximum.accumulate(at * ((words.before > 0) | (at == words.start)))
    linker = words.linker
    main = np.minimum.accumulate(np.where(words.is_finite, at, words.size)[::-1])[::-1]
    main = np.minimum(np.r_[main[1:], words.size], words.stop - 1)
    return [
        w[0],
        (w[-1], t[0]),
        (w[-2], t[0]),
        (w[1], t[0]),
        (w[0], t[1]),
        (t[-1], t[0], t[1]),
        (t[-2], t[-1], t[0]),
        (t[0], t[1], t[2]),
        (t[-3], t[-2], t[0]),
        (t[0], t[2], t[3]),
        (t[0], words.before),
        (t[0], words.after),
        (t[0], verbs[:, 0], verbs[:, 1], later[:, 1]),
        (t[0], words.word[previous]),
        (t[0], words.tag[previous], np.minimum(at - previous, 5)),
        (t[0], words.tag[following], np.minimum(following - at, 5)),
        (t[0], words.word[opener]),
        (t[0], words.word[linker], previous > linker),
        (w[0], words.word[following]),
        (t[0], words.word[linker], verbs[:, 1], later[:, 1]),
        (t[0], words.before[opener], words.tag[opener], verbs[:, 1]),
        (t[0], words.word[words.start], verbs[:, 1], verbs[:, 3]),
        (w[0], np.minimum(main - at, 6), linker[main] == at),
    ]


# The column to fill, its templates, C, and the count under which a feature is dropped.
STEPS = (("tag", _spelling, 0.12, 2), ("tag", _tags_around, 0.05, 3), ("label", _function, 0.05, 4))


def _arcs(words: Words) -> tuple[Array, Array, Features]:
    """Each word with each of its possible heads. A root is its own head."""
    at = words.index
    roots = np.flatnonzero(words.label == code("root"))
    groups = [
        (np.flatnonzero(np.isin(words.tag, codes(k.split()))), n) for k, n in HEAD_KINDS.items()
    ]
    columns = [at]
    for members, (back, ahead) in [*groups, (roots, (1, 1))]:
        padded = np.r_[-1, members, -1]
        before, after = np.searchsorted(members, at), np.searchsorted(members, at, side="right") + 1
        columns += [padded.take(before - step, mode="clip") for step in range(back)]
        columns += [padded.take(after + step, mode="clip") for step in range(ahead)]
    table = np.column_stack(columns)
    word, rank = np.nonzero((table >= words.start[:, None]) & (table < words.stop[:, None]))
    head = table[word, rank]
    tag, label = words.tag, words.label
    kind = label[word] * 32 + rank
    between = np.minimum(np.abs(words.totals[head] - words.totals[word]), 2).astype(int)
    distance = np.log2(np.abs(head - word) + 1).astype(int)
    before, after = words.near(tag, at, -1), words.near(tag, at, 1)
    linker = words.linker
    passed = np.r_[0, np.cumsum(np.isin(label, codes(["mark", "cc"])))]
    passed = np.minimum(np.abs(passed[head] - passed[word]), 2)
    return (
        word,
        head,
        Features(
            len(word),
            [
                (kind, label[head]),
                (kind, tag[word], tag[head]),
                (kind, distance, between[:, 3]),
                (label[word], head > word, label[head], between[:, 0], between[:, 2]),
                (label[word], words.word[head], head > word),
                (kind, words.word[word]),
                (kind, before[word], before[head]),
                (kind, after[word], after[head]),
                (rank, tag[word], tag[head], between[:, 0], between[:, 3]),
                (kind, passed, label[head]),
                (rank, tag[word], words.word[linker[word]], label[head]),
                (rank, tag[word], before[word], tag[head]),
                (words.word[linker[word]], words.word[head], tag[word], head > word),
                (kind, words.word[linker[head]], linker[head] == linker[word]),
            ],
        ),
    )


def _attach(words: Words, word: Array, head: Array, scores: Array) -> None:
    heads = head[best_of_rivals(word, scores)]
    above, lowest = heads, np.minimum(heads, words.index)
    for _ in range(6):  # break each cycle at its first word, which becomes a root
        lowest, above = np.minimum(lowest, lowest[above]), above[above]
    heads[lowest[above]] = lowest[above]
    words.annotate("head", heads)


@dataclass
class Tagger:
    """Fills in the syntax of ``Words``."""

    steps: list[Linear]
    values: list[Array]
    heads: Linear | None = None

    def tag(self, words: Words) -> None:
        for (column, templates, *_), model, values in zip(
            STEPS, self.steps, self.values, strict=False
        ):
            words.annotate(
                column, values[model.scores(Features(words.size, templates(words))).argmax(1)]
            )
        if self.heads:
            word, head, features = _arcs(words)
            _attach(words, word, head, self.heads.scores(features)[:, 0])

    @classmethod
    def fit(cls, words: Words, gold: Words) -> Tagger:
        """Learn whatever syntax ``gold`` has, and leave held-out predictions of it in ``words``."""
        tagger, folds = cls([], []), words.document % 2
        for column, templates, c, rare in STEPS:
            if (truth := getattr(gold, column)).any():
                values, counts = np.unique(truth, return_counts=True)
                values = values[counts >= MIN_SHARE * words.size * (1 if column == "tag" else 10)]
                features = Features(words.size, templates(words))
                model, scores = Linear.fit(features, truth[:, None] == values, c, folds, True, rare)
                tagger.steps.append(model)
                tagger.values.append(values)
                words.annotate(column, values[scores.argmax(axis=1)])
        if gold.head is not None:
            word, head, features = _arcs(words)
            tagger.heads, scores = Linear.fit(
                features, gold.head[word] == head, 0.2, folds[word], min_count=4
            )
            _attach(words, word, head, scores[:, 0])
        return tagger
