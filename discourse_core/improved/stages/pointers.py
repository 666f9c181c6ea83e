"""Candidates for corpora such as TED-CDB, whose arguments pay little heed to sentences.

There are too many spans to try, so a candidate is grown from its anchor, one end at a time. At each
step a linear model points to the likely gaps, and only the likely ways go on. This is a beam
search with a threshold.

    start |the earlier argument| earlier stop … split |the later argument| stop

Take 因为下雨，我们没出门, "because it rained, we did not go out". Its connective is row 0::

    row     0       1        2      3     4
            因为    下雨 ，   我们    没    出门 。
    gap   0       1        2      3     4        5

From the connective, the first step points to the split, gap 2. From there the others find that the
earlier argument stops at 2 as well and starts at 0, and that the later one stops at 5. Only the step
that says which of them is Arg2 is in doubt, so two ways go on, a column each:

>>> from discourse_core import load_parser
>>> from discourse_core.text import read_document
>>> parser = load_parser("zh", "improved")
>>> analysis = parser.stages.read(parser.read([read_document("因为下雨，我们没出门。", "zh")]))
>>> found, numbers = parser.stages.candidates(analysis, explicit=True)
>>> np.array([found.start1, found.stop1, found.start2, found.stop2])
array([[0, 2],
       [2, 5],
       [2, 0],
       [5, 2]])
>>> np.exp(numbers["pointer to Arg2's start"]).round(1)
array([0.5, 0.5])
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import log_expit

from discourse_core.improved.stages.candidates import LEFT, NEVER, RIGHT
from discourse_core.improved.stages.gaps import NONE, WordGaps
from discourse_core.improved.stages.gold import Placed, connectives_of
from discourse_core.improved.stages.spans import Candidates, CandidateSet, Connectives, parts_of
from discourse_core.learning.arrays import Array, Columns, take
from discourse_core.learning.linear import Linear

# Each step, with the gaps that it reads.
STEPS = {
    "split": ["split"],
    "earlier stop": ["split"],
    "start": ["earlier stop"],
    "Arg2's start": ["split", "start"],
    "stop": ["split"],
}
PARSING_FLOOR = -6.3  # the log probability that a candidate needs
TRAINING_FLOOR = -5.0  # one under this seldom wins, so the rankers train without those


def _options(gaps: WordGaps, step: str, way: Columns, marker: Connectives) -> tuple[Array, Array]:
    """For each way so far: the gap that the step points from, and those that it may point to."""
    split = way["split"]
    if step == "split":
        at = marker.start
        sides = (
            gaps.beyond(at, LEFT, pauses=3, others=3),
            gaps.beyond(at, RIGHT, pauses=5, others=6),
        )
        options = np.column_stack([at, *sides])
        own = gaps.words.paragraph.take(options, mode="clip") == gaps.words.paragraph[at, None]
        return at, np.where(own & ~gaps.words.new_document[options], options, NONE)
    if step == "earlier stop":
        options = np.column_stack([split, gaps.beyond(split, LEFT, pauses=5, others=1)])
        return split, np.where(gaps.words.new_document[options], NONE, options)
    if step == "start":  # the arguments must take in the connective, here and at the stop
        at = np.minimum(way["earlier stop"], marker.start + 1)
        return way["earlier stop"], gaps.beyond(at, LEFT, pauses=10, others=8)
    if step == "Arg2's start":
        return split, np.column_stack([split, way["start"]])
    return split, gaps.beyond(np.maximum(split, marker.later_stop - 1), RIGHT, pauses=10, others=3)


def _gold_way(gaps: WordGaps, item: Placed) -> tuple[int, ...]:
    """A gold relation's gap for each step. A connective joins the argument that it touches."""
    (start, earlier_stop), (split, stop) = sorted((a[0], a[-1] + 1) for a in (item.arg1, item.arg2))
    for first, last in parts_of(item.connective) if len(item.connective) else ():
        closes_clause = first == earlier_stop and gaps.pause[last] and not gaps.pause[first]
        if last == split and not closes_clause:
            split = first
        elif first == earlier_stop:
            earlier_stop = last
        elif last == start:
            start = first
        elif first == stop:
            stop = last
    return split, earlier_stop, start, split if item.arg1[0] < item.arg2[0] else start, stop


