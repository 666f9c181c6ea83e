"""How well our tagger stands in for the syntax that a corpus gives."""

from collections.abc import Sequence

import numpy as np

from discourse_core.document import Document
from discourse_core.improved.stages.tagger import Tagger
from discourse_core.improved.stages.words import Words


def tagger_accuracy(tagger: Tagger, documents: Sequence[Document]) -> dict[str, float]:
    """The share of words, punctuation aside, that get their gold tag, label and head."""
    truth, guess = Words(documents, tags=True, dependencies=True), Words(documents)
    tagger.tag(guess)
    return {
        column: float(np.mean(getattr(truth, column) == getattr(guess, column)))
        for column in ("tag", "label", "head")
    }
