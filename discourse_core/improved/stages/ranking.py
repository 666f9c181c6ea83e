"""Describe a candidate pair of arguments as a whole, and pick the best of its rivals."""

import numpy as np

from discourse_core.improved.stages.boundaries import SPLITS
from discourse_core.improved.stages.candidates import Pairs
from discourse_core.improved.stages.connectives import form_of
from discourse_core.improved.stages.words import Words
from discourse_core.learning.arrays import Array, codes
from discourse_core.learning.boosted import Description
from discourse_core.learning.linear import Features
from discourse_core.learning.probe import CHUNK, Dense


def heads(words: Words, pairs: Pairs) -> tuple[Array, Array]:
    """The highest word of each argument. Of an Arg1 in two pieces, the higher piece's."""
    _, start1, stop1, start2, stop2, connective = pairs
    around = (start1 < start2) & (stop2 < stop1)
    left = words.head_of(start1, np.where(around, start2, stop1))
    right = words.head_of(np.where(around, stop2, start1), stop1)
    body = np.where(
        (connective[:, 0] == start2) & (connective[:, 1] < stop2), connective[:, 1], start2
    )
    return np.where(words.depth[right] < words.depth[left], right, left), words.head_of(body, stop2)


def layout(words: Words, pairs: Pairs) -> Array:
    """0 if Arg1 is first, 1 if Arg2 is, 2 if Arg1 surrounds it; else 2 + the sentences between."""
    apart = words.sentence[pairs.start2] - words.sentence[pairs.stop1 - 1]
    within = np.select([pairs.stop1 <= pairs.start2, pairs.start1 >= pairs.stop2], [0, 1], 2)
    return np.where(apart > 0, 2 + np.minimum(apart, 4), within)


def describe(words: Words, edges: Array, found: tuple[Array, Array], pairs: Pairs) -> Description:
    """``found`` holds the text's connectives and their probabilities."""
    _, start1, stop1, start2, stop2, connective = pairs
    form, shape, at = form_of(words, connective), layout(words, pairs), connective[:, 0]
    head1, head2 = heads(words, pairs)
    word, tag, label = words.word, words.tag, words.label
    inner = words.index > words.start
    marker, strength = np.zeros(words.size + 1, np.int64), np.zeros(words.size + 1)
    marker[found[0][:, 0]], strength[found[0][:, 0]] = form_of(words, found[0]), found[1]
    # Running totals of what lies inside a span: likely splits, connectives, verbs and so on.
    splits = np.where(inner, np.exp(np.minimum(edges[:-1, SPLITS], 0)), 0)
    inside = np.column_stack(
        [np.r_[0, np.cumsum(splits)], np.r_[0, np.cumsum(strength[:-1])], words.totals]
    )
    low, high = np.minimum(start1, start2), np.maximum(stop1, stop2)

    def beyond(column: Array, stop: Array) -> Array:
        return words.near(column, stop - 1, 1)

    lead, opening = words.near(word, low, -1), word[start1]
    next1, next2 = beyond(word, stop1), beyond(word, stop2)
    # A clause still to come in the connective's sentence is a likelier Arg1 than an earlier sentence.
    restarts = np.r_[0, np.cumsum((words.before > 0) & inner & _opens_clause(words))]
    later = np.minimum(
        restarts[words.stop[at]] - restarts[np.minimum(connective[:, 1] + 1, words.stop[at])], 2
    )
    numbers = [
        later,
        restarts[stop2] - restarts[start2 + 1],
        shape,
        stop1 - start1,
        stop2 - start2,
        at - start2,
        stop2 - connective[:, 1],
        low - words.start[low],
        words.stop[high - 1] - high,
        words.depth[head1],
        words.depth[head2],
        words.paragraph[start1] != words.paragraph[start2],
        words.new_paragraph[words.start[start1]],
        strength[start1],
        strength[start2],
        *(strength[gap] * ~words.new_document[gap] for gap in (stop2, stop1)),
        *(column for gap in (start1, stop1, start2, stop2) for column in edges[gap].T),
        *(inside[stop1] - inside[start1 + 1]).T,
        *(inside[stop2] - inside[start2 + 1]).T,
        *(inside[low] - inside[words.start[low]])[:, :4].T,
        *(inside[words.stop[high - 1]] - inside[high])[:, :4].T,
        tag[head1] == tag[head2],
        tag[start1] == tag[np.minimum(connective[:, 1], stop2 - 1)],
        _shared(words, pairs, shape),
    ]
    categories = [
        form,
        tag[head1],
        tag[head2],
        label[head1],
        label[head2],
        tag[start1],
        tag[start2],
        words.before[start1],
        words.after[stop2 - 1],
        words.after[stop1 - 1],
        marker[start1],
        marker[start2],
        marker[high] * ~words.new_document[high],
        beyond(tag, high),
    ]
    templates = [
        (form, shape, later, at == words.start[at]),
        (label[at], tag[at], shape, later, at == words.start[at]),
        (form, shape),
        (form, shape, at == start2, words.before[at]),
        (shape, opening),
        (shape, lead),
        (form, shape, opening),
        (form, shape, lead),
        (form, shape, next2),
        (shape, next2),
        (shape, next1),
        (form, shape, words.after[stop2 - 1], beyond(tag, stop2)),
        (shape, word[start2]),
        (form, shape, tag[head1], tag[head2]),
        (form, shape, label[head1], label[head2]),
        (shape, word[head1]),
        (shape, word[head2]),
        (shape, word[start2], words.near(tag, start2, 1)),
        (shape, words.before[start1], tag[start1], words.near(tag, start1, -1)),
        (shape, tag[start1], tag[np.minimum(connective[:, 1], stop2 - 1)], form),
        (shape, words.before[start2], word[start2], tag[stop1 - 1]),
        (shape, word[stop1 - 1]),
        (form, shape, word[words.start[at]]),
        (shape, words.after[stop1 - 1], words.after[stop2 - 1]),
    ]
    if words.head is not None:
        (left, right), above = words.subtree, words.head[head2]
        ahead = words.phrases[0].take(high, mode="clip")
        behind = words.phrases[1][np.maximum(low - 1, 0)]
        has_ahead, has_behind = high < words.stop[high - 1], low > words.start[low]

        def whose(index: Array) -> Array:
            held = (low <= index) & (index < high)
            in2 = (start2 <= index) & (index < stop2)
            return np.select([index == head1, index == head2, in2, held], [1, 2, 3, 4], 5)

        link, ahead_link = whose(above), whose(words.head[ahead]) * has_ahead
        behind_link = whose(words.head[behind]) * has_behind
        numbers += [
            link,
            whose(words.head[head1]),
            above == words.head[head1],
            ahead_link,
            behind_link,
            (words.head[ahead] == above) & has_ahead,
            whose(words.head[at]),
            left[head2] - start2,
            right[head2] - stop2,
            left[head1] - low,
            right[head1] - high,
            left[above] - low,
            right[above] - high,
        ]
        categories += [label[ahead] * has_ahead, label[behind] * has_behind, label[words.head[at]]]
        templates += [
            (form, shape, link, label[head2]),
            (shape, label[ahead] * has_ahead, ahead_link, next2),
            (shape, label[behind] * has_behind, behind_link, label[head1]),
            (form, shape, left[head2] == start2, right[head2] == stop2, left[head1] == low),
        ]
    features = Features(len(at), templates)
    if words.vectors is not None:
        for one, other in (
            (head1, head2),
            (start1, np.minimum(connective[:, 1], stop2 - 1)),
            (low, head2),
        ):
            numbers.append(_similarity(words.vectors, one, other))
        features.dense = Dense(words.vectors_at(start2, low, spans=[(start1, stop1)]), 5)
    return Description(features, numbers, categories)


