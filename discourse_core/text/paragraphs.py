"""Tell the line ends that close a paragraph from those that only lay it out."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from discourse_core.document import Span
from discourse_core.text.languages import HAN
from discourse_core.text.prose import ITEM

CLOSERS = "\"'”’)]」』）》"
USUAL_WRAP = 120  # columns. Text is taken to be wrapped wider only where a sentence shows it.

_LINE = r"[^\S\r\n]*\S[^\r\n]*"
_BLOCK = re.compile(rf"(?<![^\r\n]){_LINE}(?:(?:\r\n|\n|\r){_LINE})*")  # with no blank line in it
_ITEM = re.compile(rf"[^\S\r\n]*{ITEM}")
_INNER_STOP = re.compile(rf"[^\W\dA-Z]{{3}}[.!?][{re.escape(CLOSERS)}]* +\W?[A-Z]|[。！？]\W*\w")
_OPEN_LINE = re.compile(r"^(.*[a-z,]) ?\r?\n(?=[a-z])", re.MULTILINE)
_STOPS = tuple(".!?。！？")


class Pieces(NamedTuple):
    """What each language makes of a paragraph."""

    tokens: list[Span]
    words: list[str]  # how to read each token, which is nearly always as it is written
    starts: list[int]  # the tokens that begin a sentence, apart from the first
    tags: Sequence[str] = ()


def find_paragraphs(text: str) -> list[Span]:
    """The paragraphs of a text.

    A blank line ends a paragraph. So does a line end, unless it is mere wrapping, or the text has
    one sentence a line. A list goes on with the sentence that leads into it.
    """
    wrap = 1.1 * max(map(len, _OPEN_LINE.findall(text)), default=0)
    paragraphs: list[Span] = []
    for block in _BLOCK.finditer(text):
        for start, end in _divide(text, block, max(wrap, USUAL_WRAP)):
            if paragraphs and _leads_in(text, paragraphs[-1], Span(start, end)):
                start = paragraphs.pop().start
            paragraphs.append(Span(start, end))
    return paragraphs


def ends_in_stop(text: str) -> bool:
    return _ending(text.rstrip()).endswith(_STOPS)


def _divide(text: str, block: re.Match[str], wrap: float) -> Iterator[Span]:
    lines = list(re.finditer(r"[^\r\n]+", block[0]))
    start = block.start()
    if len(lines) > 1:
        width = max(len(line[0].rstrip()) for line in lines)
        sentence_a_line = 4 * sum(bool(_INNER_STOP.search(line[0])) for line in lines) <= len(lines)
        for line, following in pairwise(lines):
            words = line[0].rstrip()
            goes_on = _is_wrapped(words, following[0], width, wrap) or (
                sentence_a_line and ends_in_stop(words)
            )
            here, below = (block.start() + found.start() for found in (line, following))
            indents = ends_in_stop(words) and _indent(text, below) > _indent(text, here)
            if not goes_on or indents or _ITEM.match(text, below):
                yield Span(start, block.start() + line.end())
                start = below
    yield Span(start, block.end())


def _is_wrapped(line: str, following: str, width: int, wrap: float) -> bool:
    """Whether the line broke only because it was full, or in the middle of a sentence."""
    last = _ending(line)[-1:]
    if HAN.search(line):
        return last not in "。！？!?" and (last in "，、；：," or len(line) >= max(width - 2, 10))
    full = width <= wrap and len(line) + len(following.split()[0]) >= 0.9 * width
    return full or (last not in ".!?" and (last in ",;" or not following.lstrip()[0].isupper()))


def _leads_in(text: str, before: Span, item: Span) -> bool:
    """Whether a list's item completes the words before it, as after "because:"."""
    if not _ITEM.match(text, item.start) or text[before.end : item.start].strip():
        return False
    ending = _ending(text[max(before.start, before.end - 80) : before.end])
    lower = text[slice(*item)].lstrip()[:1].islower()
    return ending.endswith((":", "：")) or (lower and not ending.endswith(_STOPS))


def _indent(text: str, line_start: int) -> int:
    head = text[line_start : line_start + 16]
    return len(head) - len(head.lstrip())


def _ending(line: str) -> str:
    return line.rstrip(CLOSERS + " \t")
