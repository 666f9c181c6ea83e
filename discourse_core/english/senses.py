"""§2.1.3 and §2.2.3: the sense of an explicit relation, and of a non-explicit one."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Self

from sklearn.base import BaseEstimator

from discourse_core.corpora.corpus import Part
from discourse_core.document import Document
from discourse_core.english.connectives import Tokens, form, gold_connective
from discourse_core.english.maxent import fit_maxent


class MostFrequentSense(BaseEstimator):
    """Gives each connective the sense that it had most often in training."""

    def __init__(self, inventory: str = "train") -> None:
        self.inventory = inventory

    def fit(self, part: Part) -> Self:
        self.counts_: dict[str, Counter[str]] = defaultdict(Counter)
        for document, relation in part.flat():
            if connective := gold_connective(document, relation, self.inventory):
                self.counts_[form(document, connective)][relation.sense] += 1
        self.overall_ = sum(self.counts_.values(), Counter())
        return self

    def sense(self, document: Document, connective: Tokens) -> str:
        return self.counts_.get(form(document, connective), self.overall_).most_common(1)[0][0]


def edge_features(
    document: Document, arg1: Sequence[int], arg2: Sequence[int], last3: str = "arg1"
) -> dict[str, str]:
    """The nine features, all made of the words at the arguments' edges.

    The paper names Arg1Last3 after Arg1 and describes it as words of Arg2; ``last3`` says which.
    """
    one, two = ([document.words[i] for i in document.trim(arg)] or [""] for arg in (arg1, arg2))
    return {
        "Arg1First": one[0],
        "Arg1Last": one[-1],
        "Arg2First": two[0],
        "Arg2Last": two[-1],
        "FirstS": f"{one[0]} {two[0]}",
        "LastS": f"{one[-1]} {two[-1]}",
        "Arg1First3": " ".join(one[:3]),
        "Arg1Last3": " ".join((one if last3 == "arg1" else two)[-3:]),
        "Arg2First3": " ".join(two[:3]),
    }


class NonExplicitSense(BaseEstimator):
    """Treats EntRel as a sense, ignores AltLex, and drops senses under ``min_share``."""

    def __init__(self, min_share: float = 0.01, c: float = 1.0, last3: str = "arg1") -> None:
        self.min_share, self.c, self.last3 = min_share, c, last3

    def fit(self, part: Part) -> Self:
        pairs = [(d, r) for d, r in part.flat() if not r.explicit]
        self.counts_ = Counter(relation.sense for _, relation in pairs)
        kept = [
            (d, r)
            for d, r in pairs
            if r.type != "AltLex" and self.counts_[r.sense] >= self.min_share * len(pairs)
        ]
        rows = [edge_features(d, d.indices(r.arg1), d.indices(r.arg2), self.last3) for d, r in kept]
        self.model_ = fit_maxent(rows, [r.sense for _, r in kept], self.c, "non-explicit relations")
        return self

    def senses(self, document: Document, pairs: Sequence[tuple[Tokens, Tokens]]) -> list[str]:
        rows = [edge_features(document, *pair, self.last3) for pair in pairs]
        return self.model_.predict(rows).tolist() if rows else []
