"""Split raw English or Chinese text into paragraphs, sentences and tokens, keeping offsets."""

from itertools import pairwise

from discourse_core.document import Document, Span, spaces_before
from discourse_core.text.characters import plain_characters
from discourse_core.text.chinese import simplify, split_chinese, tag_chinese
from discourse_core.text.english import split_english
from discourse_core.text.identify import find_language
from discourse_core.text.languages import CHINESE, ENGLISH, HAN, get_language
from discourse_core.text.marks import without_marks
from discourse_core.text.markup import markdown_prose
from discourse_core.text.paragraphs import find_paragraphs
from discourse_core.text.prose import Prose
from discourse_core.text.spacing import ordinary_spacing

__all__ = ["HAN", "find_language", "normalise", "read_document", "simplify", "tag_chinese"]

LONGEST_SENTENCE = 400  # tokens; text with no full stops is cut, so that time stays linear
SPLITTERS = {ENGLISH: split_english, CHINESE: split_chinese}


def read_document(text: str, language: str, name: str = "", markdown: bool = False) -> Document:
    """A document from raw text. Chinese comes with part-of-speech tags.

    Words and spaces are read as they would be in clean text, and offsets point into ``text``.
    Footnote marks and speakers' labels are in no token. With ``markdown``, nor are markup,
    headings, code blocks and tables. The document's ``omissions`` list them all.

    >>> from discourse_core.text import read_document
    >>> document = read_document("Dr. Li didn't go.It rained.", "en")
    >>> [[document.words[i] for i in sentence] for sentence in document.sentences]
    [['Dr.', 'Li', 'did', "n't", 'go', '.'], ['It', 'rained', '.']]
    """
    split = SPLITTERS[get_language(language)]
    prose = normalise(text, language, markdown)
    tokens: list[Span] = []  # in the prose
    words: list[str] = []
    tags: list[str] = []
    sentences, paragraphs = [], []
    for number, (offset, end) in enumerate(find_paragraphs(prose.text)):
        pieces = split(prose.text[offset:end])
        for first, last in pairwise([0, *pieces.starts, len(pieces.tokens)]):
            for at in range(first, last, LONGEST_SENTENCE):
                stop = min(at + LONGEST_SENTENCE, last)
                sentences.append(range(len(tokens) + at, len(tokens) + stop))
                paragraphs.append(number)
        tokens += [Span(offset + start, offset + end) for start, end in pieces.tokens]
        words += pieces.words
        tags += pieces.tags
    written, respaced = tokens, []
    if prose.text != text:
        written = [prose.written(token) for token in tokens]
        spaces = zip(written, spaces_before(tokens), spaces_before(written), strict=True)
        respaced = [token for token, as_read, as_written in spaces if as_read != as_written]
    respelt = [
        (t, word) for t, word in zip(written, words, strict=True) if word != text[t[0] : t[1]]
    ]
    return Document(
        name,
        text,
        tuple(written),
        tuple(sentences),
        tuple(paragraphs),
        tuple(tags),
        respelt=tuple(respelt),
        respaced=frozenset(respaced),
        omissions=tuple(sorted(prose.omissions)),
    )


def normalise(text: str, language: str, markdown: bool = False) -> Prose:
    """The text as a careful writer would have typed its sentences."""
    prose = markdown_prose(text) if markdown else Prose.of(text)
    prose = without_marks(plain_characters(prose))
    return ordinary_spacing(prose) if get_language(language).spaced else prose
