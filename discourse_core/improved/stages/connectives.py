"""Find connectives by matching strings, so that they need not be constituents."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit

from discourse_core.improved.stages.gold import Placed
from discourse_core.improved.stages.words import Words
from discourse_core.learning.arrays import Array
from discourse_core.learning.boosted import Boosted, Description
from discourse_core.learning.linear import Features
from discourse_core.learning.probe import Dense

# A connective is tried above the first probability, and reported alone above the second. Above the
# third it gets a relation even if its arguments are in doubt.
POSSIBLE, LIKELY, SURE = 0.3, 0.4, 0.65
LONGEST_GAP = 40  # words between the parts of "if … then"


def runs(rows: Array) -> tuple[int, int, int, int]:
    """A connective as the start and stop of its first part, then of its second, which may be empty.

    >>> runs(np.array([2, 3, 7])), runs(np.array([5]))
    ((2, 4, 7, 8), (5, 6, 6, 6))
    """
    parts = np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1)
    first, stop = int(parts[0][0]), int(parts[0][-1]) + 1
    return (
        (first, stop, int(parts[-1][0]), int(rows[-1]) + 1)
        if parts[1:]
        else (first, stop, stop, stop)
    )


def form_of(words: Words, spans: Array) -> Array:
    """One number for each connective's words."""
    form = np.zeros(len(spans), np.int64)
    for start, stop in spans.T.reshape(2, 2, -1):
        for offset in range(4):
            form = form * 31 + words.word.take(start + offset, mode="clip") * (
                start + offset < stop
            )
    return form


@dataclass
class ConnectiveFinder:
    forms: list[list[list[int]]]  # the codes of the words of each part
    model: Boosted | None = None

    @cached_property
    def _by_first_word(self) -> dict[int, list[list[list[int]]]]:
        index = defaultdict(list)
        for form in self.forms:
            index[form[0][0]].append(form)
        return index

    def candidates(self, words: Words) -> Array:
        """Every match of a known connective, as rows in the form that ``runs`` gives."""
        text, found = words.word.tolist(), []
        starts = np.flatnonzero(np.isin(words.word, list(self._by_first_word)))
        for at, limit in zip(starts.tolist(), words.stop[starts].tolist(), strict=True):
            for first, second in self._by_first_word[text[at]]:
                stop = at + len(first)
                if stop > limit or text[at:stop] != first:
                    continue
                if not second:
                    found.append((at, stop, stop, stop))
                elif second[0] in (ahead := text[stop + 1 : min(limit, stop + LONGEST_GAP)]):
                    later = ahead.index(second[0])
                    if ahead[later : later + len(second)] == second:
                        found.append((at, stop, stop + 1 + later, stop + 1 + later + len(second)))
        return np.array(found, dtype=int).reshape(-1, 4)

    def find(self, words: Words, edges: Array) -> tuple[Array, Array]:
        """The connectives in text order, and the probability of each."""
        spans = self.candidates(words)
        assert self.model is not None
        return choose(spans, expit(self.model.scores(describe(words, edges, spans))))

    @classmethod
    def fit(
        cls, words: Words, edges: Array, gold: Sequence[Placed], folds: Array, seed: int
    ) -> tuple[ConnectiveFinder, tuple[Array, Array]]:
        """The finder, and what its linear part finds in training documents that it has not seen."""
        truth = {runs(item.connective) for item in gold if len(item.connective)}
        seen = {
            (tuple(words.word[a:b].tolist()), tuple(words.word[c:d].tolist()))
            for a, b, c, d in truth
        }
        finder = cls([[list(first), list(second)] for first, second in sorted(seen)])
        spans = finder.candidates(words)
        right = np.array([tuple(span) in truth for span in spans.tolist()], dtype=bool)
        description = describe(words, edges, spans)
        finder.model, odds = Boosted.fit(description, right, folds[spans[:, 0]], 0.3, 200, seed, 15)
        return finder, choose(spans, expit(odds))


