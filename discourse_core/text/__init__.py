"""Split raw English or Chinese text into paragraphs, sentences and tokens, keeping offsets."""

from itertools import pairwise

from discourse_core.document import Document, Span
from discourse_core.text.chinese import simplify, split_chinese, tag_chinese
from discourse_core.text.english import split_english
from discourse_core.text.identify import find_language
from discourse_core.text.languages import CHINESE, ENGLISH, HAN, get_language
from discourse_core.text.markup import hide_markup
from discourse_core.text.paragraphs import find_paragraphs

__all__ = ["HAN", "find_language", "read_document", "simplify", "tag_chinese"]

LONGEST_SENTENCE = 400  # tokens; text with no full stops is cut, so that time stays linear
SPLITTERS = {ENGLISH: split_english, CHINESE: split_chinese}


def read_document(text: str, language: str, name: str = "") -> Document:
    """A document from raw text. Chinese comes with part-of-speech tags.

    Markdown's markup, headings, code blocks and tables are in no token.

    >>> from discourse_core.text import read_document
    >>> document = read_document("Dr. Li didn't go. It rained.", "en")
    >>> [[document.words[i] for i in sentence] for sentence in document.sentences]
    [['Dr.', 'Li', 'did', "n't", 'go', '.'], ['It', 'rained', '.']]
    """
    split, prose = SPLITTERS[get_language(language)], hide_markup(text)
    tokens: list[Span] = []
    words: list[str] = []
    tags: list[str] = []
    sentences, paragraphs = [], []
    for number, (offset, end) in enumerate(find_paragraphs(text, prose)):
        pieces = split(prose[offset:end])
        for first, last in pairwise([0, *pieces.starts, len(pieces.tokens)]):
            for at in range(first, last, LONGEST_SENTENCE):
                stop = min(at + LONGEST_SENTENCE, last)
                sentences.append(range(len(tokens) + at, len(tokens) + stop))
                paragraphs.append(number)
        tokens += [Span(offset + start, offset + end) for start, end in pieces.tokens]
        words += pieces.words
        tags += pieces.tags
    respelt = tuple(
        (token, word)
        for token, word in zip(tokens, words, strict=True)
        if word != text[token[0] : token[1]]
    )
    return Document(
        name, text, tuple(tokens), tuple(sentences), tuple(paragraphs), tuple(tags), respelt=respelt
    )
