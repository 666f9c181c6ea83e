"""Train the small network further on people's own texts, without losing what it knows."""

import sys
from collections.abc import Collection
from math import ceil

import numpy as np

from discourse_core.corpora.corpus import Part
from discourse_core.document import Document
from discourse_core.encoder.pointing import PointingParser
from discourse_core.encoder.recipe import Recipe
from discourse_core.encoder.training import fine_tune, hold_out
from discourse_core.evaluation.reports import ParserReport
from discourse_core.parsing.storage import text_digest

REHEARSED = 5_000  # the fewest tokens of its old training texts that it sees again
MOST_REPEATS = 10  # of new texts that are shorter than that, in an epoch


def train_further(
    start: PointingParser, known: Collection[str], part: Part, dev: Part | None, recipe: Recipe
) -> PointingParser:
    """Go on from ``start``, and say whether that helped. ``known`` has its training texts' digests."""

    def is_known(document: Document) -> bool:
        return text_digest(document.text) in known and text_digest(document.id) in known

    new, old = part.where(lambda d: not is_known(d)), part.where(is_known)
    if dev is None:  # what it was trained on before cannot judge it
        new, dev = hold_out(new)
    lesson = with_rehearsal(new, old, recipe.seed) if new.documents else old
    trained = fine_tune(lesson, start.language, recipe=recipe, held_out=dev, start=start)
    print(describe_change(start, trained, dev), file=sys.stderr)
    return trained


def with_rehearsal(new: Part, old: Part, seed: int) -> Part:
    """The new documents, and about as many tokens of old ones, so that those are not forgotten.

    With all the old ones, a few corrections would be lost among them.
    """
    size = max(sum(len(document.tokens) for document in new.documents), 1)
    repeats = min(ceil(REHEARSED / size), MOST_REPEATS)
    lesson, wanted = Part(new.documents * repeats, new.relations * repeats), max(size, REHEARSED)
    for at in np.random.default_rng(seed).permutation(len(old.documents)):
        if wanted <= 0:
            break
        lesson.documents.append(old.documents[at])
        lesson.relations.append(old.relations[at])
        wanted -= len(old.documents[at].tokens)
    return lesson


def describe_change(before: PointingParser, after: PointingParser, held_out: Part) -> str:
    if not held_out.flat():
        return (
            "No documents were held out, so nothing shows that the new model is better than the one "
            "it started from. Correct a few more, and run discourse evaluate with and without --model."
        )
    old, new = (ParserReport(held_out, p.predict(held_out.documents)).f1() for p in (before, after))
    said = (
        f"On {len(held_out.documents):,} held-out documents, parser F1 went from {old.value:.3f} "
        f"to {new.value:.3f}, a change of {new - old}."
    )
    if (new - old).high < 0:
        return f"warning: the new model is worse than the one it started from. {said}"
    return said
