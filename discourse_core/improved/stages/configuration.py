"""The two ways in which the stages are put together. ``pipeline.py`` chooses one."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from discourse_core.learning.boosted import CAUTIOUS


@dataclass(frozen=True)
class Configuration:
    """Each ``c`` is a linear model's inverse strength of regularisation, as in scikit-learn."""

    clause_features: bool  # whether boundaries and connectives are described by their clauses too
    boundary_c: float
    uses_lexicon: bool  # whether the Chinese markers that training never shows are tried too
    skips_false_starts: bool  # in seeking a connective's later part: 的时候 may follow another 的
    connective_threshold: float  # the probability above which a connective is tried
    grows_candidates: bool  # with ``pointers.py``; else they are listed by ``candidates.py``
    connective_in_arg2: bool  # whether the ranker learns to prefer that, where both would be right
    explicit_ranker: Mapping[str, Any]  # the settings of ``Boosted.fit``
    non_explicit_ranker: Mapping[str, Any]
    non_explicit_sense_c: float
    corrects_senses: bool  # whether boosted trees amend the linear models' senses
    calibrates_each_stage: bool  # else only the product of the stages' probabilities


# Each argument keeps within one sentence, so the candidates can be listed. English gets this.
SENTENCE_BASED = Configuration(
    clause_features=False,
    boundary_c=0.2,
    uses_lexicon=False,
    skips_false_starts=False,
    connective_threshold=0.3,
    grows_candidates=False,
    connective_in_arg2=False,
    explicit_ranker={"c": 0.1, "rounds": 90, "num_leaves": 63},
    non_explicit_ranker={"c": 0.1, "rounds": 70, "num_leaves": 31},
    non_explicit_sense_c=0.15,
    corrects_senses=False,
    calibrates_each_stage=True,
)

# Arguments are runs of clauses that pay little heed to sentences, as in TED-CDB. Few relations are
# got right, so a doubtful connective is worth more, and there is less to calibrate on.
CLAUSE_BASED = Configuration(
    clause_features=True,
    boundary_c=0.1,
    uses_lexicon=True,
    skips_false_starts=True,
    connective_threshold=0.2,
    grows_candidates=True,
    connective_in_arg2=True,
    explicit_ranker={"c": 0.03, "rounds": 160, "num_leaves": 31, **CAUTIOUS},
    non_explicit_ranker={"c": 0.03, "rounds": 120, "num_leaves": 31, **CAUTIOUS},
    non_explicit_sense_c=0.06,
    corrects_senses=True,
    calibrates_each_stage=False,
)
