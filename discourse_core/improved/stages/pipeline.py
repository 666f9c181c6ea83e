"""The parser's stages, trained together, from ``Words`` to scored pairs of arguments."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit, logit

from discourse_core.errors import DiscourseError
from discourse_core.improved.stages import ranking
from discourse_core.improved.stages.boundaries import Boundaries, find_boundaries, fit_boundaries
from discourse_core.improved.stages.candidates import (
    Conventions,
    explicit_candidates,
    non_explicit_candidates,
)
from discourse_core.improved.stages.connectives import ConnectiveFinder
from discourse_core.improved.stages.gaps import Gaps
from discourse_core.improved.stages.gold import Placed, matches
from discourse_core.improved.stages.pointers import Pointers, held_out_offers
from discourse_core.improved.stages.senses import SenseLabeller
from discourse_core.improved.stages.spans import Candidates, Connectives, Offer, parts_of
from discourse_core.improved.stages.words import Words
from discourse_core.learning.arrays import Array, Columns, best_in_groups
from discourse_core.learning.boosted import CAUTIOUS, Boosted
from discourse_core.learning.linear import Linear

UNLIKELY = -2.5  # the log odds under which a gap is spared the sense model: most hold no relation
RANKED = 50_000  # candidates at a time, since their features take far more room


class Reading(NamedTuple):
    """A text with what the first two stages found in it."""

    words: Words
    boundaries: Boundaries
    connectives: Connectives


class Proposals(NamedTuple):
    """Each anchor's best candidate, with its sense and the log odds that speak for it."""

    found: Candidates
    senses: Array
    evidence: Columns


@dataclass
class Stages:
    boundaries: Linear
    connectives: ConnectiveFinder
    conventions: Conventions
    explicit: Boosted
    non_explicit: Boosted
    senses: SenseLabeller
    pointers: Pointers | None = None  # with none, each argument keeps within a sentence

    @classmethod
    def fit(cls, words: Words, gold: Sequence[Placed], seed: int) -> Stages:
        explicit = [item for item in gold if len(item.connective)]
        others = [item for item in gold if not item.relation.explicit]
        if not (explicit and others):
            raise DiscourseError(
                "Training needs explicit relations with their connectives, and non-explicit ones. "
                "Give it more documents."
            )
        folds = words.document % 3
        conventions = Conventions.learn(words, gold)
        # Pointers make up for the lack of a tree. They offer too much for an encoder's probes to read.
        wide = conventions.partial_sentences and words.head is None and words.vectors is None
        boundaries, odds = fit_boundaries(words, gold, folds, clauses=wide)
        finder, connectives = ConnectiveFinder.fit(words, odds, explicit, folds, wide, seed)
        reading = Reading(words, odds, connectives)

        def ranker(offer: Offer, truth: Sequence[Placed], **settings: Any) -> Boosted:
            right = np.isin(np.arange(len(offer.found)), list(matches(words, offer.found, truth)))
            if wide:  # of two candidates that differ only in the connective, prefer the usual one
                right &= ~offer.found.leave_connective_out_of_arg2()
            description, own_folds = ranking.describe(*reading, offer), folds[offer.found.start2]
            return Boosted.fit(description, right, own_folds, seed=seed, **settings)[0]

        given, pointers = Connectives.of(parts_of(item.connective) for item in explicit), None
        if wide:
            pointers = Pointers.fit(gaps := Gaps(*reading), gold, seen=np.ones(words.size, bool))
            marked, unmarked = held_out_offers(gaps, gold, given)
            first = ranker(marked, explicit, c=0.03, rounds=160, num_leaves=31, **CAUTIOUS)
            second = ranker(unmarked, others, c=0.03, rounds=120, num_leaves=31, **CAUTIOUS)
        else:
            marked = Offer(explicit_candidates(words, odds, given, conventions), {})
            unmarked = Offer(non_explicit_candidates(words, odds, conventions), {})
            first = ranker(marked, explicit, c=0.1, rounds=90, num_leaves=63)
            second = ranker(unmarked, others, c=0.1, rounds=70, num_leaves=31)
        senses = SenseLabeller.fit(
            words, gold, c_non_explicit=0.06 if wide else 0.15, correct=wide, seed=seed
        )
        return cls(boundaries, finder, conventions, first, second, senses, pointers)

    def read(self, words: Words, given: Connectives | None = None) -> Reading:
        odds = find_boundaries(words, self.boundaries, clauses := bool(self.pointers))
        found = self.connectives.find(words, odds, clauses) if given is None else given
        return Reading(words, odds, found)

    def offer(self, reading: Reading, explicit: bool) -> Offer:
        """The candidates for the connectives, or for the gaps."""
        words, odds, connectives = reading
        if self.pointers:
            gaps = Gaps(words, odds, connectives)
            anchors = connectives if explicit else Connectives.absent(gaps.splits)
            return self.pointers.grow(gaps, anchors, self.pointers.floor)
        if explicit:
            return Offer(explicit_candidates(words, odds, connectives, self.conventions), {})
        return Offer(non_explicit_candidates(words, odds, self.conventions), {})

    def propose(self, reading: Reading, explicit: bool) -> Proposals:
        """Rank each anchor's candidates, and give the best one a sense."""
        offer = self.offer(reading, explicit)
        found, ranker = offer.found, self.explicit if explicit else self.non_explicit
        scores = np.zeros(len(found))
        for start in range(0, len(found), RANKED):
            rows = np.arange(start, min(start + RANKED, len(found)))
            scores[rows] = ranker.scores(ranking.describe(*reading, offer.take(rows)))
        best = best_in_groups(found.anchor, scores)
        best = best[explicit | (scores[best] > UNLIKELY)]
        rivals = np.bincount(found.anchor, np.exp(scores))[found.anchor[best]]
        table = self.senses.probabilities(reading.words, found[best])
        chances = {
            "connective": found.connective.chance[best],
            "arguments": expit(scores[best]),
            "sense": table.max(axis=1),
            "lead over rivals": np.exp(scores[best]) / rivals,
        }
        chances = {name: np.clip(p.astype(float), 1e-3, 1 - 1e-3) for name, p in chances.items()}
        every = chances["connective"] * chances["arguments"] * chances["sense"]
        evidence = {name: logit(p) for name, p in {"every stage": every, **chances}.items()}
        return Proposals(found[best], np.array(self.senses.senses)[table.argmax(axis=1)], evidence)
