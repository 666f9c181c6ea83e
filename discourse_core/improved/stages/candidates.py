"""Candidate pairs of arguments, built from the likely boundaries.

Each end of an argument has a few options. A candidate takes one option for each end, and its prior
is the sum of their log probabilities. The likeliest few candidates go on to the ranker.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.special import log_expit

from discourse_core.improved.stages.boundaries import Boundaries
from discourse_core.improved.stages.gold import Placed
from discourse_core.improved.stages.spans import Candidates, Connectives
from discourse_core.improved.stages.words import Words
from discourse_core.learning.arrays import Array

LEFT, RIGHT = -1, 1
REACH = 60  # words searched for boundaries on each side
DISTANCE_COST = 0.03  # in log odds, for each of those words
FLOOR = -5.0  # the log odds under which a gap is no boundary
LIKELY_SPLIT = -2.5  # and those over which a non-explicit relation is sought there
HOPELESS = -12.0  # the prior under which a candidate is dropped
NEVER = -np.inf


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
        swapped = [g.arg2[0] < g.arg1[0] for g in gold if not g.relation.explicit]
        return cls(
            sentences_back=int(np.clip(np.quantile(back or [1], 0.9), 1, 4)),
            partial_sentences=bool(np.mean(partial or [0]) > 0.1),
            across_paragraphs=bool(np.mean(crossing or [0]) > 0.05),
            arg2_first=bool(np.mean(swapped or [0]) > 0.03),
        )


class EndOptions(NamedTuple):
    """Where one end of an argument may lie. Both arrays are anchors × options."""

    gaps: Array
    priors: Array


def only(gaps: Array, prior: Array | float = 0.0, where: Array | bool = True) -> EndOptions:
    """One option for each anchor."""
    return EndOptions(gaps[:, None], np.where(where, prior + np.zeros(len(gaps)), NEVER)[:, None])


def either(*options: EndOptions) -> EndOptions:
    return EndOptions(*map(np.hstack, zip(*options, strict=True)))


def nearby(words: Words, odds: Array, at: Array, side: int, count: int) -> EndOptions:
    """The sentence's edge on one side of the gaps ``at``, then the likeliest gaps on that side."""
    edge = words.start.take(at, mode="clip") if side == LEFT else words.stop[at - 1]
    if not count:
        return only(edge)
    steps = np.arange(REACH)
    gaps = at[:, None] + side * (steps + 1)
    scores = odds.take(gaps, mode="clip")
    scores = np.where((side * (edge[:, None] - gaps) > 0) & (scores > FLOOR), scores, NEVER)
    best = np.argsort(DISTANCE_COST * steps - scores, axis=1, kind="stable")[:, :count]
    anchors = np.arange(len(at))[:, None]
    return either(only(edge), EndOptions(gaps[anchors, best], log_expit(scores[anchors, best])))


def combine(*ends: EndOptions) -> tuple[Array, Array, list[Array]]:
    """Every hopeful way to take one option for each end: its anchor, its prior, and its gaps."""
    anchor, prior = np.arange(len(ends[0].gaps)), np.zeros(len(ends[0].gaps))
    gaps: list[Array] = []
    for end in ends:  # extend each way so far by each option of the next end
        longer = prior[:, None] + end.priors[anchor]
        way, option = np.nonzero(longer > HOPELESS)
        anchor, prior = anchor[way], longer[way, option]
        gaps = [*(earlier[way] for earlier in gaps), end.gaps[anchor, option]]
    return anchor, prior, gaps


def likeliest(found: Candidates, prior: Array, keep: int, where: Array | bool = True) -> Candidates:
    """Each anchor's likeliest candidates, of those that leave both arguments a word."""
    size1, size2 = found.sizes()
    rows = np.flatnonzero(where & (size1 > 0) & (size2 > 0))
    rows = rows[np.lexsort((-prior[rows], found.anchor[rows]))]
    rank = np.arange(len(rows)) - np.searchsorted(found.anchor[rows], found.anchor[rows])
    return found[rows[rank < keep]]


def _by_anchor(groups: Sequence[Candidates]) -> Candidates:
    found = Candidates.join(groups)
    return found[np.argsort(found.anchor, kind="stable")]


