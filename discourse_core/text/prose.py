"""A text as it is read, with the way back to the text as it was written."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from discourse_core.document import Omission, Span

ITEM = "\x1f"  # stands for the bullet or number of a list's item. It counts as white space.


class Edit(NamedTuple):
    start: int
    end: int
    replacement: str = ""
    omits: str | None = None  # what is left out, if anything. Bare markup is "".


class Prose(NamedTuple):
    """Each edit gives new prose, whose characters still know their places in the original.

    >>> prose = Prose.of("didn&#39;t go").edited([Edit(4, 9, "'")])
    >>> prose.text, prose.written(Span(0, 6))
    ("didn't go", Span(start=0, end=10))
    """

    text: str
    starts: Sequence[int]  # for each character, where it starts in the original
    ends: Sequence[int]
    omissions: tuple[Omission, ...] = ()

    @classmethod
    def of(cls, text: str) -> "Prose":
        return cls(text, range(len(text)), range(1, len(text) + 1))

    def written(self, span: Span) -> Span:
        """Where some of these characters are in the original."""
        return Span(self.starts[span.start], self.ends[span.end - 1])

    def edited(self, edits: Iterable[Edit]) -> "Prose":
        """The prose after the edits, which are in order. Each replaces one character or more."""
        pieces: list[str] = []
        starts: list[int] = []
        ends: list[int] = []
        omissions, done = list(self.omissions), 0
        for start, end, replacement, omits in edits:
            place = self.written(Span(start, end))
            pieces += self.text[done:start], replacement
            starts += [*self.starts[done:start], *[place.start] * len(replacement)]
            ends += [*self.ends[done:start], *[place.end] * len(replacement)]
            if omits is not None:
                omissions.append(Omission(place, omits))
            done = end
        if not pieces:
            return self
        starts += self.starts[done:]
        ends += self.ends[done:]
        return Prose("".join(pieces) + self.text[done:], starts, ends, tuple(omissions))

    def respelt(self, pattern: re.Pattern[str], spell: Callable[[str], str]) -> "Prose":
        """The prose with each match spelt another way."""
        return self.edited(
            Edit(*match.span(), spelling)
            for match in pattern.finditer(self.text)
            if (spelling := spell(match[0])) != match[0]
        )
