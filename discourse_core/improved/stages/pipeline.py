"""The parser's stages, trained together, from ``Words`` to scored pairs of arguments."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from discourse_core.errors import DiscourseError
from discourse_core.improved.stages import ranking
from discourse_core.improved.stages.boundaries import fit_boundaries
from discourse_core.improved.stages.candidates import (
    Conventions,
    Pairs,
    are_gold,
    explicit_pairs,
    non_explicit_pairs,
)
from discourse_core.improved.stages.connectives import ConnectiveFinder, runs
from discourse_core.improved.stages.gold import Placed
from discourse_core.improved.stages.senses import SenseLabeller
from discourse_core.improved.stages.words import Words
from discourse_core.learning.arrays import Array
from discourse_core.learning.boosted import Boosted
from discourse_core.learning.linear import Linear

Found = tuple[Array, Array]  # connectives, and the probability of each


class Proposals(NamedTuple):
    """Relations with their evidence: the log odds of the connective, the arguments and the sense,
    and the arguments' lead over their rivals."""

    pairs: Pairs
    senses: Array
    evidence: Array

    def product(self) -> Array:
        """The chance that every stage is right, if their errors were independent."""
        return expit(self.evidence[:, :3]).prod(axis=1)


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
        boundaries, edges = fit_boundaries(words, gold, folds)
        finder, found = ConnectiveFinder.fit(words, edges, explicit, folds, seed)
        conventions = Conventions.learn(words, gold)

        def ranker(pairs: Pairs, truth: Sequence[Placed], rounds: int, leaves: int) -> Boosted:
            description, right = (
                ranking.describe(words, edges, found, pairs),
                are_gold(words, pairs, truth),
            )
            return Boosted.fit(description, right, folds[pairs.start2], 0.1, rounds, seed, leaves)[
                0
            ]

        spans = np.array([runs(item.connective) for item in explicit])
        return cls(
            boundaries,
            finder,
            conventions,
            ranker(explicit_pairs(words, edges, spans, conventions), explicit, 90, 63),
            ranker(non_explicit_pairs(words, edges, conventions), others, 70, 31),
            SenseLabeller.fit(words, gold),
        )

    def propose_explicit(self, words: Words, edges: Array, found: Found) -> Proposals:
        pairs = explicit_pairs(words, edges, found[0], self.conventions)
        return self._best(self.explicit, words, edges, found, pairs, found[1][pairs.anchor])

    def propose_non_explicit(self, words: Words, edges: Array, found: Found) -> Proposals:
        pairs = non_explicit_pairs(words, edges, self.conventions)
        return self._best(self.non_explicit, words, edges, found, pairs, None)

    def _best(
        self,
        ranker: Boosted,
        words: Words,
        edges: Array,
        found: Found,
        pairs: Pairs,
        sure: Array | None,
    ) -> Proposals:
        scores = ranker.scores(ranking.describe(words, edges, found, pairs))
        best = ranking.best_of_rivals(pairs.anchor, scores)
        if sure is None:  # most gaps hold no relation, so spare them the sense model
            best, sure = best[scores[best] > -2.5], np.ones(len(scores))
        rivals = np.bincount(pairs.anchor, np.exp(scores))[pairs.anchor[best]]
        table = self.senses.probabilities(words, pairs.take(best))
        shares = sure[best], expit(scores[best]), table.max(axis=1), np.exp(scores[best]) / rivals
        evidence = logit(np.clip(np.column_stack(shares), 1e-3, 1 - 1e-3))
        return Proposals(pairs.take(best), table.argmax(axis=1), evidence)
