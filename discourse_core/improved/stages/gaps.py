"""The gaps between words, as places where an argument may start or stop."""

import numpy as np
from scipy.special import expit

from discourse_core.improved.stages.boundaries import Boundaries
from discourse_core.improved.stages.candidates import LEFT
from discourse_core.improved.stages.spans import Connectives
from discourse_core.improved.stages.words import Words, count
from discourse_core.learning.arrays import Array, Columns, first_from, rough, running_total
from discourse_core.learning.features import Features, listed

NONE = -1  # in place of a gap
FLOOR = -4.5  # the log odds under which only a pause can be a boundary
REACH = 120  # words
# A pointer goes from its "origin" to a gap. "Word" follows the gap, and "previous word" precedes it.
TEMPLATES = listed("""
    side & pauses passed & sentences passed & mark, side & distance & mark,
    side & sentences passed & opens & mark, side & sentences passed & closes & mark,
    side & splits & mark, side & likely ends passed & mark, side & likely splits passed & mark,
    side & connectives passed & mark, side & verbs passed & subjects passed & mark,
    side & mark & word, side & mark & previous word, side & word & next word,
    side & previous tag & mark & tag, side & mark & tag & next tag,
    side & mark & previous opener, side & mark & previous length & length,
    side & mark & connective & sentences passed, side & mark & previous connective,
    side & origin's mark & pauses passed & sentences passed & mark,
    side & origin's word & pauses passed & mark, side & origin's previous word & pauses passed,
    side & origin's previous opener & pauses passed, side & tag & origin's tag & mark,
    form & side & pauses passed & mark, form & side & distance, form & side & word,
    form & side & previous word, form & side & origin's mark & mark,
    explicit & side & pauses passed & sentences passed & mark, explicit & side & distance,
    explicit & side & origin's mark & sentences passed & mark,
    side & origin's previous length & pauses passed & mark,
    side & origin's length & pauses passed & mark, side & origin's splits & pauses passed & mark,
    side & origin's previous connective & pauses passed & mark,
    side & origin's connective & pauses passed & mark, side & pauses passed & opens & closes,
    side & word, side & previous word, side & previous opener,
    side & connective, side & previous connective,
""")


class WordGaps:
    """Facts about the gap before each word, and the one after the last.

    A "pause" is a gap with punctuation or a sentence's edge, and a clause runs from one to the next.
    """

    def __init__(self, words: Words, odds: Boundaries, markers: Connectives) -> None:
        self.words, self.odds, at = words, odds, words.index
        opener, closer = words.clause
        self.pause = np.append(at == opener, True)
        # Where a relation with no connective may have its split.
        self.splits = np.flatnonzero(~words.new_paragraph & (odds.splits[:-1] > FLOOR))
        form, chance = np.zeros(words.size + 1, np.int64), np.zeros(words.size + 1)
        form[markers.start], chance[markers.start] = markers.form(words), markers.chance
        marker = first_from(form != 0).clip(max=words.size)[opener]
        each_word = {
            "word": words.word,
            "tag": words.tag,
            "next word": words.near(words.word, at, 1),
            "next tag": words.near(words.tag, at, 1),
            "opener": words.word[opener],
            "length": rough(closer - opener),
            "connective": np.where(marker < closer, form[marker], 0),  # the first in its clause
        }
        self.facts = {"mark": 2 * np.append(0, words.after) + np.append(words.opens, True)}
        self.facts["mark"][words.new_document] = 1
        for name, column in each_word.items():
            self.facts[name] = np.where(words.new_document, 0, np.append(column, 0))
            self.facts[f"previous {name}"] = np.where(words.new_document, 0, np.append(0, column))
        for kind in "opens", "splits", "closes":
            self.facts[kind] = np.round(getattr(odds, kind)).astype(int)
        ends = np.where(words.opens, 0, expit(np.maximum(odds.opens, odds.closes)[:-1]))
        self.totals = {  # chances are counted in thirds
            "pauses": running_total(self.pause[:-1]),
            "sentences": running_total(words.opens),
            "likely ends": running_total(3 * ends),
            "likely splits": running_total(np.where(words.opens, 0, 3 * expit(odds.splits[:-1]))),
            "connectives": running_total(3 * chance[:-1]),
            "verbs": words.totals["verbs"],
            "subjects": words.totals["subjects"],
        }

    def beyond(self, at: Array, side: int, pauses: int, others: int) -> Array:
        """Rows × options: the nearest pauses on one side, then the nearest other likely gaps.

        They lie in the paragraph of the first word on that side. ``NONE`` fills what is left.
        """

        def nearest(mask: Array, many: int) -> Array:
            gaps = np.concatenate([[NONE], np.flatnonzero(mask), [NONE]])
            first = running_total(mask)[at] if side == LEFT else running_total(mask)[at + 1] + 1
            return gaps.take(first[:, None] + side * np.arange(many), mode="clip")

        likely = ~self.pause & (self.odds.any > FLOOR)
        gaps = np.hstack([nearest(self.pause, pauses), nearest(likely, others)])
        edge = nearest(np.append(self.words.new_paragraph, True), 1)
        return np.where(
            (side * (edge - gaps) >= 0) & (abs(gaps - at[:, None]) <= REACH), gaps, NONE
        )

    def describe(self, form: Array, origin: Array, gap: Array) -> Features:
        """Pointers from origins to gaps, for relations with these connectives."""
        low, high = np.minimum(origin, gap), np.maximum(origin, gap)
        passed = count(self.totals, "passed", np.minimum(low + 1, high), high, most=4)
        columns = {
            "form": form,
            "explicit": form != 0,
            "side": np.sign(gap - origin),
            "distance": rough(high - low),
            **{name: np.rint(n).astype(int) for name, n in passed.items()},
            **{name: facts[gap] for name, facts in self.facts.items()},
            **{f"origin's {name}": facts[origin] for name, facts in self.facts.items()},
        }
        return Features(len(gap), columns, TEMPLATES)

    def around(self, name: str, start: Array, stop: Array) -> Columns:
        """Numbers that say how an argument fits the clauses and sentences."""
        totals = {kind: self.totals[kind] for kind in ("sentences", "likely ends")}
        numbers = count(totals, f"in {name}", start + 1, stop)
        for end, gap in ("start", start), ("stop", stop):
            numbers[f"clause before {name}'s {end}"] = self.facts["previous length"][gap]
            numbers[f"clause after {name}'s {end}"] = self.facts["length"][gap]
            numbers[f"sentence edge at {name}'s {end}"] = np.append(self.words.opens, True)[gap]
        return numbers
