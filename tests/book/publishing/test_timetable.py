"""The course's times come from its chapters."""

import re

from nbformat.v4 import new_markdown_cell, new_notebook

from discourse_book.publishing.prose import recorded_pages
from discourse_book.publishing.timetable import CLASS_MINUTES, Timetable


def test_times_are_added_up_from_the_chapters():
    texts = {
        "a": "*Time:* 40 minutes. **One** (quick). **Two** (15 minutes, open-ended).",
        "b": "*Time:* 5 minutes; it runs in 3 minutes.",
    }
    timetable = Timetable({k: new_notebook(cells=[new_markdown_cell(v)]) for k, v in texts.items()})
    assert timetable.read_first(a="A", b="B") == (
        "**Read first** (45 minutes): [A](notebooks/a.ipynb), and [B](notebooks/b.ipynb)."
    )
    assert timetable.exercises("a") == {"One": 2, "Two": 15}


def test_every_class_fills_its_time():
    plans = re.findall(r"\*\*In class.*", recorded_pages()["book/teaching.md"])
    times = [[int(n) for n in re.findall(r"\((-?\d+)(?: minutes)?\)", plan)] for plan in plans]
    assert len(times) == 7
    assert all(sum(own) == CLASS_MINUTES and min(own) >= 10 for own in times)
