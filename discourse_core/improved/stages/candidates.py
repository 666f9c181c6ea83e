"""Candidate pairs of arguments, built from the likely boundaries."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import log_expit

from discourse_core.improved.stages.boundaries import OPENS, SPLITS
from discourse_core.improved.stages.gold import Placed
from discourse_core.improved.stages.words import Words
from discourse_core.learning.arrays import Array

REACH = 60  # words searched for boundaries on each side
FLOOR = -5.0  # the log odds under which a gap is no boundary


class Pairs(NamedTuple):
    """Arg2 is ``start2:stop2``. Arg1 is ``start1:stop1`` less Arg2. Both leave out the connective.

    So Arg1 may lie before Arg2, after it, or around it. ``anchor`` groups the rivals.
    """

    anchor: Array
    start1: Array
    stop1: Array
    start2: Array
    stop2: Array
    connective: Array  # rows of four, as ``runs`` gives; empty ranges for no connective

    def take(self, chosen: Array) -> Pairs:
        return Pairs(*(column[chosen] for column in self))

    @staticmethod
    def join(*parts: Pairs) -> Pairs:
        whole = Pairs(*map(np.concatenate, zip(*parts, strict=True)))
        return whole.take(np.argsort(whole.anchor, kind="stable"))


@dataclass
class Conventions:
    """What the training corpus does. GDTB, PDTB and TED-CDB all differ."""

    sentences_back: int  # how far an Arg1 may lie from its connective
    partial_sentences: bool  # whether arguments in different sentences may be parts of them
    across_paragraphs: bool  # whether a non-explicit relation may cross a paragraph break
    arg2_first: bool  # whether a non-explicit relation may have its Arg2 first

    @classmethod
    def learn(cls, words: Words, gold: Sequence[Placed]) -> Conventions:
        apart = [g for g in gold if words.sentence[g.arg1[0]] != words.sentence[g.arg2[0]]]
        back = [
            words.sentence[g.arg2[0]] - words.sentence[g.arg1[-1]]
            for g in apart
            if g.relation.explicit
        ]
        partial = [
            len({*g.arg2.tolist(), *g.connective.tolist()})
            < words.stop[g.arg2[-1]] - words.start[g.arg2[0]]
            for g in apart
        ]
        crossing = [
            words.paragraph[g.arg1[0]] != words.paragraph[g.arg2[0]]
            for g in apart
            if not g.relation.explicit
        ]
        return cls(
            int(np.clip(np.quantile(back or [1], 0.9), 1, 4)),
            bool(np.mean(partial or [0]) > 0.1),
            bool(np.mean(crossing or [0]) > 0.05),
            bool(
                np.mean([g.arg2[0] < g.arg1[0] for g in gold if not g.relation.explicit] or [0])
                > 0.03
            ),
        )


def _nearby(words: Words, odds: Array, at: Array, side: int, count: int) -> tuple[Array, Array]:
    """The sentence's edge on one side of the gaps ``at``, then the likeliest gaps on that side."""
    inner = np.minimum(at, words.size - 1) if side < 0 else at - 1
    edge = (words.start if side < 0 else words.stop)[inner]
    gaps = at[:, None] + side * np.arange(1, REACH + 1)
    scores = odds.take(gaps, mode="clip")
    scores = np.where((side * (edge[:, None] - gaps) > 0) & (scores > FLOOR), scores, -np.inf)
    best = np.argsort(0.03 * np.arange(REACH) - scores, axis=1, kind="stable")[:, :count]
    gaps, scores = (np.take_along_axis(values, best, 1) for values in (gaps, scores))
    return np.column_stack([edge, gaps]), np.column_stack([0 * edge, log_expit(scores)])


