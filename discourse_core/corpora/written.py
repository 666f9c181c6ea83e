"""A Chinese corpus as people write it, and its relations across sentences."""

import re
from itertools import accumulate

from discourse_core.corpora.corpus import Corpus, Instance, Part
from discourse_core.corpora.instances import inside_sentence, make_instance
from discourse_core.corpora.senses import has_class
from discourse_core.document import Relation, Span
from discourse_core.text import read_document
from discourse_core.text.languages import CHINESE

# White space after a sentence, and any space that is not between two Latin letters.
LAYOUT = r"(?<=[。！？!?”])\s+|(?<![A-Za-z])[^\S\n]|[^\S\n](?![A-Za-z])"


def across_sentences(corpus: Corpus) -> list[Instance]:
    """The relations that the labelling task leaves out for spanning sentences, as instances."""
    return [
        make_instance(text, relation, name)
        for name, relations in corpus.relations.items()
        for text in [corpus.documents[name].text]
        for relation in relations
        if corpus.running_text and has_class(relation.sense) and not inside_sentence(text, relation)
    ]


def remove(pattern: str, text: str) -> tuple[str, list[int]]:
    r"""The text without the pattern's matches, and where each offset of the old text now lies.

    >>> remove(r"\s", "因为 下雨")
    ('因为下雨', [0, 1, 2, 2, 3, 4])
    """
    dropped = {at for found in re.finditer(pattern, text) for at in range(*found.span())}
    return re.sub(pattern, "", text), [
        *accumulate((at not in dropped for at in range(len(text))), initial=0)
    ]


def as_written(part: Part) -> Part:
    """The documents as people write Chinese: no spaces between words, and no line for each sentence.

    Otherwise a parser could learn the corpus's own layout, which users' text does not have.
    """
    result = Part([], [])
    for document, relations in zip(*part, strict=True):
        text, place = remove(LAYOUT, document.text)
        result.documents.append(read_document(text, CHINESE.code, document.id))
        result.relations.append(tuple(moved(relation, place) for relation in relations))
    return result


def moved(relation: Relation, place: list[int]) -> Relation:
    return relation.with_spans(lambda spans: (Span(place[a], place[b]) for a, b in spans))
