"""English punctuation with its spaces where they belong, however it was typed."""

import re
from collections.abc import Iterator

from discourse_core.text.prose import Edit, Prose
from discourse_core.text.stops import shipped

# A Chinese keyboard's marks. Each carries its own space.
_WIDE = re.compile(r"(?<=[A-Za-z0-9 ])[，。．；：？！]")
_NARROW = str.maketrans("，。．；：？！", ",..;:?!")
_ADDRESS = re.compile(r"(?i)://|www\.|\w@\w|\w\.(?:com|org|net|edu|gov)\b")
# A run of marks that has a space before it, or none after it.
_MISPLACED = re.compile(
    r"""(?<=[^\s.,;:!?]) (?: (?P<space>[ \u00a0]++) (?!\.\.) | (?=[.,;:!?]++ [”’)\]"]*+ \S) )
    (?P<marks>[.,;:!?]++) (?P<closers>[”’)\]]*+)""",
    re.VERBOSE,
)
_NEXT_WORD = re.compile(r"[\"“‘(]?(\d|[^\W\d_]+)")
_LAST_WORD = re.compile(r"\w*\Z")
_NEARBY = 60  # characters; as far as one word or address is followed


def ordinary_spacing(prose: Prose) -> Prose:
    """No space before a mark, and one between it and the next word.

    >>> ordinary_spacing(Prose.of("It shut .However,the U.S.ferry cost 3.50 at ferry.com")).text
    'It shut. However, the U.S. ferry cost 3.50 at ferry.com'
    """
    prose = prose.respelt(_WIDE, lambda mark: mark.translate(_NARROW))
    return prose.edited(_repairs(prose.text))


def _repairs(text: str) -> Iterator[Edit]:
    for found in _MISPLACED.finditer(text):
        start, end = found.start(), found.end()
        if text.startswith('"', end) and _is_in_quotes(text, end):
            end += 1
        following = _NEXT_WORD.match(text, end)
        if following and not _parts_words(text, found, following[1]):
            continue
        if found["space"]:
            yield Edit(start, found.start("marks"))
        if following:
            yield Edit(end - 1, end, text[end - 1] + " ")


def _is_in_quotes(text: str, at: int) -> bool:
    start = max(at - 50 * _NEARBY, 0)
    return text.count('"', max(text.rfind("\n\n", start, at), start), at) % 2 == 1


def _parts_words(text: str, found: re.Match[str], right: str) -> bool:
    """Whether marks that touch the next word are punctuation, and not part of a number or name."""
    before = text[max(found.start() - _NEARBY, 0) : found.start()]
    after = text[found.start() : found.end() + _NEARBY]
    if not found["space"] and _ADDRESS.search(before.split()[-1] + after.split()[0]):
        return False
    left = _LAST_WORD.findall(before.split()[-1])[0]
    if right.isdigit():  # 3.50, 1,000, 9:30 and .5 are numbers
        is_fraction = found["space"] and found["marks"] == "."
        return not (is_fraction or left[-1:].isdigit())
    if found["marks"] != "." or found["closers"]:
        return True
    if len(right) == 1:  # U.S., e.g. and Ph.D. are one word each
        return len(left) != 1 and left != "Ph"
    return right[0].isupper() or shipped().knows(right)  # Node.js and notes.txt are names
