"""The sense of a relation, from its connective and from both arguments."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from discourse_core.improved.stages.content import contents
from discourse_core.improved.stages.gold import Placed, as_candidates
from discourse_core.improved.stages.spans import ARG2_FIRST, AROUND, Candidates
from discourse_core.improved.stages.words import Words, count
from discourse_core.learning.arrays import Array, Columns, spread
from discourse_core.learning.boosted import Corrector
from discourse_core.learning.features import Features, listed
from discourse_core.learning.linear import Linear, shares
from discourse_core.learning.probe import Dense

MIN_COUNT = 3  # a rarer sense is never predicted
ENOUGH_TO_CORRECT = 1000  # relations; with fewer, the held-out scores mislead
BAG = 40  # words read from each argument, and from each side of the relation
# Each of these is learned for all connectives, and again for each form. [0] is Arg2's first word
# after the connective.
CONTEXT = listed("""
    layout, word[0], tag[0] & tag[1], Arg1's head's tag & Arg2's head's tag,
    Arg2's head's label & layout, mark before anchor & mark after Arg1, Arg1's opener,
    Arg1's verb's tag & Arg2's verb's tag & subjects in Arg1 & subjects in Arg2,
    word before anchor, Arg2's verb, same opener & same verb & layout,
""")
OTHERS = listed("""
    word[0] & word[1], word[1], Arg1's head, Arg2's head, Arg1's verb, Arg1's end, Arg2's end,
    Arg1's opener & word[0], layout & Arg1's size & Arg2's size, layout & mark after Arg2,
    layout & word[0] & tag[1],
""")
TEMPLATES = ["form", *CONTEXT, *(f"form & {template}" for template in CONTEXT), *OTHERS]


def describe(words: Words, found: Candidates) -> Features:
    start1, stop1, start2, stop2 = found.start1, found.stop1, found.start2, found.stop2
    marker, word, tag, label = found.connective, words.word, words.tag, words.label
    layout = np.minimum(found.layout(words), AROUND + 1)
    # Either half of 因为…所以 may be Arg2, and the sense turns on which.
    form = marker.form(words) + (marker.paired & (layout == ARG2_FIRST))
    body = np.minimum(np.where(marker.start == start2, marker.stop, start2), stop2 - 1)
    head1, head2 = found.heads(words)
    columns = {
        "form": form,
        "layout": layout,
        **words.window(body, 1, word=word, tag=tag),
        "word before anchor": words.near(word, marker.start, -1),
        "mark before anchor": words.before[marker.start],
        "same opener": word[start1] == word[body],
        "same verb": word[words.next_verb[start1]] == word[words.next_verb[body]],
    }
    features = Features(len(found), columns, TEMPLATES)
    for n, start, first, stop, head in (
        (1, start1, start1, stop1, head1),
        (2, start2, body, stop2, head2),
    ):
        features.columns |= {
            **words.facts(f"Arg{n}'s head", head),
            **words.facts(f"Arg{n}'s verb", words.next_verb[first]),
            **count(words.totals, f"in Arg{n}", first, stop, most=1),
            f"Arg{n}'s opener": word[start],
            f"Arg{n}'s end": word[stop - 1],
            f"Arg{n}'s size": np.log2(stop - start + 1).astype(int),
            f"mark after Arg{n}": words.after[stop - 1],
        }
        rows, at = spread(first, np.minimum(stop, first + BAG))
        features.add_bag(f"words {n}", rows, form[rows], word[at], length=2.5)
        features.add_bag(f"tags {n}", rows, form[rows], tag[at], label[at], length=1.75)
        features.add_bag(f"any words {n}", rows, word[at], length=1.2)
        if words.head is not None:
            rows, at = (column[words.head[at] == head[rows]] for column in (rows, at))
            features.add_bag(f"children {n}", rows, label[at], word[at], length=1.5)
            features.add_bag(f"frame {n}", rows, form[rows], label[at], length=1.5)
    rows, at = spread(marker.start, marker.stop)
    features.add_bag("connective words", rows, word[at], length=3)
    features.add_bag("connective", np.arange(len(form)), form, length=3)
    # The words around the relation hint at its genre: steps of a story, or points of an argument.
    first = np.searchsorted(words.document, words.document[start2])
    last = np.searchsorted(words.document, words.document[start2], side="right")
    rows, at = spread(np.maximum(start2 - BAG, first), np.minimum(start2 + BAG, last))
    features.add_bag("context", rows, tag[at], length=0.7)
    if words.vectors is not None:
        spans = [(start1, stop1), (start2, stop2)]
        features.dense = Dense(words.vectors_at(marker.start, head1, head2, spans=spans), penalty=3)
    return features


def _numbers(words: Words, found: Candidates) -> Columns:
    """What the linear models cannot weigh well: lengths, counts and likeness."""
    numbers = contents(words, found) | {
        "layout": found.layout(words),
        "words skipped": found.start2 - found.stop1,
        "connective's size": found.connective.size,
    }
    for n, start, stop in (1, found.start1, found.stop1), (2, found.start2, found.stop2):
        numbers |= {
            **count(words.totals, f"in Arg{n}", start, stop),
            f"Arg{n}'s length": stop - start,
            f"Arg{n} opens sentence": words.opens[start],
            f"Arg{n} opens with verb": words.is_verb[start],
            f"Arg{n} opens with subject": words.is_subject[start],
        }
    return numbers


@dataclass
class SenseLabeller:
    senses: list[str]
    models: list[Linear]  # for non-explicit relations, and for explicit ones
    corrector: Corrector | None = None

    def probabilities(self, words: Words, found: Candidates) -> Array:
        scores = np.zeros((len(found), len(self.senses)))
        for model, chosen in zip(self.models, _kinds(found), strict=True):
            if chosen.any():
                scores[chosen] = model.scores(describe(words, found[chosen]))
        if self.corrector and len(found):
            return self.corrector.amend(shares(scores), _numbers(words, found))
        return shares(scores)

    @classmethod
    def fit(
        cls,
        words: Words,
        gold: Sequence[Placed],
        c_non_explicit: float,
        correct: bool = False,
        seed: int = 0,
    ) -> SenseLabeller:
        """With ``correct``, trees learn to amend the linear models' answers."""
        gold = [item for item in gold if len(item.connective) or not item.relation.explicit]
        counts = Counter(sense for item in gold for sense in item.relation.senses)
        floor = min(MIN_COUNT, max(counts.values()))
        senses = sorted(sense for sense in counts if counts[sense] >= floor and sense != "NoRel")
        targets = np.array([[sense in item.relation.senses for sense in senses] for item in gold])
        found, labeller, held_out = as_candidates(gold), cls(senses, []), np.zeros(targets.shape)
        for chosen, c in zip(_kinds(found), (c_non_explicit, 0.15), strict=True):
            folds = words.document[found.start2[chosen]] % 3
            features = describe(words, found[chosen])
            needed = folds if correct or features.dense else None
            model, held_out[chosen] = Linear.fit(features, targets[chosen], c, needed)
            labeller.models.append(model)
        known = np.flatnonzero(targets.any(axis=1))
        if correct and len(senses) > 1 and len(known) >= ENOUGH_TO_CORRECT:
            numbers, truth = _numbers(words, found[known]), targets[known].argmax(axis=1)
            labeller.corrector = Corrector.fit(shares(held_out[known]), numbers, truth, seed)
        return labeller


def _kinds(found: Candidates) -> tuple[Array, Array]:
    explicit = found.connective.size > 0
    return ~explicit, explicit
