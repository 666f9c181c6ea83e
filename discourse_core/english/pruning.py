"""§2.1.2: the constituents that might be arguments of a connective (Kong et al., 2014)."""

from collections.abc import Sequence
from typing import NamedTuple

from discourse_core.choices import check
from discourse_core.document import Document, Relation
from discourse_core.english.connectives import Tokens
from discourse_core.tree import Node

LABELS = ("Arg1", "Arg2", "NULL")


class Candidate(NamedTuple):
    tokens: range
    position: str  # left, right, previous (the sentence before) or rest (of this sentence)
    node: Node | None = None


def connective_node(document: Document, connective: Tokens) -> Node:
    sentence = document.sentence_of[connective[0]]
    inside = [index for index in connective if document.sentence_of[index] == sentence]
    return document.trees[sentence].covering(inside)


def prune(
    document: Document, connective: Tokens, previous: bool = True, rest: bool = True
) -> list[Candidate]:
    """The siblings of each node from the connective up to the root, and the two extra candidates."""
    start = connective_node(document, connective)
    nodes = [n for step in start.path_to_root() for side in step.siblings() for n in side]
    # A gold connective need not be a constituent. Its node then holds other words too.
    nodes += [child for child in start.children if not set(child.tokens) <= set(connective)]
    candidates = [
        Candidate(node.tokens, "left" if node.tokens.start < connective[0] else "right", node)
        for node in nodes
    ]
    sentence = document.sentence_of[connective[0]]
    if previous and sentence > 0:
        before = document.trees[sentence - 1]
        candidates.append(Candidate(before.tokens, "previous", before))
    if rest and (after := range(connective[-1] + 1, document.sentences[sentence].stop)):
        candidates.append(Candidate(after, "rest"))
    return candidates


def words_of(document: Document, tokens: Sequence[int]) -> frozenset[int]:
    """The tokens that are not punctuation."""
    return frozenset(tokens) - document.punctuation


def gold_labels(
    document: Document,
    relation: Relation,
    candidates: Sequence[Candidate],
    share: float = 1.0,
    matching: str = "contained",
) -> list[str]:
    """Each candidate's label for training. The paper does not say how it is found.

    Under ``contained``, a candidate takes the argument that holds ``share`` of its words.
    Under ``equal``, it must also be the whole of that argument.
    """
    check(label_share=share, matching=matching)
    arguments = {"Arg1": document.indices(relation.arg1), "Arg2": document.indices(relation.arg2)}
    labels = []
    for candidate in candidates:
        words = words_of(document, candidate.tokens) or frozenset(candidate.tokens)
        held = {name: len(words.intersection(tokens)) for name, tokens in arguments.items()}
        best = max(held, key=held.__getitem__)
        inside = held[best] >= share * len(words)
        whole = words >= words_of(document, arguments[best])
        labels.append(best if inside and (whole or matching == "contained") else "NULL")
    return labels


def can_rebuild(
    document: Document,
    argument: Sequence[int],
    candidates: Sequence[Candidate],
    share: float = 1.0,
    matching: str = "contained",
) -> bool:
    """Whether candidates inside the argument cover ``share`` of its words; if ``equal``, one alone."""
    check(rebuild_share=share, matching=matching)
    wanted = words_of(document, argument)
    pieces = [words_of(document, candidate.tokens) for candidate in candidates]
    inside = [piece for piece in pieces if piece <= wanted]
    covered = max(inside, key=len, default=()) if matching == "equal" else set().union(*inside)
    return len(covered) >= share * len(wanted)