def choose(spans: Array, probabilities: Array) -> tuple[Array, Array]:
    """The likely candidates. Of two that overlap, the likelier wins, or the longer if both are sure."""
    likely = np.flatnonzero(probabilities > POSSIBLE)
    length = spans[:, 1] - spans[:, 0] + spans[:, 3] - spans[:, 2]
    kept = []
    taken: set[int] = set()
    for at in likely[np.argsort(-(probabilities + 0.2 * length)[likely], kind="stable")].tolist():
        a, b, c, d = spans[at].tolist()
        if taken.isdisjoint(rows := [*range(a, b), *range(c, d)]):
            kept.append(at)
            taken.update(rows)
    kept.sort()
    return spans[kept], probabilities[kept]


def describe(words: Words, edges: Array, spans: Array) -> Description:
    first, last, second = spans[:, 0], spans[:, 1] - 1, np.minimum(spans[:, 2], words.size - 1)
    form, paired = form_of(words, spans), spans[:, 3] > spans[:, 2]
    w, t, label = (
        {d: words.near(column, first if d < 0 else last, d) for d in (-2, -1, 1, 2, 3)}
        for column in (words.word, words.tag, words.label)
    )
    tag, own, before, after = (
        words.tag[first],
        words.label[first],
        words.before[first],
        words.after[last],
    )
    previous, following = words.verbs_around[0][first], words.verbs_around[1][last]
    opens = first == words.start[first]
    # Whether this candidate is part of a longer one, as "if" is of "if … then" and "even if".
    length = spans[:, 1] - first + spans[:, 3] - spans[:, 2]
    longest = np.zeros(words.size + 1, int)
    for at in first, last, np.where(paired, second, -1):
        np.maximum.at(longest, at, length)
    inside = longest[first] > length
    context = [
        tag,
        own,
        w[-1],
        w[1],
        t[-1],
        t[1],
        (t[1], t[2]),
        (t[-2], t[-1]),
        (t[-1], t[1]),
        inside,
        (before, opens),
        (after, opens),
        (t[1], t[2], t[3]),
        (label[1], label[2]),
        label[-1],
        (words.tag[previous], words.tag[following], np.minimum(following - last, 5)),
        (words.before[second] * paired, words.near(words.tag, second, 1) * paired),
    ]
    numbers = [
        length,
        paired,
        inside,
        opens,
        first - words.start[first],
        words.stop[first] - last,
        following - last,
        first - previous,
        *edges[first].T,
        *edges[last + 1].T,
        edges[second, 1] * paired,
        *(words.totals[first] - words.totals[words.start[first]]).T,
        *(words.totals[words.stop[first]] - words.totals[last]).T,
        words.new_paragraph[words.start[first]],
    ]
    categories = [form, tag, own, t[-1], t[1], t[2], label[1], before, after, words.tag[following]]
    if words.head is not None:
        head = words.head[words.head_of(first, last + 1)]
        top, (low, high) = words.head[head], words.subtree
        has = np.zeros((words.size, 2))
        np.maximum.at(has, words.head, np.column_stack([words.is_subject, words.is_verb]))
        context += [
            (own, words.label[head]),
            (own, words.tag[head]),
            words.word[head],
            words.word[top],
            (words.label[head], words.tag[head], words.tag[top]),
            (words.label[head], words.label[top]),
            (words.label[head], has[head, 0], has[head, 1], low[head] == first),
        ]
        numbers += [
            head - first,
            head - top,
            high[head] - first,
            first - low[head],
            words.depth[head],
            *has[head].T,
            *has[top].T,
            *(words.totals[high[head]] - words.totals[low[head]]).T,
            high[top] - top,
            np.bincount(words.head, minlength=words.size)[top],
        ]
        categories += [words.label[head], words.tag[head], words.label[top], words.tag[top]]
    joined = [(form, *(item if isinstance(item, tuple) else (item,))) for item in context]
    features = Features(len(spans), [form, *context, *joined])
    if words.vectors is not None:
        features.dense = Dense(words.vectors_at(first, last + 1), 2)
    return Description(features, numbers, categories)