def _best(connective: Array, grid: Sequence[Array], prior: Array, keep: int) -> Pairs:
    """The ``keep`` likeliest cells of each anchor's grid that leave both arguments a word."""
    *grid, prior = (a.reshape(len(connective), -1) for a in np.broadcast_arrays(*grid, prior))
    start1, stop1, start2, stop2 = grid
    marks = connective.T[:, :, None]
    size2 = stop2 - start2 - _overlap(start2, stop2, marks)
    size1 = (
        stop1
        - start1
        - _overlap(start1, stop1, marks)
        - size2 * (start1 <= start2) * (stop2 <= stop1)
    )
    prior = np.where((size1 > 0) & (size2 > 0), prior, -np.inf)
    order = np.argsort(-prior, axis=1, kind="stable")[:, :keep]
    anchor, rank = np.nonzero(np.take_along_axis(prior, order, 1) > -12)
    start1, stop1, start2, stop2 = (side[anchor, order[anchor, rank]] for side in grid)
    return Pairs(anchor, start1, stop1, start2, stop2, connective[anchor])


def _overlap(start: Array, stop: Array, marks: Array) -> Array:
    inside = np.clip(marks, start, stop)
    return inside[1] - inside[0] + inside[3] - inside[2]


def _inside_explicit(words: Words, edges: Array, spans: Array, keep: int) -> Pairs:
    first, stop, second = spans[:, 0], spans[:, 1], spans[:, 2]
    paired = spans[:, 3] > second
    anywhere, never = edges.max(axis=1), np.full((len(spans), 1), -np.inf)
    # Arg2 opens at the connective, at its second part, or earlier if the connective is an adverb.
    earlier, odds = _nearby(words, edges[:, [OPENS, SPLITS]].max(axis=1), first, -1, 2)
    at_split = log_expit(edges[first, SPLITS])[:, None]
    start2 = np.column_stack([first, second, earlier])
    odds = np.where(earlier < first[:, None], odds - 1 - np.exp(at_split) * 3, -np.inf)
    opening = np.column_stack([0 * first, np.where(paired[:, None], 0, never), odds])
    # It closes at a later boundary, or at the connective, as 的时候 does.
    later, odds = _nearby(words, anywhere, stop, 1, 5)
    stop2 = np.column_stack([later, second, stop, spans[:, 3]])
    trailing = np.where(stop < words.stop[first], log_expit(anywhere[stop]), -np.inf)
    repeated = (later == second[:, None]) | (later == spans[:, 3:])
    closing = np.column_stack(
        [
            np.where(repeated & paired[:, None], -np.inf, odds),
            *np.where(paired, 0, never.T),
            trailing,
            *np.where(paired, 0, never.T),
        ]
    )
    lefts, left_odds = _nearby(words, anywhere, first, -1, 5)
    rights, right_odds = _nearby(words, anywhere, stop, 1, 6)

    start2, opening = start2[:, :, None, None], opening[:, :, None, None]
    stop2, closing = stop2[:, None, :, None], closing[:, None, :, None]
    lefts, left_odds, rights, right_odds = (
        a[:, None, None, :] for a in (lefts, left_odds, rights, right_odds)
    )
    core = opening + closing + np.where(stop2 > start2, 0, -np.inf)
    left_odds = np.where(lefts < start2, left_odds, -np.inf)
    right_odds = np.where(rights > stop2, right_odds, -np.inf)
    before = _best(spans, (lefts, start2, start2, stop2), core + left_odds, keep)
    fronted = np.where(start2 <= first[:, None, None, None], 0, -np.inf)
    after = _best(spans, (stop2, rights, start2, stop2), core + right_odds + fronted, keep // 2)
    outer = core[:, :1, :, :, None] + left_odds[:, :1, :, :, None] + right_odds[:, :1, :, None, :]
    grid = lefts[..., None], rights[..., None, :], start2[:, :1, :, :, None], stop2[..., None]
    return Pairs.join(before, after, _best(spans, grid, outer, keep // 2))


def _across(words: Words, edges: Array, spans: Array, back: int, conventions: Conventions) -> Pairs:
    """Arg2 in the anchor's sentence, and Arg1 in an earlier one of the same document."""
    at, parts = spans[:, 0], []
    stop1, count = words.start[at], 2 * conventions.partial_sentences
    stop2, closing = _nearby(words, edges.max(axis=1), at + 1, 1, count)
    for _ in range(back):
        last = np.maximum(stop1 - 1, 0)
        possible = np.where((stop1 > 0) & (words.document[last] == words.document[at]), 0, -np.inf)
        start1, opening = _nearby(words, edges.max(axis=1), last, -1, count)
        prior = possible[:, None, None] + opening[:, :, None] + closing[:, None, :]
        grid = (
            start1[:, :, None],
            stop1[:, None, None],
            words.start[at][:, None, None],
            stop2[:, None, :],
        )
        parts.append(_best(spans, grid, prior, 4))
        stop1 = words.start[last]
    return Pairs.join(*parts)


def explicit_pairs(words: Words, edges: Array, spans: Array, conventions: Conventions) -> Pairs:
    """The rivals for the arguments of each connective."""
    if not len(spans):
        return no_pairs()
    across = _across(words, edges, spans, conventions.sentences_back, conventions)
    return Pairs.join(_inside_explicit(words, edges, spans, 14), across)


def non_explicit_pairs(words: Words, edges: Array, conventions: Conventions) -> Pairs:
    """The rivals at the start of each sentence, and at each likely split inside one."""
    opens = words.index == words.start
    parts = [no_pairs()]
    if len(at := np.flatnonzero(opens & (~words.new_paragraph | conventions.across_paragraphs))):
        pairs = _across(words, edges, np.repeat(at[:, None], 4, 1), 1, conventions)
        parts.append(pairs._replace(anchor=at[pairs.anchor]))
    if len(at := np.flatnonzero(~opens & (edges[:-1, SPLITS] > -2.5))):
        lefts, left_odds = _nearby(words, edges.max(axis=1), at, -1, 3)
        rights, right_odds = _nearby(words, edges.max(axis=1), at, 1, 3)
        grid = lefts[:, :, None], at[:, None, None], at[:, None, None], rights[:, None, :]
        prior = left_odds[:, :, None] + right_odds[:, None, :]
        pairs = _best(np.repeat(at[:, None], 4, 1), grid, prior, 5)
        parts.append(pairs := pairs._replace(anchor=at[pairs.anchor]))
        if conventions.arg2_first:
            parts.append(Pairs(pairs.anchor, *pairs[3:5], *pairs[1:3], pairs.connective))
    return Pairs.join(*parts)


def no_pairs() -> Pairs:
    return Pairs(*np.zeros((5, 0), int), np.zeros((0, 4), int))  # type: ignore[call-arg]


def signatures(words: Words, pairs: Pairs) -> tuple[Array, Array, Array]:
    """A random mark for each word, and their sum over each argument: equal sums, equal words."""
    marks = np.random.default_rng(0).integers(2**38, size=words.size)
    running = np.r_[0, np.cumsum(marks)]

    def total(start: Array, stop: Array) -> Array:
        inside = running[np.clip(pairs.connective, start[:, None], stop[:, None])]
        return running[stop] - running[start] - inside @ [-1, 1, -1, 1]

    second = total(pairs.start2, pairs.stop2)
    around = (pairs.start1 <= pairs.start2) & (pairs.stop2 <= pairs.stop1)
    return marks, total(pairs.start1, pairs.stop1) - second * around, second


def are_gold(words: Words, pairs: Pairs, gold: Sequence[Placed]) -> Array:
    """Whether each pair has exactly the words of some gold relation's arguments."""
    marks, first, second = signatures(words, pairs)
    truth = {(int(marks[item.arg1].sum()), int(marks[item.arg2].sum())) for item in gold}
    return np.array(
        [key in truth for key in zip(first.tolist(), second.tolist(), strict=True)], bool
    )
