"""Rhetorical Structure Theory in small: build a tree by shift and reduce, and score it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from discourse_core.errors import DiscourseError

NUCLEARITIES = ("NS", "SN", "NN")
LEVELS = {"span": 2, "nuclearity": 3, "full": 4}  # how many fields of a bracket must match


class Join(NamedTuple):
    """Two neighbouring stretches of text, and how they relate. A single unit is its number."""

    left: Tree
    right: Tree
    nuclearity: str  # "NS" says that the left is the nucleus and the right is its satellite
    relation: str


Tree = Join | int


def read_action(action: str) -> tuple[str, ...]:
    """The parts of ``"shift"``, or of an action such as ``"reduce NS cause"``.

    >>> read_action("Reduce, ns, Cause")
    ('reduce', 'NS', 'cause')
    """
    match re.findall(r"[a-z]+", str(action).lower()):
        case ["shift"]:
            return ("shift",)
        case ["reduce", nuclearity, *relation] if relation and nuclearity.upper() in NUCLEARITIES:
            return "reduce", nuclearity.upper(), "-".join(relation)
    raise DiscourseError(f"{action!r} is no action. Write 'shift', or such as 'reduce NS cause'.")


def shift_reduce(actions: Sequence[str], units: int) -> Iterator[tuple[list[Tree], list[int]]]:
    """The stack and the queue after each action."""
    stack: list[Tree] = []
    queue = list(range(1, units + 1))
    for step, action in enumerate(actions, 1):
        verb, *label = read_action(action)
        if verb == "shift" and queue:
            stack.append(queue.pop(0))
        elif verb == "reduce" and len(stack) >= 2:
            right, left = stack.pop(), stack.pop()
            stack.append(Join(left, right, *label))
        else:
            lack = "the queue is empty" if verb == "shift" else "the stack needs two trees"
            raise DiscourseError(f"Action {step} cannot {verb}: {lack}.")
        yield list(stack), list(queue)


def build(actions: Sequence[str], units: int) -> Tree:
    """The one tree that the actions leave.

    >>> build(["shift", "shift", "reduce SN cause"], 2)
    Join(left=1, right=2, nuclearity='SN', relation='cause')
    """
    stack, queue = [([], list(range(units))), *shift_reduce(actions, units)][-1]
    if queue or len(stack) != 1:
        raise DiscourseError(
            f"The tree is not finished: the queue has {len(queue)} units and the stack has "
            f"{len(stack)} trees. It should end with none and one."
        )
    return stack[0]


def extent(tree: Tree) -> tuple[int, int]:
    """The first and the last unit of a tree."""
    if isinstance(tree, int):
        return tree, tree
    return extent(tree.left)[0], extent(tree.right)[1]


def brackets(tree: Tree) -> list[tuple[int, int, str, str]]:
    """For each join: its first unit, its last unit, its nuclearity and its relation."""
    if isinstance(tree, int):
        return []
    own = (*extent(tree), tree.nuclearity, tree.relation)
    return [*brackets(tree.left), *brackets(tree.right), own]


def parseval(gold: Tree, predicted: Tree) -> dict[str, float]:
    """F1 of the brackets, with more of each bracket required to match at each level."""
    scores = {}
    for level, fields in LEVELS.items():
        wanted = {bracket[:fields] for bracket in brackets(gold)}
        found = {bracket[:fields] for bracket in brackets(predicted)}
        scores[level] = 2 * len(wanted & found) / (len(wanted) + len(found)) if wanted else 1.0
    return scores


def chance_score(gold: Tree, chance: Random, tries: int = 2000) -> float:
    """The mean span F1 of trees that are built by tossing a coin between shift and reduce."""
    units, total = extent(gold)[1], 0.0
    for _ in range(tries):
        actions: list[str] = []
        while len(actions) < 2 * units - 1:
            shifted = actions.count("shift")
            on_stack = 2 * shifted - len(actions)
            allowed = []
            if shifted < units:
                allowed.append("shift")
            if on_stack > 1:
                allowed.append("reduce NN joint")
            actions.append(chance.choice(allowed))
        total += parseval(gold, build(actions, units))["span"]
    return total / tries


def nuclei(tree: Tree) -> list[int]:
    """The units that are left when every satellite is deleted: a summary."""
    if isinstance(tree, int):
        return [tree]
    sides = zip((tree.left, tree.right), tree.nuclearity, strict=True)
    return [unit for side, role in sides if role == "N" for unit in nuclei(side)]
