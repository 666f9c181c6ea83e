"""English tokens and sentences."""

import re

from discourse_core.document import Span
from discourse_core.text.paragraphs import Pieces
from discourse_core.text.stops import Stop, Stops, find_stops, shipped

_LINE_BREAK = r"[-\u2010][^\S\r\n]*(?:\r\n|\n|\r)[^\S\r\n]*"
_BROKEN = re.compile(rf"{_LINE_BREAK}(?=[a-z])")
_TOKEN = re.compile(
    r"""
      (?:https?://|www\.)\S*[\w/]
    | (?:[A-Z][a-z]\.|[^\W\d_]\.)(?:[^\W\d_]\.){1,7}(?!\w)     # U.S., e.g., Ph.D.
    | \d+(?:[.,:/]\d+)+
    | (?i: can(?=not\b) | gon(?=na\b) | wan(?=na\b) | got(?=ta\b)
         | \w{1,6}?(?=n['’]t\b) | n['’]t\b | (?<=\w)['’](?:s|m|d|re|ve|ll)\b )
    | \w[\w\u0300-\u036f]*
    | \.{2,} | -{2,} | [!?]+ | `` | '' | \S
    """,
    re.VERBOSE,
)


def tokenise(paragraph: str) -> tuple[list[Span], list[str]]:
    """Each token's place and word. A full stop is still a token of its own here."""
    found = list(_TOKEN.finditer(paragraph))
    return [Span(*match.span()) for match in found], [match[0] for match in found]


def split_english(paragraph: str) -> Pieces:
    """A paragraph's tokens and sentences.

    >>> pieces = split_english("See Eq. 3, be-\\ncause it helps. Go.")
    >>> pieces.words, pieces.starts
    (['See', 'Eq.', '3', ',', 'because', 'it', 'helps', '.', 'Go', '.'], [8])
    """
    model = shipped()
    tokens, words = tokenise(paragraph)
    if _BROKEN.search(paragraph):
        _mend_broken_words(paragraph, tokens, words, model)
    starts: list[int] = []
    inner: list[int] = []  # the stops of abbreviations
    for stop in find_stops(tokens, words):
        if stop.spaced and model.ends_sentence(words, stop):
            starts.append(stop.next - len(inner))  # as numbered once those are joined
        elif _closes_abbreviation(tokens, words, stop):
            inner.append(stop.at)
    for at in reversed(inner):
        _join(tokens, words, at - 1, at, words[at - 1] + ".")
    return Pieces(tokens, words, starts)


def _mend_broken_words(paragraph: str, tokens: list[Span], words: list[str], model: Stops) -> None:
    """Join the halves of a word that a line end broke, unless they are words in their own right."""
    for at in reversed(range(1, len(tokens) - 1)):
        if at + 1 < len(tokens) and _BROKEN.match(paragraph, tokens[at].start):
            left, right = words[at - 1], words[at + 1]
            compound = model.knows(left) and model.knows(right) and not model.knows(left + right)
            if left.isalpha() and tokens[at - 1].end == tokens[at].start and not compound:
                _join(tokens, words, at - 1, at + 1, left + right)


def _closes_abbreviation(tokens: list[Span], words: list[str], stop: Stop) -> bool:
    """Whether a stop that ends no sentence belongs to the word before it, as in "Dr."."""
    at = stop.at
    touches = at > 0 and words[at - 1].isalpha() and tokens[at - 1].end == tokens[at].start
    return words[at] == "." and touches and (stop.spaced or words[stop.next] in ",;:")


def _join(tokens: list[Span], words: list[str], first: int, last: int, word: str) -> None:
    tokens[first : last + 1] = [Span(tokens[first].start, tokens[last].end)]
    words[first : last + 1] = [word]
