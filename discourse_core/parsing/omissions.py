"""Keep what is part of no sentence out of the arguments, and count it."""

from bisect import bisect_left
from collections import Counter

from discourse_core.document import Document, Relation, Span, Spans


def around_omissions(document: Document, relations: list[Relation]) -> list[Relation]:
    """The relations with a gap wherever a span ran over something that was left out."""
    if not document.omissions:
        return relations
    tokens, starts = document.tokens, [token.start for token in document.tokens]
    between = [span for span, _ in document.omissions if not document.indices([span])]
    resumes = {bisect_left(starts, span.end) for span in between}

    def cut(spans: Spans) -> Spans:
        pieces: list[Span] = []
        for span in spans:
            indices = document.indices([span])
            for at in indices:
                start = (
                    tokens[at].start if at == indices[0] or at in resumes else pieces.pop().start
                )
                pieces.append(Span(start, tokens[at].end))
        return tuple(pieces)

    return [relation.with_spans(cut) for relation in relations]


def count_omissions(document: Document, own: Span) -> Counter[str]:
    """How many of each kind start in this part of the document."""
    return Counter(kind for span, kind in document.omissions if kind and span.start in range(*own))
