"""The parser's stages, trained together, from ``Words`` to scored pairs of arguments."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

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
from discourse_core.improved.stages.gold import Placed, matches
from discourse_core.improved.stages.senses import SenseLabeller
from discourse_core.improved.stages.spans import Candidates, Connectives, parts_of
from discourse_core.improved.stages.words import Words
from discourse_core.learning.arrays import Array, Columns, best_in_groups
from discourse_core.learning.boosted import Boosted
from discourse_core.learning.linear import Linear

UNLIKELY = -2.5  # the log odds under which a gap is spared the sense model: most hold no relation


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
        boundaries, odds = fit_boundaries(words, gold, folds)
        finder, connectives = ConnectiveFinder.fit(words, odds, explicit, folds, seed)
        conventions = Conventions.learn(words, gold)

        def ranker(found: Candidates, truth: Sequence[Placed], **size: int) -> Boosted:
            right = np.isin(np.arange(len(found)), list(matches(words, found, truth)))
            description = ranking.describe(words, odds, connectives, found)
            return Boosted.fit(description, right, folds[found.start2], c=0.1, seed=seed, **size)[0]

        given = Connectives.of(parts_of(item.connective) for item in explicit)
        return cls(
            boundaries,
            finder,
            conventions,
            ranker(
                explicit_candidates(words, odds, given, conventions), explicit, rounds=90, leaves=63
            ),
            ranker(non_explicit_candidates(words, odds, conventions), others, rounds=70, leaves=31),
            SenseLabeller.fit(words, gold),
        )

    def read(self, words: Words, given: Connectives | None = None) -> Reading:
        odds = find_boundaries(words, self.boundaries)
        return Reading(words, odds, self.connectives.find(words, odds) if given is None else given)

    def propose_explicit(self, reading: Reading) -> Proposals:
        found = explicit_candidates(*reading, self.conventions)
        return self._best(self.explicit, reading, found, floor=-np.inf)

    def propose_non_explicit(self, reading: Reading) -> Proposals:
        found = non_explicit_candidates(reading.words, reading.boundaries, self.conventions)
        return self._best(self.non_explicit, reading, found, floor=UNLIKELY)

    def _best(
        self, ranker: Boosted, reading: Reading, found: Candidates, floor: float
    ) -> Proposals:
        scores = ranker.scores(ranking.describe(*reading, found)) if len(found) else np.zeros(0)
        best = best_in_groups(found.anchor, scores)
        best = best[scores[best] > floor]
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
