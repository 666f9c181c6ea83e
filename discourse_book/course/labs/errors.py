"""Lab 1: sort a parser's errors."""

from collections import Counter
from typing import Any

from discourse_book.course.answers import words
from discourse_book.course.examples import read_example
from discourse_book.course.labs.rubric import Criterion, NotYet, Variables, exercise, given
from discourse_book.display.tables import draw_table
from discourse_book.evaluation.analysis import FATES
from discourse_book.evaluation.comparison import by_row
from discourse_book.evaluation.stored import table_data
from discourse_core.display.html import Html
from discourse_core.display.relations import draw_relation

STAGES = ("boundaries", "connectives", "arguments", "senses")
RELATIONS, PAIRS = 8, 3  # the fewest that a hand-in may have


def _one_of(answer: Any, allowed: tuple[str, ...], place: str) -> str:
    for name in allowed:
        if words(str(answer)).removesuffix("s") == words(name).removesuffix("s"):
            return name
    raise NotYet(f"{place}: {answer!r} is not one of {', '.join(map(repr, allowed))}.")


def _rows(answer: Any, name: str, parts: tuple[str, ...]) -> list[tuple[str, ...]]:
    for number, row in enumerate(rows := list(answer), 1):
        if not isinstance(row, list | tuple) or [type(part) for part in row] != [str] * len(parts):
            raise NotYet(f"Item {number} of {name} should be ({', '.join(parts)}), all as text.")
    return [tuple(row) for row in rows]


def count_fates(relations: Any) -> dict[str, int]:
    """How many of a student's relations met each fate.

    >>> count_fates([("[1 We left] [c as] [2 it rained]", "contingency", "Right")])["right"]
    1
    """
    counts: Counter[str] = Counter()
    for number, (marked, _, fate) in enumerate(
        _rows(relations, "my_relations", ("marked words", "class", "fate")), 1
    ):
        _, relation = read_example(marked, "")
        if not (relation.arg1 and relation.arg2):
            raise NotYet(f"Relation {number}: mark both arguments, as [1 ...] and [2 ...].")
        counts[_one_of(fate, FATES, f"Relation {number}")] += 1
    return {fate: counts[fate] for fate in FATES}


def draw_fates(relations: Any) -> Html:
    """A student's relations, each with its fate, and then the counts."""
    try:
        counts = count_fates(relations)
        if not (total := sum(counts.values())):
            raise NotYet("List your relations, and run this cell again.")
    except NotYet as problem:
        return problem.draw()
    rows = {fate: {"relations": count, "share": count / total} for fate, count in counts.items()}
    drawn = (draw_relation(*read_example(marked, sense), fate) for marked, sense, fate in relations)
    return sum(drawn, Html("")) + draw_table(table_data(by_row(rows), "What became of them."))


def _sorted_errors(variables: Variables) -> str:
    text, relations = given(variables, "my_text"), given(variables, "my_relations")
    counts = count_fates(relations)
    if (size := len({marked for marked, *_ in relations})) < RELATIONS:
        raise NotYet(f"my_relations has {size} different relations, and needs {RELATIONS}.")
    letters = words(text).replace(" ", "")
    for number, (marked, *_) in enumerate(relations, 1):
        quoted, relation = read_example(marked, "")
        if any(words(quoted[a:b]).replace(" ", "") not in letters for a, b in relation.spans):
            raise NotYet(f"Relation {number}: its words are not in my_text.")
    return ", ".join(f"{fate} {count}" for fate, count in counts.items())


def _minimal_pairs(variables: Variables) -> str:
    rows = _rows(given(variables, "my_pairs"), "my_pairs", ("first text", "second text", "stage"))
    for number, (first, second, stage) in enumerate(rows, 1):
        _one_of(stage, STAGES, f"Pair {number}")
        if first.strip() == second.strip() or not (words(first) and words(second)):
            raise NotYet(f"Pair {number} needs two texts that differ.")
    if (size := len({row[:2] for row in rows})) < PAIRS:
        raise NotYet(f"my_pairs has {size} different pairs, and needs {PAIRS}.")
    return " | ".join(f"{first} / {second} ({stage})" for first, second, stage in rows)


RUBRIC = (
    exercise("unsure", "unsure", 2),
    Criterion(
        "sorted errors", 4,
        f"List at least {RELATIONS} relations from `my_text` in `my_relations`, each with its fate.",
        _sorted_errors,
    ),
    Criterion(
        "minimal pairs", 4, f"List {PAIRS} pairs in `my_pairs`, each with the stage at fault.",
        _minimal_pairs,
    ),
    Criterion(
        "diagnosis", 6,
        "For each pair: the one difference and the right answer (1 point), and a feature that the "
        "stage could use (1 point).",
    ),
    Criterion(
        "comparison", 4,
        "Your commonest fault and the corpus's, with figures (2 points), and a reason why they "
        "agree or differ that allows for your small sample (2 points).",
    ),
)  # fmt: skip
