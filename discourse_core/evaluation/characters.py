"""Find a system's quotes in the gold text, which may be spaced differently from what it read."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from heapq import nsmallest
from typing import Any

from discourse_core.corpora.records import Quote
from discourse_core.document import Span

_VISIBLE = re.compile(r"[^\s\ufeff\u200b]")
SLACK = 100  # characters, such as a header, that the system's copy may have lost between two quotes
BEAM = 8  # ways of placing the quotes so far that are kept open


class Misquoted(Exception):
    """A quote that is not where it should be."""

    def __init__(self, quote: Quote) -> None:
        self.quote = quote


def visible(text: str) -> str:
    """The text without white space, or the invisible characters that editors add."""
    return "".join(_VISIBLE.findall(text))


def join(quotes: Iterable[Quote]) -> list[Quote]:
    """The stretches of text that overlapping quotes make up, in order.

    >>> join([Quote(Span(2, 5), "cde"), Quote(Span(0, 3), "abc")])
    [Quote(span=Span(start=0, end=5), text='abcde')]
    """
    stretches: list[tuple[int, list[str]]] = []
    for quote in sorted(set(quotes)):
        if not stretches or stretches[-1][0] + len(stretches[-1][1]) < quote.span.start:
            stretches.append((quote.span.start, []))
        start, characters = stretches[-1]
        known = "".join(characters[quote.span.start - start : quote.span.end - start])
        if not quote.text.startswith(known):
            raise Misquoted(quote)
        characters += quote.text[len(known) :]
    return [Quote(Span(start, start + len(text)), "".join(text)) for start, text in stretches]


def translator(quotes: Sequence[Quote], text: str) -> Callable[[Span], Span]:
    """A function from the span of any of the quotes to the same characters in ``text``.

    >>> translator([Quote(Span(4, 10), "do n't")], "So, don't.")(Span(7, 10))
    Span(start=6, end=9)
    """
    text = re.sub(r"\s", " ", text)  # as in the quotes
    if all(text[slice(*quote.span)] == quote.text for quote in quotes):
        return lambda span: span
    stretches = [stretch for stretch in join(quotes) if visible(stretch.text)]
    shown = [found.start() for found in _VISIBLE.finditer(text)]
    theirs: list[int] = []  # the offset of each visible character that was quoted
    ours: list[int] = []  # and of the same character in our text
    for stretch, place in zip(stretches, _place(stretches, visible(text)), strict=True):
        offsets = [stretch.span.start + found.start() for found in _VISIBLE.finditer(stretch.text)]
        theirs += offsets
        ours += shown[place : place + len(offsets)]

    def translate(span: Span) -> Span:
        first, stop = bisect_left(theirs, span.start), bisect_left(theirs, span.end)
        return Span(ours[first], ours[stop - 1] + 1) if first < stop else Span(0, 0)

    return translate


def _place(stretches: Sequence[Quote], unspaced: str) -> list[int]:
    """Where each stretch starts in a text that has no white space.

    They keep their order. Where a text repeats itself, the best places are those that leave
    gaps most like the gaps between the stretches in the system's copy.
    """
    quoted = "".join(stretch.text for stretch in stretches)
    density = len(visible(quoted)) / max(len(quoted), 1)
    # Each way is (its misfit, where its last stretch ends, its places as a linked list).
    ways: list[tuple[float, int, Any]] = [(0, 0, None)]
    previous = 0
    for stretch in stretches:
        letters, gap = visible(stretch.text), stretch.span.start - previous
        best: dict[int, tuple[float, int, Any]] = {}
        for misfit, end, places in ways:
            for place in _occurrences(letters, unspaced, end, end + gap + SLACK):
                total = misfit + abs(place - end - density * gap)
                if place not in best or total < best[place][0]:
                    best[place] = total, place + len(letters), (place, places)
        if not best:
            raise Misquoted(_first_difference(stretch, unspaced))
        ways, previous = nsmallest(BEAM, best.values(), key=lambda way: way[:2]), stretch.span.end
    found, places = [], ways[0][2]
    while places:
        place, places = places
        found.append(place)
    return found[::-1]


def _occurrences(letters: str, text: str, first: int, last: int) -> Iterator[int]:
    while (first := text.find(letters, first, last + len(letters))) >= 0:
        yield first
        first += 1


def _first_difference(stretch: Quote, unspaced: str) -> Quote:
    """The stretch from the first character at which it stops being part of the text."""
    sizes = range(1, len(stretch.text) + 1)
    fitting = bisect_left(sizes, True, key=lambda n: visible(stretch.text[:n]) not in unspaced)
    skip = fitting % len(stretch.text)  # if all of it occurs, it is merely out of place
    return Quote(Span(stretch.span.start + skip, stretch.span.end), stretch.text[skip:])
