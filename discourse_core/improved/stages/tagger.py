"""Syntax for raw English, by linear models: parts of speech, dependency labels, then heads."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from discourse_core.improved.stages.words import Words, among, count
from discourse_core.learning.arrays import Array, best_in_groups, first_from, running_total
from discourse_core.learning.features import Features, listed
from discourse_core.learning.linear import Linear

# A word's head is sought among this many words of each kind, before it and after it.
HEAD_KINDS = {
    "VB VBD VBG VBN VBP VBZ": (3, 2),
    "NN NNS NNP NNPS PRP CD": (3, 3),
    "JJ JJR RB": (1, 1),
}
SPELLING = listed("""
    word[-2], word[-1], word[0], word[1], word[2], word[-1] & word[0], word[0] & word[1],
    last3[-1], last3[0], last3[1], last1, last2, last4, first3,
    shape[0] & opens sentence, shape[-1], shape[1], mark before & shape[0], mark after & last2,
""")
NEIGHBOURS = listed("""
    word, last3, shape, tag[0], tag[-1] & tag[0], tag[0] & tag[1], tag[-2] & tag[-1], tag[1] & tag[2],
    tag[-1] & word, word & tag[1], tag[-1] & tag[1] & last2,
    tag[0] & last verb, tag[0] & tag[-1] & last verb's tag,
""")
FUNCTION = listed("""
    word[0], word[-1] & tag[0], word[-2] & tag[0], word[1] & tag[0], word[0] & tag[1],
    tag[-1] & tag[0] & tag[1], tag[-2] & tag[-1] & tag[0], tag[0] & tag[1] & tag[2],
    tag[-3] & tag[-2] & tag[0], tag[0] & tag[2] & tag[3], tag[0] & mark before, tag[0] & mark after,
    tag[0] & verbs so far & finite verbs so far & finite verbs to come, tag[0] & last verb,
    tag[0] & last verb's tag & words since verb, tag[0] & next verb's tag & words to verb,
    tag[0] & clause's opener, tag[0] & linker & verb since linker, word[0] & next verb,
    tag[0] & linker & finite verbs so far & finite verbs to come,
    tag[0] & mark before clause & clause's opener's tag & finite verbs so far,
    tag[0] & sentence's opener & finite verbs so far & marks so far,
    word[0] & words to finite verb & links finite verb,
""")
# The "choice" says which of a word's possible heads this is, such as "the second verb before it".
ARCS = listed("""
    labelled choice & head's label, labelled choice & word's tag & head's tag,
    labelled choice & distance & marks between,
    word's label & head is ahead & head's label & verbs between & subjects between,
    word's label & head & head is ahead, labelled choice & word,
    labelled choice & tag before word & tag before head,
    labelled choice & tag after word & tag after head,
    choice & word's tag & head's tag & verbs between & marks between,
    labelled choice & conjunctions between & head's label,
    choice & word's tag & word's linker & head's label,
    choice & word's tag & tag before word & head's tag,
    word's linker & head & word's tag & head is ahead, labelled choice & head's linker & same linker,
