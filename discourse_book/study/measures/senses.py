"""The 2015 paper's two sense stages, each scored alone on gold arguments."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from discourse_book.study.measures.cases import Case, share
from discourse_core.corpora.inventory import PDTB2
from discourse_core.english.senses import MostFrequentSense, NonExplicitSense
from discourse_core.evaluation.intervals import Bootstrap, Estimate


def sense_accuracy(cases: Sequence[Case], said: Sequence[str]) -> Estimate:
    """The share of answers that are among their relation's gold senses."""
    right = (sense in case.relation.senses for case, sense in zip(cases, said, strict=True))
    return share(cases, right)


def ambiguity(stage: MostFrequentSense, top: int = 10) -> dict[str, float]:
    """For the most frequent of the 100 connectives, the share of uses with the commonest sense."""
    uses = {words: stage.counts_[words] for words in sorted(PDTB2 & stage.counts_.keys())}
    frequent = sorted(uses, key=lambda words: -uses[words].total())[:top]
    return {f"{w} ({uses[w].total():,})": max(uses[w].values()) / uses[w].total() for w in frequent}


def guess_senses(stage: NonExplicitSense, cases: Sequence[Case]) -> list[str]:
    return [
        stage.senses(case.document, [(case.arguments["Arg1"], case.arguments["Arg2"])])[0]
        for case in cases
    ]


def recall_by_sense(
    cases: Sequence[Case], said: Sequence[str], top: int = 8
) -> dict[str, Estimate]:
    """For the most frequent gold senses, the share of their relations that get a right answer."""
    bootstrap = Bootstrap(case.document.id for case in cases)
    recall = {}
    for sense, count in Counter(case.relation.sense for case in cases).most_common(top):
        members = [(c, s) for c, s in zip(cases, said, strict=True) if c.relation.sense == sense]
        recall[f"{sense.split('.')[-1]} ({count})"] = bootstrap.share(
            [case.document.id for case, _ in members],
            [mine in case.relation.senses for case, mine in members],
        )
    return recall


def distribution(cases: Sequence[Case], of: str) -> dict[str, dict[str, Any]]:
    """Tables 3 and 4: the relations of each ``type`` or ``sense``, the most frequent first."""
    counts = Counter(getattr(case.relation, of) for case in cases)
    return {name: {"relations": n, "share": n / len(cases)} for name, n in counts.most_common()}
