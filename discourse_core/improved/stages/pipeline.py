"""The parser's stages, trained together, from ``Words`` to scored pairs of arguments."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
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
from discourse_core.improved.stages.configuration import CLAUSE_BASED, SENTENCE_BASED, Configuration
from discourse_core.improved.stages.connectives import ConnectiveFinder
from discourse_core.improved.stages.gaps import WordGaps
from discourse_core.improved.stages.gold import Placed, matches
from discourse_core.improved.stages.pointers import GapPointers, held_out_candidates
from discourse_core.improved.stages.senses import SenseLabeller
from discourse_core.improved.stages.spans import Candidates, CandidateSet, Connectives, parts_of
from discourse_core.improved.stages.words import Words
from discourse_core.learning.arrays import Array, Columns, best_in_groups
from discourse_core.learning.boosted import Boosted
from discourse_core.learning.linear import Linear

UNLIKELY = -2.5  # the log odds under which a gap is spared the sense model: most hold no relation
RANKED = 50_000  # candidates at a time, since their features take far more room


class Analysis(NamedTuple):
    """A text with what the first two stages found in it."""

    words: Words
    boundaries: Boundaries
    connectives: Connectives


class Proposals(NamedTuple):
    """Each anchor's best candidate, with its sense and the log odds that speak for it."""

    found: Candidates
    senses: Array
    evidence: Columns


def choose_configuration(words: Words, conventions: Conventions) -> Configuration:
    """Pointers make up for the lack of a tree, and give too many candidates for an encoder."""
    if conventions.partial_sentences and words.head is None and words.vectors is None:
        return CLAUSE_BASED
    return SENTENCE_BASED


@dataclass
class Stages:
    boundaries: Linear
    connectives: ConnectiveFinder
    conventions: Conventions
    explicit: Boosted
    non_explicit: Boosted
    senses: SenseLabeller
    pointers: GapPointers | None = None  # with none, each argument keeps within a sentence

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
        configuration = choose_configuration(words, conventions)
        boundaries, odds = fit_boundaries(words, gold, folds, configuration)
        finder, connectives = ConnectiveFinder.fit(
            words, odds, explicit, folds, configuration, seed
        )
        analysis = Analysis(words, odds, connectives)

        given, pointers = Connectives.of(parts_of(item.connective) for item in explicit), None
        if configuration.grows_candidates:
            gaps = WordGaps(*analysis)
            pointers = GapPointers.fit(gaps, gold, seen=np.ones(words.size, bool))
            marked, unmarked = held_out_candidates(gaps, gold, given)
        else:
            marked = CandidateSet(explicit_candidates(words, odds, given, conventions), {})
            unmarked = CandidateSet(non_explicit_candidates(words, odds, conventions), {})

        def ranker(
            candidates: CandidateSet, truth: Sequence[Placed], settings: Mapping[str, Any]
        ) -> Boosted:
            found = candidates.found
            right = np.isin(np.arange(len(found)), list(matches(words, found, truth)))
            if configuration.connective_in_arg2:
                right &= ~found.leave_connective_out_of_arg2()
            description = ranking.describe(*analysis, candidates, configuration)
            return Boosted.fit(description, right, folds[found.start2], seed=seed, **settings)[0]

        first = ranker(marked, explicit, configuration.explicit_ranker)
        second = ranker(unmarked, others, configuration.non_explicit_ranker)
        senses = SenseLabeller.fit(
            words, gold, configuration.non_explicit_sense_c, configuration.corrects_senses, seed
        )
        return cls(boundaries, finder, conventions, first, second, senses, pointers)

    @property
    def configuration(self) -> Configuration:
        """The one that these stages were trained in. A model file tells it by having pointers."""
        return CLAUSE_BASED if self.pointers else SENTENCE_BASED

    def read(self, words: Words, given: Connectives | None = None) -> Analysis:
        odds = find_boundaries(words, self.boundaries, self.configuration)
        found = self.connectives.find(words, odds, self.configuration) if given is None else given
        return Analysis(words, odds, found)

    def candidates(self, analysis: Analysis, explicit: bool) -> CandidateSet:
        """The candidates for the connectives, or for the gaps."""
        words, odds, connectives = analysis
        if self.pointers:
            gaps = WordGaps(words, odds, connectives)
            anchors = connectives if explicit else Connectives.absent(gaps.splits)
            return self.pointers.grow(gaps, anchors, self.pointers.floor)
        if explicit:
            return CandidateSet(explicit_candidates(words, odds, connectives, self.conventions), {})
        return CandidateSet(non_explicit_candidates(words, odds, self.conventions), {})

    def propose(self, analysis: Analysis, explicit: bool) -> Proposals:
        """Rank each anchor's candidates, and give the best one a sense."""
        candidates = self.candidates(analysis, explicit)
        found, ranker = candidates.found, self.explicit if explicit else self.non_explicit
        scores = np.zeros(len(found))
        for start in range(0, len(found), RANKED):
            rows = np.arange(start, min(start + RANKED, len(found)))
            description = ranking.describe(*analysis, candidates.take(rows), self.configuration)
            scores[rows] = ranker.scores(description)
        best = best_in_groups(found.anchor, scores)
        best = best[explicit | (scores[best] > UNLIKELY)]
        rivals = np.bincount(found.anchor, np.exp(scores))[found.anchor[best]]
        table = self.senses.probabilities(analysis.words, found[best])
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
