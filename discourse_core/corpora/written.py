"""A Chinese corpus as people write it, and its relations across sentences."""

import re
from dataclasses import replace
from itertools import accumulate

from discourse_core.corpora.corpus import Corpus, Instance, Part
from discourse_core.corpora.instances import inside_sentence, make_instance
from discourse_core.corpora.senses import has_class
from discourse_core.document import Span, Spans
from discourse_core.text import read_document


def across_sentences(corpus: Corpus) -> list[Instance]:
    """The relations that the labelling task leaves out for spanning sentences, as instances."""
    return [
        make_instance(text, relation, name)
        for name, relations in corpus.relations.items()
        for text in [corpus.documents[name].text]
        for relation in relations
        if corpus.running_text and has_class(relation.sense) and not inside_sentence(text, relation)
    ]


def as_written(part: Part) -> Part:
    """The documents as people write Chinese: no spaces between words, and no line for each sentence.

    Otherwise a parser could learn the corpus's own layout, which users' text does not have.
    """
    result = Part([], [])
    for document, relations in zip(*part, strict=True):
        loose = r"(?<=[。！？!?”])\s+|(?<![A-Za-z])[^\S\n]|[^\S\n](?![A-Za-z])"
        dropped = {at for found in re.finditer(loose, document.text) for at in range(*found.span())}
        place = [0, *accumulate(at not in dropped for at in range(len(document.text)))]

        def moved(spans: Spans, place: list[int] = place) -> Spans:
            return tuple(Span(place[start], place[end]) for start, end in spans)

        result.documents.append(read_document(re.sub(loose, "", document.text), "zh", document.id))
        result.relations.append(
            tuple(
                replace(r, arg1=moved(r.arg1), arg2=moved(r.arg2), connective=moved(r.connective))
                for r in relations
            )
        )
    return result
