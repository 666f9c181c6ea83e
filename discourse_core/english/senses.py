"""§2.1.3 and §2.2.3: the sense of an explicit relation, and of a non-explicit one."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, Self

from sklearn.base import BaseEstimator

from discourse_core.choices import check
from discourse_core.corpora.corpus import Part
from discourse_core.document import Document
from discourse_core.english.connectives import Tokens, connective_features, form, gold_connective
from discourse_core.english.maxent import fit_maxent
from discourse_core.english.pruning import connective_node


class MostFrequentSense(BaseEstimator):
    """Gives each connective the sense that it had most often in training.

    The paper has no classifier here. An ``estimator`` decides instead, from the connective and
    its place in the tree.
    """

    def __init__(self, inventory: str = "train", estimator: Any = None) -> None:
        self.inventory, self.estimator = inventory, estimator

    def examples(self, part: Part) -> list[tuple[Document, Tokens, str]]:
        """Each gold connective, with its document before it and its sense after."""
        found = ((d, gold_connective(d, r, self.inventory), r.sense) for d, r in part.flat())
        return [(document, tokens, sense) for document, tokens, sense in found if tokens]

    def fit(self, part: Part) -> Self:
        examples = self.examples(part)
        self.counts_: dict[str, Counter[str]] = defaultdict(Counter)
        for document, connective, sense in examples:
            self.counts_[form(document, connective)][sense] += 1
        self.overall_ = sum(self.counts_.values(), Counter())
        if self.estimator is not None:
            rows = [_context(document, connective) for document, connective, _ in examples]
            senses = [sense for *_, sense in examples]
            self.model_ = fit_maxent(rows, senses, examples="connectives", estimator=self.estimator)
        return self

    def sense(self, document: Document, connective: Tokens) -> str:
        """The sense of the connective that has these token numbers."""
        if self.estimator is not None:
            return str(self.model_.predict([_context(document, connective)])[0])
        return self.counts_.get(form(document, connective), self.overall_).most_common(1)[0][0]


def _context(document: Document, connective: Tokens) -> dict[str, str]:
    features = connective_features(document, connective_node(document, connective))
    return features | {"connective": form(document, connective)}  # its node may hold more words


def edge_features(
    document: Document, arg1: Sequence[int], arg2: Sequence[int], last3: str = "arg1"
) -> dict[str, str]:
    """The nine features, all made of the words at the arguments' edges.

    The paper names Arg1Last3 after Arg1 and describes it as words of Arg2; ``last3`` says which.
    """
    check(last3=last3)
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
    """Treats EntRel as a sense, ignores AltLex, and drops senses under ``min_share``.

    ``senses(document, pairs)`` gives a sense for each pair of arguments, which are token numbers.
    """

    def __init__(
        self, min_share: float = 0.01, c: float = 1.0, last3: str = "arg1", estimator: Any = None
    ) -> None:
        self.min_share, self.c, self.last3, self.estimator = min_share, c, last3, estimator

    def fit(self, part: Part) -> Self:
        check(min_share=self.min_share)
        pairs = [(d, r) for d, r in part.flat() if not r.explicit]
        self.counts_ = Counter(relation.sense for _, relation in pairs)
        kept = [
            (d, r)
            for d, r in pairs
            if r.type != "AltLex" and self.counts_[r.sense] >= self.min_share * len(pairs)
        ]
        rows = [edge_features(d, d.indices(r.arg1), d.indices(r.arg2), self.last3) for d, r in kept]
        senses = [relation.sense for _, relation in kept]
        self.model_ = fit_maxent(rows, senses, self.c, "non-explicit relations", self.estimator)
        return self

    def senses(self, document: Document, pairs: Sequence[tuple[Tokens, Tokens]]) -> list[str]:
        rows = [edge_features(document, *pair, self.last3) for pair in pairs]
        return self.model_.predict(rows).tolist() if rows else []
