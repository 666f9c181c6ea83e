"""An RST tree as nested boxes, which reflow on a phone, and the steps that build it."""

from collections.abc import Sequence

from discourse_book.course.exercises.week3 import TRIP
from discourse_book.course.rst import Tree, build, parseval, shift_reduce
from discourse_core.display.html import BLUE, GREY, ORANGE, Html, box, escape
from discourse_core.errors import DiscourseError

ROLES = {"N": ("nucleus", f"3px solid {BLUE}"), "S": ("satellite", f"2px dashed {GREY}")}


def draw_rst(tree: Tree, units: Sequence[str]) -> Html:
    """The root is at the left. Each relation has its two branches below it."""

    def draw(node: Tree) -> str:
        if isinstance(node, int):
            return f"({node}) {escape(units[node - 1])}"
        branches = ""
        for child, role in zip((node.left, node.right), node.nuclearity, strict=True):
            name, line = ROLES[role]
            branches += (
                f'<div style="border-left:{line};margin:.3em 0 .3em .5em;padding:.1em 0 .1em .6em">'
                f'<small style="opacity:.8">{name}:</small> {draw(child)}</div>'
            )
        style = f"background:{ORANGE}55;border-radius:3px;padding:0 .3em"
        return f'<strong style="{style}">{escape(node.relation)}</strong>{branches}'

    return Html(
        f'<div role="group" aria-label="An RST tree" style="margin:.7em 0">{draw(tree)}</div>'
    )


def outline(tree: Tree) -> str:
    return str(tree) if isinstance(tree, int) else f"({outline(tree.left)} {outline(tree.right)})"


def draw_steps(actions: Sequence[str], units: Sequence[str]) -> Html:
    """Each action with the stack and queue that it leaves, then the trees on the stack."""
    rows, problem = "", Html("")
    stack: list[Tree] = []
    try:
        for action, (stack, queue) in zip(actions, shift_reduce(actions, len(units)), strict=True):
            cells = (action, ", ".join(map(outline, stack)), " ".join(map(str, queue)) or "–")
            rows += f"<tr>{''.join(_cell('td', text) for text in cells)}</tr>"
    except DiscourseError as error:
        problem = box("Stuck.", escape(error), ORANGE)
    head = "".join(_cell("th", text) for text in ("action", "stack", "queue"))
    table = Html(f"<table><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table>")
    return sum((draw_rst(tree, units) for tree in stack), table + problem)


def draw_score(actions: Sequence[str]) -> Html:
    """Parseval of a student's tree against the one that the exercise describes."""
    units = TRIP.count("shift")
    try:
        scores = parseval(build(TRIP, units), build(actions, units))
    except DiscourseError as error:
        return box("No score yet.", escape(error), GREY)
    return box("Parseval:", ", ".join(f"{level} {f1:.2f}" for level, f1 in scores.items()))


def _cell(tag: str, text: str) -> str:
    return f'<{tag} style="text-align:left;padding:.2em .5em">{escape(text)}</{tag}>'