@dataclass
class GapPointers:
    anchors: Linear  # whether a relation with no connective has its split at a gap
    steps: list[Linear]
    # The defaults are for the models of release 0.2. Those learned each option on its own, and are
    # too sure of themselves, so their scores are capped and scaled down.
    floor: float = -7.3
    cap: float = 3.0
    inverse_temperature: float = 0.85

    @classmethod
    def fit(cls, gaps: WordGaps, gold: Sequence[Placed], seen: Array) -> GapPointers:
        """Learn from the relations in the words that the mask ``seen`` picks."""
        gold = [item for item in gold if seen[item.arg2[0]]]
        ways = np.array([_gold_way(gaps, item) for item in gold], int).reshape(-1, len(STEPS))
        way = dict(zip(STEPS, ways.T, strict=True))
        marker = connectives_of(gold, way["split"])
        form, steps = marker.form(gaps.words), []
        for step in STEPS:
            origin, options = _options(gaps, step, way, marker)
            right = options == way[step][:, None]
            usable = right.any(axis=1) & ((marker.size > 0) | (step != "split"))
            row, option = np.nonzero((options != NONE) & usable[:, None])
            features = gaps.describe(form[row], origin[row], options[row, option])
            steps.append(Linear.fit_choice(features, right[row, option], row, c=0.06))
        at = gaps.splits[seen[gaps.splits]]
        used = np.isin(at, way["split"][marker.size == 0])
        anchors, _ = Linear.fit(gaps.describe(np.zeros_like(at), at, at), used, c=0.03, min_count=3)
        return cls(anchors, steps, floor=PARSING_FLOOR, cap=50, inverse_temperature=1)

    def grow(self, gaps: WordGaps, marker: Connectives, floor: float) -> CandidateSet:
        """The candidates whose log probability is over the floor.

        Each row of ``marker`` is an anchor. Either all have a connective, or none has.
        """
        anchor, form = np.arange(len(marker)), marker.form(gaps.words)
        steps = dict(zip(STEPS, self.steps, strict=True))
        way, prior = {"split": marker.start}, np.zeros(len(marker))
        if not (explicit := marker.size.any()):  # the anchor is then the split
            del steps["split"]
            odds = self.anchors.scores(gaps.describe(form, marker.start, marker.start)).ravel()
            prior = self.inverse_temperature * log_expit(odds)
        logs = {"split": prior}
        for step, model in steps.items():
            # Ways that agree on all that a step reads are scored once.
            reads = [
                anchor if explicit else np.zeros_like(anchor),
                *(way[name] for name in STEPS[step]),
            ]
            key = np.ravel_multi_index(reads, [column.max(initial=0) + 1 for column in reads])
            _, rows, same = np.unique(key, return_index=True, return_inverse=True)
            origin, options = _options(gaps, step, take(way, rows), marker[anchor[rows]])
            chances = self.point(model, gaps, form[anchor[rows]], origin, options)
            kept, option = np.nonzero(prior[:, None] + chances[same] > floor)
            way = take(way, kept) | {step: options[same[kept], option]}
            logs = take(logs, kept) | {step: chances[same[kept], option]}
            anchor, prior = anchor[kept], prior[kept] + logs[step]

        earlier, later = (way["start"], way["earlier stop"]), (way["split"], way["stop"])
        swapped = way["Arg2's start"] == way["start"]
        start1, stop1 = np.where(swapped, later, earlier)
        start2, stop2 = np.where(swapped, earlier, later)
        found = Candidates(anchor, start1, stop1, start2, stop2, marker[anchor])
        best = np.full(len(marker), NEVER)
        np.maximum.at(best, anchor, prior)
        numbers = {
            **{f"pointer to {step}": log for step, log in logs.items()},
            "prior": prior,
            "prior behind the best": best[anchor] - prior,
            "words skipped": way["split"] - way["earlier stop"],
            **gaps.around("Arg1", start1, stop1),
            **gaps.around("Arg2", start2, stop2),
        }
        worded = np.flatnonzero(np.minimum(*found.sizes()) > 0)
        return CandidateSet(found, numbers).take(worded)

    def point(
        self, model: Linear, gaps: WordGaps, form: Array, origin: Array, options: Array
    ) -> Array:
        """The log probability of each option, among those of its row."""
        row, option = np.nonzero(options != NONE)
        scores = model.scores(gaps.describe(form[row], origin[row], options[row, option])).ravel()
        odds, logs = (
            np.exp(self.inverse_temperature * np.minimum(scores, self.cap)),
            np.full(options.shape, NEVER),
        )
        logs[row, option] = np.log(odds / np.bincount(row, odds)[row])
        return logs


def held_out_candidates(
    gaps: WordGaps, gold: Sequence[Placed], given: Connectives
) -> Iterator[CandidateSet]:
    """To train the rankers: candidates for the given connectives, and then for the gaps.

    Each half of the texts gets them from pointers that learned from the other half.
    """
    odd = gaps.words.document % 2 == 1
    halves = [(half, GapPointers.fit(gaps, gold, seen=~half)) for half in (odd, ~odd)]
    for anchors in given, Connectives.absent(gaps.splits):
        sets = [
            model.grow(gaps, anchors[half[anchors.start]], TRAINING_FLOOR) for half, model in halves
        ]
        numbers = {name: np.hstack([s.numbers[name] for s in sets]) for name in sets[0].numbers}
        yield CandidateSet(Candidates.join([each.found for each in sets]), numbers)
