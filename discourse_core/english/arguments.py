"""§2.1.2: label each candidate constituent as Arg1, Arg2 or NULL, and assemble the arguments."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator

from discourse_core.choices import check
from discourse_core.corpora.corpus import Part
from discourse_core.document import Document
from discourse_core.english.connectives import Tokens, gold_connective
from discourse_core.english.maxent import fit_maxent, probabilities
from discourse_core.english.pruning import LABELS, Candidate, connective_node, gold_labels, prune
from discourse_core.tree import Node

ARG1, ARG2, NULL = range(3)


class Claim(NamedTuple):
    """An argument's claim on the words of one candidate."""

    label: str
    probability: float
    tokens: range


def path_between(source: Node, target: Node) -> str:
    """The labels from one node up to the common ancestor and down to another."""
    up, down = source.path_to_root(), target.path_to_root()
    shared = len(set(up) & set(down))
    climbed = up[: len(up) - shared + 1]
    descended = down[: len(down) - shared][::-1]
    return "↑".join(n.label for n in climbed) + "".join(f"↓{n.label}" for n in descended)


def argument_features(
    document: Document, connective: Tokens, candidates: Sequence[Candidate]
) -> list[dict[str, str]]:
    """Features a to g of each candidate."""
    node = connective_node(document, connective)
    left, right = node.siblings()
    text = " ".join(document.words[index] for index in connective)
    return [
        {
            "Con-Str": text,
            "Con-LStr": text.lower(),
            "Con-iLSib": str(len(left)),
            "Con-iRSib": str(len(right)),
            "NT-Ctx": "-".join(c.node.context()) if c.node else "REST",
            "Con-NT-Path": path_between(node.parent or node, c.node) if c.node else "REST",
            "Con-NT-Position": "right" if c.position == "rest" else c.position,
        }
        for c in candidates
    ]


def constrain(chances: NDArray[Any]) -> NDArray[Any]:
    """The most probable labelling with at least one Arg1 and one Arg2 (Kong et al., 2014).

    Only two candidates ever need to change, so trying each pair solves the integer program.

    >>> constrain(np.array([[0.3, 0.1, 0.6], [0.1, 0.8, 0.1], [0.1, 0.1, 0.8]])).tolist()
    [0, 1, 2]
    """
    labels = chances.argmax(axis=1)
    if len(labels) < 2:
        return labels
    scores = np.log(chances + 1e-12)
    cost = scores.max(axis=1, keepdims=True) - scores
    pair_cost = cost[:, ARG1, None] + cost[None, :, ARG2]
    np.fill_diagonal(pair_cost, np.inf)
    first, second = np.unravel_index(pair_cost.argmin(), pair_cost.shape)
    labels[first], labels[second] = ARG1, ARG2
    return labels


class ArgumentLabeller(BaseEstimator):
    """Finds the two arguments of a connective.

    ``matching`` and ``label_share`` say how a candidate gets its label in training.
    ``contested`` says who gets a word that both arguments claim: ``probable``, ``arg1`` or ``arg2``.
    ``find(document, connective)`` gives the token numbers of Arg1 and of Arg2.
    """

    def __init__(
        self,
        previous: bool = True,
        rest: bool = True,
        constraints: bool = False,
        label_share: float = 1.0,
        contested: str = "probable",
        inventory: str = "train",
        c: float = 1.0,
        matching: str = "contained",
        estimator: Any = None,
    ) -> None:
        self.previous, self.rest, self.constraints = previous, rest, constraints
        self.label_share, self.contested = label_share, contested
        self.inventory, self.c, self.matching = inventory, c, matching
        self.estimator = estimator

    def examples(self, part: Part) -> list[tuple[Document, Tokens, list[Candidate], list[str]]]:
        """Each gold connective, with its candidates and their gold labels."""
        found = []
        for document, relation in part.flat():
            if connective := gold_connective(document, relation, self.inventory):
                candidates = prune(document, connective, self.previous, self.rest)
                labels = gold_labels(
                    document, relation, candidates, self.label_share, self.matching
                )
                found.append((document, connective, candidates, labels))
        return found

    def fit(self, part: Part) -> Self:
        examples = self.examples(part)
        rows = [row for *given, _ in examples for row in argument_features(*given)]  # type: ignore[arg-type]
        labels = [LABELS.index(label) for *_, gold in examples for label in gold]
        self.model_ = fit_maxent(rows, labels, self.c, "explicit relations", self.estimator)
        return self

    def label(
        self, document: Document, connective: Tokens, candidates: Sequence[Candidate]
    ) -> list[tuple[str, float]]:
        """Each candidate's label and its probability."""
        check(constraints=self.constraints)
        if not candidates:
            return []
        table = np.zeros((len(candidates), len(LABELS)))
        rows = argument_features(document, connective, candidates)
        table[:, self.model_.classes_] = probabilities(self.model_, rows)
        labels = constrain(table) if self.constraints else table.argmax(axis=1)
        return [(LABELS[label], table[at, label]) for at, label in enumerate(labels)]

    def find(self, document: Document, connective: Tokens) -> tuple[Tokens, Tokens]:
        """Each argument is the union of its candidates, less the connective."""
        check(contested=self.contested)
        candidates = prune(document, connective, self.previous, self.rest)
        labelled = self.label(document, connective, candidates)
        claims = [
            Claim(label, probability, candidate.tokens)
            for (label, probability), candidate in zip(labelled, candidates, strict=True)
            if label != "NULL"
        ]
        # Candidates may overlap. The weakest claim on a word goes first, and is overwritten.
        claims.sort(key=lambda claim: (claim.label.lower() == self.contested, claim.probability))
        owner = {i: claim.label for claim in claims for i in claim.tokens if i not in connective}
        arg1, arg2 = (tuple(sorted(i for i in owner if owner[i] == name)) for name in LABELS[:2])
        return arg1, arg2