""")


def _spelling(words: Words) -> Features:
    near = {name: words.spelling[name] for name in ("word", "last3", "shape")}
    marks = {"mark before": words.before, "mark after": words.after, "opens sentence": words.opens}
    return Features(
        words.size, words.spelling | words.window(words.index, 2, **near) | marks, SPELLING
    )


def _neighbours(words: Words) -> Features:
    """A second look at each tag, now that its neighbours have one."""
    tags = words.window(words.index, 2, tag=words.tag)
    verb = words.facts("last verb", words.last_verb)
    return Features(words.size, words.spelling | tags | verb, NEIGHBOURS)


def _function(words: Words) -> Features:
    at = words.index
    opener, _ = words.clause
    finite = np.minimum(np.append(first_from(words.is_finite)[1:], words.size), words.stop - 1)
    columns = {
        **words.window(at, 3, word=words.word, tag=words.tag),
        **count(words.totals, "so far", words.start, at, most=2),
        **count(words.totals, "to come", at + 1, words.stop, most=1),
        **words.facts("last verb", words.last_verb),
        **words.facts("next verb", words.next_verb),
        **words.facts("clause's opener", opener),
        "mark before": words.before,
        "mark after": words.after,
        "mark before clause": words.before[opener],
        "sentence's opener": words.word[words.start],
        "linker": words.word[words.linker],
        "verb since linker": words.last_verb > words.linker,
        "words since verb": np.minimum(at - words.last_verb, 5),
        "words to verb": np.minimum(words.next_verb - at, 5),
        "words to finite verb": np.minimum(finite - at, 6),
        "links finite verb": words.linker[finite] == at,
    }
    return Features(words.size, columns, FUNCTION)


class TaggingStep(NamedTuple):
    column: str  # of ``Words``, to fill
    describe: Callable[[Words], Features]
    c: float
    min_count: int  # of a feature
    min_share: float  # a rarer value is never predicted


STEPS = (
    TaggingStep("tag", _spelling, c=0.12, min_count=2, min_share=0.0002),
    TaggingStep("tag", _neighbours, c=0.05, min_count=3, min_share=0.0002),
    TaggingStep("label", _function, c=0.05, min_count=4, min_share=0.002),
)


def _possible_heads(words: Words) -> tuple[Array, Array, Array]:
    """Each word with each of its possible heads, and which choice that is. A root is its own head."""
    at = words.index
    groups = [(among(words.tag, tags), reach) for tags, reach in HEAD_KINDS.items()]
    choices = [at]
    for mask, (back, ahead) in [*groups, (among(words.label, "root"), (1, 1))]:
        members, seen = np.concatenate([[-1], at[mask], [-1]]), running_total(mask)
        choices += [members.take(seen[:-1] - step, mode="clip") for step in range(back)]
        choices += [members.take(seen[1:] + 1 + step, mode="clip") for step in range(ahead)]
    table = np.column_stack(choices)
    word, choice = np.nonzero((table >= words.start[:, None]) & (table < words.stop[:, None]))
    return word, table[word, choice], choice


def _arcs(words: Words) -> tuple[Array, Array, Features]:
    word, head, choice = _possible_heads(words)
    low, high = np.minimum(word, head), np.maximum(word, head)
    totals = {kind: words.totals[kind] for kind in ("verbs", "subjects", "marks")}
    totals["conjunctions"] = running_total(among(words.label, "mark cc"))
    columns = {
        "choice": choice,
        "labelled choice": words.label[word] * 32 + choice,
        "head is ahead": head > word,
        "distance": np.log2(high - low + 1).astype(int),
        "same linker": words.linker[head] == words.linker[word],
        **count(totals, "between", low, high, most=2),
    }
    before, after = (words.near(words.tag, words.index, offset) for offset in (-1, 1))
    for name, at in ("word", word), ("head", head):
        columns |= words.facts(name, at) | {f"{name}'s linker": words.word[words.linker][at]}
        columns |= {f"tag before {name}": before[at], f"tag after {name}": after[at]}
    return word, head, Features(len(word), columns, ARCS)


def _attach(words: Words, word: Array, head: Array, scores: Array) -> None:
    heads = head[best_in_groups(word, scores.ravel())]
    above, lowest = heads, np.minimum(heads, words.index)
    for _ in range(6):  # break each cycle at its first word, which becomes a root
        lowest, above = np.minimum(lowest, lowest[above]), above[above]
    heads[lowest[above]] = lowest[above]
    words.annotate("head", heads)


@dataclass
class Tagger:
    """Fills in the syntax of ``Words``."""

    steps: list[Linear]
    values: list[Array]
    heads: Linear | None = None

    def tag(self, words: Words) -> None:
        for step, model, values in zip(STEPS, self.steps, self.values, strict=False):
            words.annotate(step.column, values[model.scores(step.describe(words)).argmax(axis=1)])
        if self.heads:
            word, head, features = _arcs(words)
            _attach(words, word, head, self.heads.scores(features))

    @classmethod
    def fit(cls, words: Words, gold: Words) -> Tagger:
        """Learn whatever syntax ``gold`` has, and leave held-out predictions of it in ``words``."""
        tagger, folds = cls([], []), words.document % 2
        for column, describe, c, min_count, min_share in STEPS:
            if (truth := getattr(gold, column)).any():
                values, counts = np.unique(truth, return_counts=True)
                values = values[counts >= min_share * words.size]
                targets = truth[:, None] == values
                model, scores = Linear.fit(
                    describe(words), targets, c, folds, hinge=True, min_count=min_count
                )
                tagger.steps.append(model)
                tagger.values.append(values)
                words.annotate(column, values[scores.argmax(axis=1)])
        if gold.head is not None:
            word, head, features = _arcs(words)
            right = gold.head[word] == head
            tagger.heads, scores = Linear.fit(
                features, right, c=0.2, folds=folds[word], min_count=4
            )
            _attach(words, word, head, scores)
        return tagger