def _arg2_ends(
    words: Words, odds: Boundaries, marker: Connectives
) -> tuple[EndOptions, EndOptions]:
    """Where the Arg2 of each connective may start, and where it may stop."""
    # It starts at the connective, at its later part, or earlier if the connective is an adverb.
    # The likelier a split at the connective itself, the less likely that is.
    gaps, priors = nearby(words, np.maximum(odds.opens, odds.splits), marker.start, LEFT, count=2)
    split = np.exp(log_expit(odds.splits[marker.start]))[:, None]
    earlier = EndOptions(
        gaps, np.where(gaps < marker.start[:, None], priors - 1 - split * 3, NEVER)
    )
    starts = either(only(marker.start), only(marker.later_start, where=marker.paired), earlier)
    # It stops at a later boundary, beside the later part, or at the connective, as with 的时候.
    gaps, priors = nearby(words, odds.any, marker.stop, RIGHT, count=5)
    beside = (gaps == marker.later_start[:, None]) | (gaps == marker.later_stop[:, None])
    stops = either(
        EndOptions(gaps, np.where(beside & marker.paired[:, None], NEVER, priors)),
        only(marker.later_start, where=marker.paired),
        only(marker.stop, log_expit(odds.any[marker.stop]), marker.stop < words.stop[marker.start]),
        only(marker.later_stop, where=marker.paired),
    )
    return starts, stops


def _inside_sentence(words: Words, odds: Boundaries, marker: Connectives) -> list[Candidates]:
    """Both arguments in the connective's sentence: Arg1 before Arg2, after it, or around it."""
    starts2, stops2 = _arg2_ends(words, odds, marker)
    starts1 = nearby(words, odds.any, marker.start, LEFT, count=5)
    stops1 = nearby(words, odds.any, marker.stop, RIGHT, count=6)

    at, prior, (start2, stop2, start1) = combine(starts2, stops2, starts1)
    found = Candidates(at, start1, start2, start2, stop2, marker[at])
    before = likeliest(found, prior, keep=14)

    at, prior, (start2, stop2, stop1) = combine(starts2, stops2, stops1)
    found = Candidates(at, stop2, stop1, start2, stop2, marker[at])
    after = likeliest(found, prior, keep=7, where=start2 <= marker.start[at])

    at, prior, (stop2, start1, stop1) = combine(stops2, starts1, stops1)
    found = Candidates(at, start1, stop1, marker.start[at], stop2, marker[at])
    around = likeliest(found, prior, keep=7, where=(start1 < found.start2) & (stop2 < stop1))
    return [before, after, around]


def _across_sentences(
    words: Words, odds: Boundaries, marker: Connectives, back: int, partial: bool
) -> list[Candidates]:
    """Arg2 in the anchor's sentence, and Arg1 in one of the ``back`` before it."""
    groups, count = [], 2 if partial else 0
    start2 = stop1 = words.start[marker.start]
    stops2 = nearby(words, odds.any, marker.start + 1, RIGHT, count)
    for _ in range(back):
        last = np.maximum(stop1 - 1, 0)
        possible = (stop1 > 0) & (words.document[last] == words.document[start2])
        at, prior, (start1, stop2) = combine(nearby(words, odds.any, last, LEFT, count), stops2)
        found = Candidates(at, start1, stop1[at], start2[at], stop2, marker[at])
        groups.append(likeliest(found, prior, keep=4, where=possible[at]))
        stop1 = words.start[last]
    return groups


def explicit_candidates(
    words: Words, odds: Boundaries, marker: Connectives, conventions: Conventions
) -> Candidates:
    """The rivals for the arguments of each connective."""
    back, partial = conventions.sentences_back, conventions.partial_sentences
    across = _across_sentences(words, odds, marker, back, partial)
    return _by_anchor(_inside_sentence(words, odds, marker) + across)


def non_explicit_candidates(words: Words, odds: Boundaries, conventions: Conventions) -> Candidates:
    """The rivals at the start of each sentence, and at each likely split inside one."""
    gaps = np.flatnonzero(words.opens & (~words.new_paragraph | conventions.across_paragraphs))
    groups = _across_sentences(
        words, odds, Connectives.absent(gaps), back=1, partial=conventions.partial_sentences
    )

    gaps = np.flatnonzero(~words.opens & (odds.splits[:-1] > LIKELY_SPLIT))
    starts, stops = (nearby(words, odds.any, gaps, side, count=3) for side in (LEFT, RIGHT))
    at, prior, (start, stop) = combine(starts, stops)
    found = Candidates(at, start, gaps[at], gaps[at], stop, Connectives.absent(gaps[at]))
    groups.append(found := likeliest(found, prior, keep=5))
    if conventions.arg2_first:
        swapped = found.start2, found.stop2, found.start1, found.stop1
        groups.append(Candidates(found.anchor, *swapped, found.connective))
    return _by_anchor([replace(group, anchor=group.connective.start) for group in groups])
