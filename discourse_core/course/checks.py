"""Self-checks. An exercise's answer is a value, or a function that is tried on a few cases."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

from discourse_core.display.html import GREEN, ORANGE, box, escape
from discourse_core.tree import read_tree

_TREE = read_tree("(S (NP (PRP We)) (VP (VBD left) (SBAR (IN as) (S (VBD planned)))))", range(4))


class Exercise(NamedTuple):
    hint: str
    cases: list[tuple[tuple[Any, ...] | None, Any]]  # (arguments, or None for a value; expected)


EXERCISES = {
    "arg2": Exercise("Arg2 is the clause that the connective belongs to.", [(None, "it was late")]),
    "discourse uses": Exercise("A discourse use links two situations.", [(None, [2, 3])]),
    "softmax": Exercise(
        "Exponentiate each score, then divide by the total.",
        [(([0, 0],), [0.5, 0.5]), (([math.log(3), 0],), [0.75, 0.25])],
    ),
    "majority": Exercise(
        "Find the most frequent label in the training list alone.",
        [((list("aab"), list("abbb")), 0.25), ((list("xyy"), list("yy")), 1.0)],
    ),
    "kept markers": Exercise(
        "A word in a pair is not also a single.", [(None, ["因为…所以", "也"])]
    ),
    "pair once": Exercise(
        "Remember the words that are taken, and skip any pair that needs one.",
        [
            (([(0, 5), (0, 3), (2, 3)],), [(0, 5), (2, 3)]),
            (([(1, 4), (2, 4), (2, 6)],), [(1, 4), (2, 6)]),
        ],
    ),
    "weighted mean": Exercise(
        "Multiply each F by its count, and divide by the total count.",
        [
            (([1.0, 0.0], [3, 1]), 0.75),
            (([0.53, 0.73, 0.75, 0.78], [494, 2434, 1477, 3921]), 0.745),
        ],
    ),
    "pmi": Exercise(
        "Divide the pair's probability by the product of the two words' own.",
        [((1, 1, 1, 1000), math.log(1000)), ((50, 100, 100, 1000), math.log(5))],
    ),
    "text order": Exercise(
        "The reason comes first when the argument that holds it comes first.",
        [((2, True), "reason-after"), ((2, False), "reason-first"), ((1, True), "reason-first")],
    ),
    "level order": Exercise(
        "Take nodes from the front of a list, and add their children at the back.",
        [((_TREE,), ["S", "NP", "VP", "PRP", "VBD", "SBAR", "IN", "S", "VBD"])],
    ),
    "siblings": Exercise(
        "At each step take the parent's other children, then move to the parent.",
        [((_TREE.covering([2]),), ["S", "VBD", "NP"]), ((_TREE.covering([0]),), ["VP"])],
    ),
    "filter": Exercise(
        "Both sentences must be free, and in one paragraph.",
        [(([0, 0, 0, 1, 1], {0}), [1, 3]), (([0, 0, 0], {1}), [])],
    ),
    "rare senses": Exercise(
        "Add up the counts of the senses that reach the share, and divide by all.",
        [(({"a": 90, "b": 9, "c": 1}, 0.05), 0.99), (({"a": 6, "b": 4}, 0.5), 0.6)],
    ),
    "pipeline": Exercise(
        "A relation survives only if every stage gets it right.",
        [(([0.9, 0.5, 0.8],), 0.36), (([0.5],), 0.5)],
    ),
    "macro f1": Exercise(
        "For each gold class, F1 is twice the hits over (gold + predicted).",
        [((list("aaab"), list("aaaa")), 3 / 7), ((list("ab"), list("ab")), 1.0)],
    ),
    "one to one": Exercise(
        "Once a gold item is matched, no other prediction may use it.",
        [((["x", "y"], ["x", "x", "z"]), 1), ((["x", "x"], ["x", "x", "x"]), 2)],
    ),
    "worth adding": Exercise(
        "Compare 2(correct + p) / (total + 1) with 2 correct / total.",
        [((0.25, 200, 1000), True), ((0.15, 200, 1000), False), ((0.35, 400, 1000), False)],
    ),
    "backoff": Exercise(
        "Add up each class's subtypes first, and only then take the largest.",
        [(({"a.x": 0.4, "b.y": 0.3, "b.z": 0.3},), "b"), (({"a.x": 0.6, "b.y": 0.4},), "a")],
    ),
    "kappa": Exercise(
        "Chance agreement is the sum, over labels, of the product of the two annotators' shares.",
        [((list("aabb"), list("abab")), 0.0), ((list("aaab"), list("aabb")), 0.5)],
    ),
    "has negation": Exercise(
        "Give one 0 or 1 for each unit, in order.",
        [(("我没去，", "他去了。"), [1, 0]), (("天冷，", "别出门，不安全。"), [0, 1])],
    ),
    "unsure": Exercise(
        "Keep the probabilities under the limit, and sort them.",
        [(([0.9, 0.2, 0.4], 0.5), [0.2, 0.4]), (([0.7], 0.5), [])],
    ),
}


@dataclass(frozen=True)
class Outcome:
    correct: bool
    message: str = ""

    def __bool__(self) -> bool:
        return self.correct

    def _repr_html_(self) -> str:
        title, colour = ("Correct.", GREEN) if self.correct else ("Not yet.", ORANGE)
        return box(title, escape(self.message), colour)._repr_html_()


def check(name: str, answer: Any) -> Outcome:
    """Say whether an answer is right, with a hint if it is not.

    >>> bool(check("pipeline", math.prod)), bool(check("pipeline", sum))
    (True, False)
    """
    hint, cases = EXERCISES[name]
    for arguments, expected in cases:
        got = answer if arguments is None else answer(*arguments)
        if not _same(got, expected):
            shown = (
                ""
                if arguments is None
                else f"Given {arguments}, expected {expected!r}, not {got!r}. "
            )
            return Outcome(False, shown + hint)
    return Outcome(True)


def _same(got: Any, expected: Any) -> bool:
    if isinstance(expected, list | tuple):
        items = list(got) if hasattr(got, "__iter__") else None
        return (
            items is not None and len(items) == len(expected) and all(map(_same, items, expected))
        )
    if isinstance(expected, float):
        return hasattr(got, "__float__") and math.isclose(got, expected, abs_tol=1e-3)
    return bool(got == expected)
