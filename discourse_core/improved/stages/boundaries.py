"""Where, inside a sentence, a relation may open, pass from one argument to the other, or close."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from discourse_core.improved.stages.configuration import Configuration
from discourse_core.improved.stages.gold import Placed
from discourse_core.improved.stages.words import Words, count
from discourse_core.learning.arrays import Array, Columns, rough, spread
from discourse_core.learning.features import Features, listed
from discourse_core.learning.linear import Linear
from discourse_core.learning.probe import Dense

EDGE = 9.0  # stands for the log odds at the edge of a sentence
TEMPLATES = listed("""
    word[-1], word[0], word[1], word[-1] & word[0], word[0] & word[1],
    mark & word[0], mark & word[-1], word[0] & tag[1], word[0] & tag[1] & tag[2],
    tag[-1] & mark & tag[0], tag[-2] & tag[-1] & mark & tag[0], mark & tag[0] & tag[1] & tag[2],
    mark & tag[0] & next verb's tag & words to verb, word[0] & next verb's tag & words to verb,
    mark & tag[0] & verbs so far & verbs to come,
    mark & tag[0] & finite verbs so far & finite verbs to come,
    mark & clause's opener, mark & sentence's opener & marks so far,
    last verb & words since verb, mark & words since opener,
    mark & label[-1] & label[0], word[0] & label[0] & label[1], mark & label[0] & next verb's label,
""")
# The "opening" phrase is the largest that starts at the gap, and the "closing" one ends there.
TREE_TEMPLATES = listed("""
    opening's label & word[0], opening's label & closing's label & mark,
    opening's label & opening's tag & opening's head's tag,
    closing's label & closing's tag & closing hangs ahead,
    opening's label & opening's head,
    opening's label & opening's head's label & opening hangs behind,
    opening's label & verbs in opening & subjects in opening & tag[0],
    closing's label & closing's first word, opening's label & first word under closing's head,
""")
# For the pointers, to which clauses matter more than sentences.
CLAUSE_TEMPLATES = listed("""
    word[-2], word[2], word[-2] & word[-1], word[-1] & tag[0], tag[-1] & word[0],
    mark & last1[0], mark & last1[-1], mark & clause so far, mark & clause to come & clause's mark,
    mark & clause's end, mark & sentence so far & sentence to come, mark & same opener,
    mark & clause's opener's tag & tag[0], word[-1] & clause so far, tag[-1] & tag[0] & clause so far,
    mark & tag[0] & clause to come,
""")


class Boundaries(NamedTuple):
    """Log odds for the gap before each word, and for the one after the last."""

    opens: Array
    splits: Array
    closes: Array
    any: Array  # the highest of the three

    def at(self, place: str, gaps: Array) -> Columns:
        """The three log odds of some gaps, as features."""
        kinds = {"opens": self.opens, "splits": self.splits, "closes": self.closes}
        return {f"{kind} at {place}": odds[gaps] for kind, odds in kinds.items()}


def describe(words: Words, configuration: Configuration) -> Features:
    at, word, tag, label = words.index, words.word, words.tag, words.label
    opener = np.append(0, words.clause[0])[:-1]  # of the clause that holds the word before
    columns = {
        **words.window(at, 2, word=word, tag=tag, label=label),
        **count(words.totals, "so far", words.start, at, most=2),
        **count(words.totals, "to come", at, words.stop, most=2),
        "mark": words.before,
        **words.facts("next verb", words.next_verb),
        "words to verb": np.minimum(words.next_verb - at, 5),
        "last verb": word[words.last_verb],
        "words since verb": np.minimum(at - words.last_verb, 3),
        **words.facts("clause's opener", opener),
        "words since opener": np.minimum(at - opener, 8),
        "sentence's opener": word[words.start],
    }
    features = Features(words.size, columns, TEMPLATES)
    if (head := words.head) is not None:
        (opening, closing), (low, high) = words.phrases, words.subtree
        closing = np.roll(closing, 1)
        features.templates = TEMPLATES + TREE_TEMPLATES
        features.columns |= {
            **count(words.totals, "in opening", low[opening], high[opening], most=2),
            **words.facts("opening", opening),
            **words.facts("opening's head", head[opening]),
            **words.facts("closing", closing),
            "opening hangs behind": head[opening] < at,
            "closing hangs ahead": head[closing] >= at,
            "closing's first word": word[low[closing]],
            "first word under closing's head": word[low[head[closing]]],
        }
    if configuration.clause_features:
        _add_clauses(words, opener, features)
    if words.vectors is not None:
        features.dense = Dense(words.vectors_at(at, at - 1), penalty=1)
    return features


def _add_clauses(words: Words, opener: Array, features: Features) -> None:
    at, (_, stop) = words.index, words.clause
    features.templates = [*features.templates, *CLAUSE_TEMPLATES]
    features.columns |= {
        **words.window(at, 1, last1=words.spelling["last1"]),
        "clause so far": rough(at - opener),
        "clause to come": rough(stop - at),
        "sentence so far": rough(at - words.start),
        "sentence to come": rough(words.stop - at),
        "clause's end": words.word[stop - 1],
        "clause's mark": words.after[stop - 1],
        "same opener": words.word[opener] == words.word,
    }
    gaps = np.flatnonzero((words.before > 0) & ~words.opens)
    for side, span in {"last": (opener[gaps], gaps), "next": (gaps, stop[gaps])}.items():
        rows, members = spread(*span)
        features.add_bag(f"{side} clause's words", gaps[rows], words.word[members], length=2)
        features.add_bag(f"{side} clause's tags", gaps[rows], words.tag[members], length=1)


def gold_edges(words: Words, gold: Sequence[Placed]) -> Array:
    """The gaps that gold relations use. A connective goes with the argument that it touches."""
    opens, splits, closes = np.zeros((3, words.size + 1), dtype=bool)
    for _, arg1, arg2, connective in gold:
        second = set(arg2.tolist())
        marker = set(connective.tolist())
        start, stop = min(second), max(second) + 1
        while start - 1 in marker:
            start -= 1
        while stop in marker and stop < arg1[0]:
            stop += 1
        low, high = min(start, arg1[0], *marker), max(stop, arg1[-1] + 1)
        opens[low] = closes[high] = True
        splits[[at for at in (start, stop) if low < at < high]] = True
    return np.column_stack([opens, splits, closes])[:-1] & ~words.opens[:, None]


def fit_boundaries(
    words: Words, gold: Sequence[Placed], folds: Array, configuration: Configuration
) -> tuple[Linear, Boundaries]:
    """The model, and its held-out log odds."""
    truth = gold_edges(words, gold)
    model, odds = Linear.fit(
        describe(words, configuration), truth, c=configuration.boundary_c, folds=folds, min_count=3
    )
    return model, _with_edges(words, odds)


def find_boundaries(words: Words, model: Linear, configuration: Configuration) -> Boundaries:
    return _with_edges(words, model.scores(describe(words, configuration)))


def _with_edges(words: Words, odds: Array) -> Boundaries:
    opens, splits, closes = (np.append(np.where(words.opens, EDGE, kind), EDGE) for kind in odds.T)
    return Boundaries(opens, splits, closes, np.max([opens, splits, closes], axis=0))