def _opens_clause(words: Words) -> Array:
    """Whether a noun phrase starts at each word, with a finite verb soon after."""
    ahead = words.totals[np.minimum(words.index + 6, words.stop), 1] - words.totals[:-1, 1]
    return np.isin(words.tag, codes("PRP PRP$ DT NN NNS NNP EX r n".split())) & (ahead > 0)


def _similarity(vectors: Array, one: Array, other: Array) -> Array:
    """How close the vectors of two words are."""
    couples, which = np.unique(np.column_stack([one, other]), axis=0, return_inverse=True)
    parts = np.array_split(couples, 1 + len(couples) // CHUNK)
    return np.concatenate(
        [np.abs(np.diff(vectors[part].astype("f4"), axis=1)).mean(axis=(1, 2)) for part in parts]
    )[which]


def _shared(words: Words, pairs: Pairs, shape: Array) -> Array:
    """For sentences apart: how many of the later one's rare words were last seen in the earlier."""
    order = np.lexsort((words.index, words.first3 + words.last2, words.document))
    same = np.diff((words.first3 + words.last2 + (words.document << 34))[order], prepend=-1) == 0
    previous = np.full(words.size, -1)
    previous[order[same]] = order[np.flatnonzero(same) - 1]
    long = (words.last4 != words.word) & (previous >= 0)
    back = np.where(long, words.sentence - words.sentence[previous], 0)
    running = np.vstack([np.zeros(5), np.cumsum(back[:, None] == np.arange(5), axis=0)])
    apart = np.maximum(shape - 2, 0)
    return (running[pairs.stop2, apart] - running[pairs.start2, apart]) * (apart > 0)


def best_of_rivals(anchor: Array, scores: Array) -> Array:
    """The index of each anchor's best candidate."""
    order = np.lexsort((-scores, anchor))
    return order[np.unique(anchor[order], return_index=True)[1]]
