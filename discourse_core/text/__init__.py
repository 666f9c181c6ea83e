"""Split raw English or Chinese text into paragraphs, sentences and tokens, keeping offsets."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import pairwise

from discourse_core.document import Document, Span
from discourse_core.text.languages import HAN, find_language

__all__ = ["HAN", "find_language", "read_document", "simplify", "tag_chinese"]

LONGEST_SENTENCE = 400  # tokens; text with no full stops is cut, so that time stays linear

_TITLES = "Mr|Mrs|Ms|Dr|Prof|St|Mt|Gen|Sen|Rep|Gov|Rev|Lt|Col|Sgt|Capt|vs|v|cf|pp?|Fig|[Vv]ol|ca?"
_ENDINGS = "etc|al|Inc|Ltd|Co|Corp|Jr|Sr|Jan|Feb|Aug|Sept?|Oct|Nov|Dec|approx|Ave|Ph\\.D"
_ENGLISH_TOKEN = re.compile(
    rf"""
      (?:https?://|www\.)\S*[\w/]
    | (?:[^\W\d_]\.){{2,8}}(?!\w)                    # U.S., e.g.
    | (?:{_TITLES}|{_ENDINGS}|[A-HJ-Z])\.(?!\.) | No\.(?=\s\d)
    | \d+(?:[.,:/]\d+)+
    | (?i: can(?=not\b) | gon(?=na\b) | wan(?=na\b) | got(?=ta\b)
         | \w{{1,6}}?(?=n['’]t\b) | n['’]t\b | (?<=\w)['’](?:s|m|d|re|ve|ll)\b )
    | \w[\w\u0300-\u036f]*
    | \.{{2,}} | -{{2,}} | [!?]+ | `` | '' | \S
    """,
    re.VERBOSE,
)
_NO_END = re.compile(rf"(?:{_TITLES}|No|[A-Z]|e\.g|i\.e)\.")
_OPENERS = frozenset("The This That These It He She They We I You But And In However A".split())
_CLOSERS = frozenset([*"\"'”’)]」』）》", "''"])
_ITEM = re.compile(r"\s*(?:[-*•#]+|\d+[.)])\s")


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


def find_paragraphs(text: str) -> Iterator[Span]:
    """Paragraphs end at a blank line, and at any line end that is not mere wrapping."""
    for block in re.finditer(r"\S[^\r\n]*(?:(?:\r\n|\n|\r)[^\S\r\n]*\S[^\r\n]*)*", text):
        lines = list(re.finditer(r"[^\r\n]+", block[0]))
        width = max(len(line[0].rstrip()) for line in lines)
        start = 0
        for line, following in pairwise(lines):
            if not _is_wrapped(line[0].rstrip(), following[0], width):
                yield Span(block.start() + start, block.start() + line.end())
                start = following.start()
        yield Span(block.start() + start, block.end())


def _is_wrapped(line: str, following: str, width: int) -> bool:
    """Whether the line broke only because it was full, or in the middle of a sentence."""
    if _ITEM.match(following):
        return False
    last = line.rstrip("".join(_CLOSERS) + " ")[-1:]
    if HAN.search(line):
        return last not in "。！？!?" and (last in "，、；：," or len(line) >= max(width - 2, 10))
    full = width <= 120 and len(line) + len(following.split()[0]) >= 0.9 * width
    return full or (last not in ".!?" and (last in ",;" or not following.lstrip()[0].isupper()))


def _english_sentence_ends(text: str, tokens: list[Span]) -> Iterator[int]:
    words = [text[start:end] for start, end in tokens]
    for at, word in enumerate(words):
        if word[-1] not in ".!?…" or _NO_END.fullmatch(word):
            continue
        end = at + 1
        while (
            words[end : end + 1] and words[end] in _CLOSERS and tokens[end][0] == tokens[end - 1][1]
        ):
            end += 1
        while re.fullmatch(r"\[\d+\]", "".join(words[end : end + 3])):  # a footnote, as in [17]
            end += 3
        if end == len(words) or tokens[end].start == tokens[end - 1].end:
            continue
        if word[0].isalpha():  # an abbreviation
            if words[end] in _OPENERS:
                yield end
        elif at == 1 and words[0].isdigit():  # the number of a list item
            continue
        elif not words[end][0].islower() or (word == "." and end == at + 1):
            yield end


def _chinese_sentence_ends(text: str, tokens: list[Span]) -> Iterator[int]:
    ended = False
    for at, (start, _) in enumerate(tokens):
        if text[start] in "。！？!?":
            ended = True
        elif ended and text[start] not in _CLOSERS:
            ended = False
            yield at


def read_document(text: str, language: str, name: str = "") -> Document:
    """A document from raw text. Chinese comes with part-of-speech tags.

    >>> document = read_document("Dr. Li didn't go. It rained.", "en")
    >>> [[document.words[i] for i in sentence] for sentence in document.sentences]
    [['Dr.', 'Li', 'did', "n't", 'go', '.'], ['It', 'rained', '.']]
    """
    tokens: list[Span] = []
    tags: list[str] = []
    sentences, paragraphs = [], []
    for number, (start, end) in enumerate(find_paragraphs(text)):
        if language == "zh":
            tagged = tag_chinese(text[start:end])
            found = [Span(start + span.start, start + span.end) for _, _, span in tagged]
            tags += [tag for _, tag, _ in tagged]
            ends = _chinese_sentence_ends(text, found)
        else:
            found = [Span(*match.span()) for match in _ENGLISH_TOKEN.finditer(text, start, end)]
            ends = _english_sentence_ends(text, found)
        for first, last in pairwise(sorted({0, *ends, len(found)})):
            for at in range(first, last, LONGEST_SENTENCE):
                stop = min(at + LONGEST_SENTENCE, last)
                sentences.append(range(len(tokens) + at, len(tokens) + stop))
                paragraphs.append(number)
        tokens += found
    return Document(name, text, tuple(tokens), tuple(sentences), tuple(paragraphs), tuple(tags))
