"""Small documents written as trees, for examples and tests."""

import re

from discourse_core.document import Document, Span


def from_trees(*brackets: str) -> Document:
    """A one-paragraph document from Penn Treebank trees.

    >>> from_trees("(S (NP (PRP It)) (VP (VBD rained)) (. .))").text
    'It rained .'
    """
    leaves = [re.findall(r"\(([^\s()]+) ([^\s()]+)\)", tree) for tree in brackets]
    text = " ".join(word for sentence in leaves for _, word in sentence)
    sentences: list[range] = []
    for sentence in leaves:
        start = sentences[-1].stop if sentences else 0
        sentences.append(range(start, start + len(sentence)))
    return Document(
        "toy",
        text,
        tuple(Span(*match.span()) for match in re.finditer(r"\S+", text)),
        tuple(sentences),
        (0,) * len(sentences),
        tuple(tag for sentence in leaves for tag, _ in sentence),
        brackets=brackets,
    )
