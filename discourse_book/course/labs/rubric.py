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


class Criterion(NamedTuple):
    """``test`` returns what it found, or raises. With no test, the teacher reads the answer."""

    name: str
    points: int
    asks: str
    test: Callable[[Variables], str] | None = None

    def judge(self, variables: Variables) -> tuple[int, str]:
        """The points earned, and a note for the student and the teacher."""
        assert self.test
        try:
            return self.points, self.test(variables)
        except NotYet as problem:
            return 0, str(problem)
        except Exception as error:  # the test runs a student's code
            return 0, f"{type(error).__name__}: {error}"


def given(variables: Variables, name: str) -> Any:
    if name not in variables:
        raise NotYet(f"There is no {name}. Run the cell that defines it.")
    return variables[name]


def exercise(name: str, variable: str, points: int = 1) -> Criterion:
    """The criterion that an exercise passes its check."""

    def test(variables: Variables) -> str:
        if not (outcome := check(name, given(variables, variable))):
            raise NotYet(outcome.message)
        return "Correct."

    return Criterion(name, points, f"Make `{variable}` pass its check.", test)


def draw_rubric(rubric: Sequence[Criterion], variables: Variables) -> Html:
    """Each criterion with its points and, if it is automatic, how the work stands now."""
    rows = ""
    for criterion in rubric:
        state = "Your teacher reads this."
        if criterion.test:
            earned, note = criterion.judge(variables)
            state = f"{'Done.' if earned else 'Not yet.'} {note}"
        asks = re.sub(r"`(\w+)`", r"<code>\1</code>", escape(criterion.asks))
        rows += (
            f"<li><strong>{escape(criterion.name.capitalize())}, {criterion.points} points.</strong> "
            f"{asks}<br><em>{escape(state)}</em></li>"
        )
    total = sum(criterion.points for criterion in rubric)
    return Html(f"<p>The rubric, out of {total}:</p><ul>{rows}</ul>")
