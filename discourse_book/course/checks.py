"""Self-checks. A hint names a mistake only if the answer behaves just as that mistake would."""

import copy
import io
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

import numpy as np

from discourse_book.course.answers import Unreadable, items, same
from discourse_book.course.exercises import EXERCISES
from discourse_book.course.exercises.kinds import Function, Value
from discourse_core.display.html import GREEN, ORANGE, box, escape
from discourse_core.errors import DiscourseError
from discourse_core.tree import Node


@dataclass(frozen=True)
class Outcome:
    correct: bool
    message: str = ""

    def __bool__(self) -> bool:
        return self.correct

    def __repr__(self) -> str:
        return "Correct." if self.correct else f"Not yet. {self.message}"

    def _repr_html_(self) -> str:
        title, colour = ("Correct.", GREEN) if self.correct else ("Not yet.", ORANGE)
        return box(title, escape(self.message), colour)._repr_html_()


def check(name: str, answer: Any) -> Outcome:
    """Say whether an answer is right and, if it is not, where it fails.

    >>> check("discourse uses", [3, 2])
    Correct.
    >>> check("pipeline", max)
    Not yet. Given [0.9, 0.5, 0.8], the answer is 0.36, but yours is 0.9.
    """
    if name not in EXERCISES:
        (nearest,) = get_close_matches(name, EXERCISES, 1, cutoff=0)
        raise DiscourseError(f"There is no exercise {name!r}. Did you mean {nearest!r}?")
    exercise = EXERCISES[name]
    if isinstance(exercise, Value):
        return _check_value(exercise, answer)
    return _check_function(exercise, answer)


def _check_value(exercise: Value, answer: Any) -> Outcome:
    if answer is None or repr(answer) in ("Ellipsis", "'...'", "['...']", "[]", "''"):
        return Outcome(False, "Write your answer in the cell, and run it again.")
    try:
        got = exercise.read(answer)
    except Unreadable as problem:
        return Outcome(False, str(problem))
    if same(got, exercise.read(exercise.expected)):
        return Outcome(True)
    made = (hint for hint, wrong in exercise.mistakes.items() if same(got, exercise.read(wrong)))
    return Outcome(False, next(made, exercise.hint))


def _check_function(exercise: Function, answer: Any) -> Outcome:
    if not callable(answer):
        return Outcome(False, "Give check the function itself: its name, with no brackets.")
    if not (failure := _first_difference(exercise, answer, exercise.solve)):
        return Outcome(True)
    made = (
        hint
        for hint, wrong in exercise.mistakes.items()
        if not _first_difference(exercise, answer, wrong)
    )
    message, printed = failure
    print(printed, end="")
    return Outcome(False, f"{message} {next(made, '')}".strip())


def _first_difference(
    exercise: Function, answer: Callable[..., Any], model: Callable[..., Any]
) -> tuple[str, str] | None:
    """The first case on which two functions differ, and what the student's printed on it."""
    for case in exercise.cases():
        with redirect_stdout(io.StringIO()) as printed:
            problem = _try(exercise, answer, case, model(*case))
        if problem:
            return f"Given {', '.join(map(_show, case))}, {problem}", printed.getvalue()
    return None


def _try(exercise: Function, answer: Callable[..., Any], case: Any, expected: Any) -> str:
    try:
        got = answer(*copy.deepcopy(case))  # an answer may change what it is given
        got = items(got) if isinstance(got, Iterator) else got
        if got is None:
            return "your function returns nothing. It needs a return statement."
        if same(exercise.read(got), exercise.read(expected)):
            return ""
    except Unreadable as problem:
        return f"your function returns {_show(got)}. {problem}"
    except Exception as error:
        return f"your function raises {type(error).__name__}: {error}."
    return f"the answer is {_show(expected)}, but yours is {_show(got)}."


def _show(value: Any) -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Node):
        root = value.path_to_root()[-1]
        tree = _brackets(root, value)
        return tree if value is root else f"the starred node of {tree}"
    if isinstance(value, list) and len(value) < 100:
        return f"[{', '.join(map(_show, value))}]"
    return repr(round(value, 4) if isinstance(value, float) else value)[:300]


def _brackets(node: Node, starred: Node) -> str:
    label = f"{node.label}*" if node is starred and node.parent is not None else node.label
    below = " ".join(_brackets(child, starred) for child in node.children)
    return f"({label} {below})" if below else label
