"""The course's times, added up from what each chapter says of itself."""

import re
from collections.abc import Mapping
from typing import Any

from discourse_core.errors import DiscourseError

CLASS_MINUTES = 90
QUICK_MINUTES = 2  # for an exercise that calls itself quick
_EXERCISE = re.compile(r"\*\*([^*\n]+)\*\* \((?:quick|(\d+) minutes)")


class Timetable:
    """What ``book/teaching.md`` calls. A chapter is named by its notebook, and times are minutes."""

    def __init__(self, notebooks: Mapping[str, Any]) -> None:
        self.notebooks = notebooks

    def chapter(self, name: str) -> int:
        stated = re.search(r"\*Time:\* (\d+) minutes", self.notebooks[name].cells[0].source)
        if not stated:
            raise DiscourseError(f'{name}.ipynb gives no time. Open it with "*Time:* 20 minutes".')
        return int(stated[1])

    def exercises(self, name: str) -> dict[str, int]:
        """The time of each of a chapter's exercises, by its title."""
        text = "\n".join(cell.source for cell in self.notebooks[name].cells)
        return {title: int(minutes or QUICK_MINUTES) for title, minutes in _EXERCISE.findall(text)}

    def read_first(self, **words: str) -> str:
        """A class's reading and its time, given the words for each chapter's link."""
        links = [f"[{text}](notebooks/{name}.ipynb)" for name, text in words.items()]
        if len(links) > 1:
            links[-1] = f"and {links[-1]}"
        return f"**Read first** ({sum(map(self.chapter, words))} minutes): {', '.join(links)}."

    @staticmethod
    def in_class(*activities: tuple[str, int | None]) -> str:
        """A class's activities with their times. The one that has none gets what is left."""
        left = CLASS_MINUTES - sum(minutes or 0 for _, minutes in activities)
        timed = (f"{what} ({minutes or left} minutes)." for what, minutes in activities)
        return f"**In class.** {' '.join(timed)}"
