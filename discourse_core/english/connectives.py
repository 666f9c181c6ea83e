"""§2.1.1: scan the tree for candidate connectives, then judge each one."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, Self

from sklearn.base import BaseEstimator

from discourse_core.choices import check, one_of, require
from discourse_core.corpora.corpus import Part
from discourse_core.corpora.inventory import PDTB2, head_of
from discourse_core.document import Document, Relation
from discourse_core.english.maxent import fit_maxent
from discourse_core.tree import Node

Tokens = tuple[int, ...]
FEATURES = ("self", "parent", "left", "right", "right VP", "connective")
LONGEST = 8  # tokens in a connective


def form(document: Document, connective: Sequence[int]) -> str:
    """The connective in lower case, with an ellipsis for each gap."""
    words = []
    for at, index in enumerate(connective):
        if at > 0 and index > connective[at - 1] + 1:
            words.append("…")
        words.append(document.words[index])
    return " ".join(words).lower()


def gold_connective(document: Document, relation: Relation, inventory: str = "train") -> Tokens:
    """The tokens to find. PDTB 2's list has heads only: "after" for "two weeks after"."""
    check(inventory=inventory)
    tokens = document.indices(relation.connective) if relation.explicit else ()
    if inventory == "pdtb2":
        return tuple(tokens[at] for at in head_of([document.words[i] for i in tokens]))
    return tokens


def connectives_in(part: Part) -> frozenset[str]:
    """Every connective that the gold relations use."""
    return frozenset(form(d, gold_connective(d, r)) for d, r in part.flat()) - {""}


def scan(document: Document, inventory: Collection[str]) -> Iterator[Node]:
    """The nodes, in level order, whose words spell a connective. Of a chain, only the highest."""
    openings = {connective.split(" ")[0] for connective in inventory}
    can_open = [word.lower().split(" ")[0] in openings for word in document.words]
    for tree in document.trees:
        for node in tree.level_order():
            if not node.tokens or not can_open[node.tokens[0]]:
                continue
            highest = node.parent is None or node.parent.tokens != node.tokens
            if highest and len(node.tokens) <= LONGEST and form(document, node.tokens) in inventory:
                yield node


def connective_features(document: Document, node: Node) -> dict[str, str]:
    """Features a to f."""
    _, right = node.siblings()
    has_vp = bool(right) and any(below.label == "VP" for below in right[0].level_order())
    values = (*node.context(), str(has_vp), form(document, node.tokens))
    return dict(zip(FEATURES, values, strict=True))


class ConnectiveClassifier(BaseEstimator):
    """Tells the discourse use of a word such as "and" from its other uses.

    ``find(document)`` gives each connective as a tuple of token numbers.
    """

    def __init__(
        self,
        features: Sequence[str] = FEATURES,
        inventory: str = "train",
        c: float = 1.0,
        estimator: Any = None,
    ) -> None:
        self.features, self.inventory, self.c, self.estimator = features, inventory, c, estimator

    def fit(self, part: Part) -> Self:
        for name in self.features:
            require("features", name, one_of(*FEATURES))
        self.forms_ = PDTB2 if self.inventory == "pdtb2" else connectives_in(part)
        examples = self.examples(part)
        rows = [self._describe(document, node) for document, node, _ in examples]
        labels = [gold for *_, gold in examples]
        self.model_ = fit_maxent(rows, labels, self.c, "connectives", self.estimator)
        return self

    def examples(self, part: Part) -> list[tuple[Document, Node, bool]]:
        """Every candidate, and whether it is a gold connective."""
        found = []
        for document, relations in zip(*part, strict=True):
            gold = {gold_connective(document, relation, self.inventory) for relation in relations}
            found += [(document, n, tuple(n.tokens) in gold) for n in scan(document, self.forms_)]
        return found

    def judge(self, candidates: Sequence[tuple[Document, Node]]) -> list[bool]:
        rows = [self._describe(document, node) for document, node in candidates]
        return self.model_.predict(rows).tolist() if rows else []

    def find(self, document: Document) -> list[Tokens]:
        """The document's connectives. Where two are nested, the higher one wins."""
        nodes = list(scan(document, self.forms_))
        found: list[Tokens] = []
        taken: set[int] = set()
        for node, accepted in zip(nodes, self.judge([(document, n) for n in nodes]), strict=True):
            if accepted and taken.isdisjoint(node.tokens):
                found.append(tuple(node.tokens))
                taken.update(node.tokens)
        return sorted(found)

    def _describe(self, document: Document, node: Node) -> dict[str, str]:
        values = connective_features(document, node)
        return {name: values[name] for name in self.features}
