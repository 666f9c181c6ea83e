"""Chinese words, their tags, and sentence ends."""

import re
from collections.abc import Callable
from functools import cache

from discourse_core.document import Span
from discourse_core.text.languages import HAN
from discourse_core.text.paragraphs import CLOSERS, Pieces

_FULL_WIDTH = str.maketrans(",.;:?!．｡", "，。；：？！。。")
_MARK = re.compile(
    rf"""(?=[,.;:?!．｡]) (?<![.．]) (?![.．]{{2}})                  # a mark, but not an ellipsis,
    (?: (?: (?<={HAN.pattern}|[”’）》」』]) | (?<={HAN.pattern}[ ")]) ) .    # after Chinese,
      | . (?<!\D\d[.．]) (?<!^\d[.．])                         # or, unless it numbers an item,
        (?=\s*(?:[“"]?{HAN.pattern}|\Z))                       # before Chinese or at the end
    )""",
    re.VERBOSE,
)


@cache
def _converter() -> Callable[[str], str]:
    import opencc

    return opencc.OpenCC("t2s").convert


def simplify(text: str) -> str:
    """The text in simplified script, character for character, so that offsets still hold.

    >>> simplify("雖然")
    '虽然'
    """
    simple = _converter()(text)
    return simple if len(simple) == len(text) else "".join(_converter()(c)[:1] or c for c in text)


def tag_chinese(text: str) -> list[tuple[str, str, Span]]:
    """Words, in simplified script, with their tags and places.

    White space is passed over, so text that is already segmented or wrapped reads like any other.
    """
    import rjieba

    # A space between two Latin words is the only one that means something.
    places = [m.start() for m in re.finditer(r"\S|(?<=[A-Za-z])\s(?=[A-Za-z])", text)]
    words, at = [], 0
    for word, tag in rjieba.tag(simplify("".join(text[place] for place in places))):
        if not word.isspace():
            words.append((word, tag, Span(places[at], places[at + len(word) - 1] + 1)))
        at += len(word)
    return words


def widen_marks(text: str) -> str:
    """Chinese that was typed with Western punctuation, with its own in its place.

    >>> widen_marks("1.涨了3.5倍,所以用Node.js.好吗?")
    '1.涨了3.5倍，所以用Node.js。好吗？'
    """
    return _MARK.sub(lambda mark: mark[0].translate(_FULL_WIDTH), text)


def split_chinese(paragraph: str) -> Pieces:
    """A paragraph's tagged words. A sentence ends at 。！？, with any closing quotes."""
    paragraph = widen_marks(paragraph)
    tagged = tag_chinese(paragraph)
    tokens = [span for _, _, span in tagged]
    starts, ended = [], False
    for at, (start, _) in enumerate(tokens):
        if paragraph[start] in "。！？!?":
            ended = True
        elif ended and paragraph[start] not in CLOSERS:
            ended = False
            starts.append(at)
    words = [paragraph[start:end] for start, end in tokens]
    return Pieces(tokens, words, starts, [tag for _, tag, _ in tagged])
