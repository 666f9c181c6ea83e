"""Find what a student wrote, wherever in the notebook they put it."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from discourse_book.study.sources import tags
from discourse_core.document import single_spaced

OPENING = 40  # characters, by which we know a cell of prose that has lost its id


class Answer(NamedTuple):
    text: str
    where: str  # for the teacher: where the text is from, and where else to look


class Passage(NamedTuple):
    """What a student added in one cell."""

    number: int  # of the cell, from 1
    text: str
    question: str  # the one that it stands beside, or ""


def is_copy(cell: Any, original: Any) -> bool:
    """Some editors drop or change the ids of cells."""
    if cell.get("id") == original.id:
        return True
    if original.cell_type == "code":
        return cell.source == original.source
    return _unlinked(cell.source).startswith(_unlinked(original.source)[:OPENING])


def written_answers(cells: list[Any], original: list[Any]) -> dict[str, Answer]:
    """Each written answer, from its own cell, its question's, and any that were added after them."""
    questions = _questions(original)
    passages = list(_passages(cells, original, questions))
    strays = [passage for passage in passages if not passage.question]
    answers = {}
    for question in dict.fromkeys(questions.values()):
        own = [passage for passage in passages if passage.question == question]
        if own:
            where = f"From cell {', '.join(str(passage.number) for passage in own)}."
        else:
            where = (
                f'Found nothing by the question "{question.capitalize()}". Look before you give 0.'
            )
        for stray in strays:
            opening = single_spaced(stray.text)[:60]
            where += f'\nCell {stray.number} also has text that is not in today\'s lab: "{opening}"'
        answers[question] = Answer("\n".join(passage.text for passage in own), where)
    return answers


def _questions(original: list[Any]) -> dict[int, str]:
    """The name of each question, by the place of its answer's cell and by its own, just before."""
    found = {}
    for at, cell in enumerate(original):
        if cell.cell_type == "markdown" and "answer" in tags(cell):
            found[at - 1] = found[at] = cell.id.removeprefix("answer-")
    return found


def _passages(
    cells: list[Any], original: list[Any], questions: dict[int, str]
) -> Iterator[Passage]:
    question = ""
    for number, cell in enumerate(cells, 1):
        at = next((at for at, own in enumerate(original) if is_copy(cell, own)), None)
        if at is None:  # a new cell is code, unless the student thinks to change its type
            text = cell.source.strip()
        else:
            question = questions.get(at, "")
            text = _added(cell, original[at])
        if re.search(r"\w", text):
            yield Passage(number, text, question)


def _added(cell: Any, original: Any) -> str:
    """The cell less each sentence that it came with. In a cell of code, only comments are prose."""
    text, given = _unlinked(cell.source), _unlinked(original.source)
    if original.cell_type == "code":
        comments = re.findall(r"(?m)^\s*(#.*)", text)
        return "\n".join(comment for comment in comments if comment not in given)
    for sentence in re.split(r"\n|(?<=[.?!*]) (?=[A-Z*])", given):
        text = text.replace(sentence.strip("*"), "", 1)
    return text.strip("* \n")


def _unlinked(markdown: str) -> str:
    """Links as their words alone, since the students' copy has other addresses. Pictures stay."""
    return re.sub(r"(?<!!)\[([^\[\]]*)\]\((?!http)[^)]*\)", r"\1", markdown)
