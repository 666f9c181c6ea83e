"""A rubric, which a student sees at the end of a lab and ``discourse mark`` fills in."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from discourse_book.course.checks import check
from discourse_core.display.html import GREY, Html, box, escape
from discourse_core.errors import DiscourseError

Variables = Mapping[str, Any]  # a notebook's globals()


class NotYet(DiscourseError):
    """An answer is missing, or is not in the form that the lab asks for."""

    def draw(self) -> Html:
        return box("Not yet.", escape(self), GREY)


class Finding(NamedTuple):
    """What a criterion's test found, and the share of the points that this earns."""

    note: str
    share: float | None = 1  # None if only the teacher can tell


class Score(NamedTuple):
    points: float | None  # None if the teacher must give them
    note: str  # for the student and the teacher


class Criterion(NamedTuple):
    """A ``test`` that raises earns nothing. With no test, the teacher reads the answer."""

    name: str
    points: int
    asks: str
    test: Callable[[Variables], Finding] | None = None

    def judge(self, variables: Variables) -> Score:
        assert self.test
        try:
            note, share = self.test(variables)
        except NotYet as problem:
            return Score(0, str(problem))
        except Exception as error:  # the test runs a student's code
            return Score(0, f"{type(error).__name__}: {error}")
        return Score(None if share is None else round(share * self.points, 1), note)


def given(variables: Variables, name: str) -> Any:
    if name not in variables:
        raise NotYet(f"There is no {name}. Run the cell that defines it.")
    return variables[name]


def exercise(name: str, variable: str, points: int = 1) -> Criterion:
    """The criterion that an exercise passes its check."""

    def test(variables: Variables) -> Finding:
        if not (outcome := check(name, given(variables, variable))):
            raise NotYet(outcome.message)
        return Finding("Correct.")

    return Criterion(name, points, f"Make `{variable}` pass its check.", test)


def draw_rubric(rubric: Sequence[Criterion], variables: Variables) -> Html:
    """Each criterion with its points and, if it is automatic, how the work stands now."""
    rows = ""
    for criterion in rubric:
        state = escape(_state(criterion, variables)).replace("\n", "<br>")
        asks = re.sub(r"`(\w+)`", r"<code>\1</code>", escape(criterion.asks))
        rows += (
            f"<li><strong>{escape(criterion.name.capitalize())}, {criterion.points} points.</strong> "
            f"{asks}<br><em>{state}</em></li>"
        )
    total = sum(criterion.points for criterion in rubric)
    return Html(f"<p>The rubric, out of {total}:</p><ul>{rows}</ul>")


def _state(criterion: Criterion, variables: Variables) -> str:
    points, note = criterion.judge(variables) if criterion.test else (None, "")
    if points is None:
        return f"Your teacher reads this. {note}"
    if points == criterion.points:
        return f"Done. {note}"
    return f"{points:g} so far. {note}" if points else f"Not yet. {note}"
