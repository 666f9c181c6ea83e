"""Learn a tagger from training documents of which only some may come with their syntax."""

import numpy as np

from discourse_core.improved.stages.tagger import Tagger
from discourse_core.improved.stages.words import Words


def learn_tagger(words: Words) -> Tagger | None:
    """Learn from the documents that have tags, and leave predicted syntax in all the words.

    No word is tagged by a model that trained on it, or the parser would trust the tags too much.
    """
    known = np.array([bool(document.tags) for document in words.documents])
    if not known.any():
        return None
    some = words if known.all() else words.select(known)
    linked = all(document.heads for document in some.documents)
    tagger = Tagger.fit(some, Words(some.documents, True, linked))
    if not known.all():
        tagger.tag(words)
        rows = np.flatnonzero(known[words.document])
        held_out = {"tag": some.tag, "label": some.label}
        if some.head is not None:
            held_out["head"] = rows[some.head]
        for column, values in held_out.items():
            merged = getattr(words, column).copy()
            merged[rows] = values
            words.annotate(column, merged)
    return tagger
