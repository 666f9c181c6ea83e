"""The exercises of the chapters on parsing English."""

import math
from collections import Counter
from random import Random

from discourse_book.course.answers import any_order, in_order, number, truth, whole, words
from discourse_book.course.exercises.kinds import Function, Value, labels, shares
from discourse_core.tree import Node, read_tree

_PLANNED = "(S (NP (PRP We)) (VP (VBD left) (SBAR (IN as) (S (VBD planned)))))"


def _brackets(chance: Random, depth: int) -> str:
    if depth == 0 or (depth < 3 and chance.random() < 0.4):
        return f"({chance.choice(['NN', 'DT', 'IN', 'VBD', 'CC'])} _)"
    children = " ".join(_brackets(chance, depth - 1) for _ in range(chance.randint(1, 3)))
    return f"({chance.choice(['S', 'NP', 'VP', 'PP', 'SBAR'])} {children})"


def _tree(chance: Random) -> Node:
    brackets = _brackets(chance, 3)
    return read_tree(brackets, range(brackets.count("_")))


def _depth_first(node: Node) -> list[str]:
    return [node.label, *(label for child in node.children for label in _depth_first(child))]


def _siblings(path: list[Node]) -> list[str]:
    return [sibling.label for node in path for side in node.siblings() for sibling in side]


def _kept(paragraphs: list[int], used: set[int]) -> list[int]:
    neighbours = range(len(paragraphs) - 1)
    return [i for i in neighbours if paragraphs[i] == paragraphs[i + 1] and not used & {i, i + 1}]


def _sentences(chance: Random) -> tuple[list[int], set[int]]:
    paragraphs = sorted(chance.choices(range(3), k=chance.randint(3, 12)))
    return paragraphs, {i for i in range(len(paragraphs)) if chance.random() < 0.2}


def _ceiling(counts: dict[str, int], min_share: float) -> float:
    total = sum(counts.values())
    return sum(count for count in counts.values() if count / total >= min_share) / total


def _sense_counts(chance: Random) -> tuple[dict[str, int], float]:
    counts = {name: chance.randint(1, 40) for name in "abcdef"[: chance.randint(2, 6)]}
    return counts, chance.choice([1 / 16, 1 / 8, 1 / 4])  # exact in binary, so ties are fair


def _guess(chance: Random) -> tuple[float, int, int]:
    total = chance.randint(50, 2000)
    p, correct = chance.randint(1, 70) / 100, chance.randint(1, total // 2)
    return (p, correct, total) if abs(p - correct / total) > 0.005 else _guess(chance)


_TREE = read_tree(_PLANNED, range(4))

EXERCISES: dict[str, Value | Function] = {
    "level order": Function(
        lambda root: [node.label for node in root.level_order()],
        in_order(words),
        [(_TREE,)],
        lambda chance: (_tree(chance),),
        {"That goes down before it goes across. Finish each level first.": _depth_first},
    ),
    "siblings": Function(
        lambda node: _siblings(node.path_to_root()),
        in_order(words),
        [(_TREE.covering([2]),), (_TREE.covering([0]),), (_TREE,)],
        lambda chance: (chance.choice(list(_tree(chance).level_order())),),
        {
            "Those are the node's own siblings. Go on to its parent's, up to the root.": (
                lambda node: _siblings([node])
            ),
            "Those are the right nodes. Give the lowest first.": (
                lambda node: _siblings(node.path_to_root()[::-1])
            ),
        },
    ),
    "filter": Function(
        _kept,
        any_order(whole),
        [([0, 0, 0, 1, 1], {0}), ([0, 0, 0], {1}), ([0, 0], set()), ([0], set())],
        _sentences,
        {
            "A pair must not cross from one paragraph to the next.": (
                lambda paragraphs, used: _kept([0] * len(paragraphs), used)
            ),
            "The second sentence of a pair must be free too.": (
                lambda paragraphs, used: set(_kept(paragraphs, set())) - used
            ),
        },
    ),
    "rare senses": Function(
        _ceiling,
        number,
        [({"a": 90, "b": 9, "c": 1}, 0.05), ({"a": 6, "b": 4}, 0.5), ({"a": 3, "b": 1}, 0.25)],
        _sense_counts,
        {
            "That is the share that is lost. Give the share that is left.": (
                lambda *given: 1 - _ceiling(*given)
            ),
            "A sense whose share equals min_share is not under it, so it stays.": (
                lambda counts, share: _ceiling(counts, share + 1e-9)
            ),
        },
    ),
    "pipeline": Function(
        math.prod,
        number,
        [([0.9, 0.5, 0.8],), ([0.5],)],
        lambda chance: (shares(chance),),
        {"That is the weakest stage alone. Every other stage loses some too.": min},
    ),
    "one to one": Function(
        lambda gold, predicted: (Counter(gold) & Counter(predicted)).total(),
        whole,
        [
            (["x", "y"], ["x", "x", "z"]),
            (["x", "x"], ["x"] * 3),
            (["x", "y"], ["y", "x"]),
            ([], []),
        ],
        lambda chance: (labels(chance, chance.randint(1, 8)), labels(chance, chance.randint(1, 8))),
        {
            "Once a gold item is claimed, no other prediction may have it.": (
                lambda gold, said: sum(item in gold for item in said)
            ),
            "An item that is in the gold twice can be claimed twice.": (
                lambda gold, said: len(set(gold) & set(said))
            ),
            "A prediction may match a gold item at any position.": (
                lambda gold, said: sum(g == p for g, p in zip(gold, said, strict=False))
            ),
        },
    ),
    "worth adding": Function(
        lambda p, correct, total: p > correct / total,
        truth,
        [(0.25, 200, 1000), (0.15, 200, 1000), (0.35, 400, 1000), (0.22, 2, 10), (0.19, 2, 10)],
        _guess,
        {
            "That compares p with F1 itself. Work through the algebra: a factor is missing.": (
                lambda p, correct, total: p > 2 * correct / total
            ),
            "A guess can raise F1 even when it is more likely wrong than right.": (
                lambda p, *_: p > 0.5
            ),
        },
    ),
}
