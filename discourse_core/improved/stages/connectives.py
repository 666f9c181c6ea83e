"""Find connectives by matching strings, so that they need not be constituents."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy.special import expit

from discourse_core.chinese.lexicon import lexicon
from discourse_core.improved.stages.boundaries import Boundaries
from discourse_core.improved.stages.configuration import Configuration
from discourse_core.improved.stages.gold import Placed
from discourse_core.improved.stages.spans import Connectives, parts_of, rows_of
from discourse_core.improved.stages.words import Words, count
from discourse_core.learning.arrays import Array, Columns, code, rough, running_total
from discourse_core.learning.boosted import Boosted, Description
from discourse_core.learning.features import Features, listed
from discourse_core.learning.probe import Dense

LIKELY = 0.4  # the probability above which a connective is reported alone
SURE = 0.65  # and that above which it gets a relation even if its arguments are in doubt
DEPENDABLE = 0.7  # the least probability of a form that is nearly always a connective
LONGEST_GAP = 40  # words between the parts of "if … then"
LENGTH_BONUS = 0.2  # added to a probability for each word, where two candidates overlap
# Each of these is learned for all connectives, and again for each form. [1] is the next word.
CONTEXT = listed("""
    tag, label, word[-1], word[1], tag[-1], tag[1], tag[1] & tag[2], tag[-2] & tag[-1],
    tag[-1] & tag[1], in a longer one, mark before & opens sentence, mark after & opens sentence,
    tag[1] & tag[2] & tag[3], label[1] & label[2], label[-1],
    last verb's tag & next verb's tag & words to verb, mark before later part & tag after later part,
""")
# The "head" is the word that the connective hangs from, and the "top" is the head's own head.
TREE_CONTEXT = listed("""
    label & head's label, label & head's tag, head, top, head's label & head's tag & top's tag,
    head's label & top's label, head's label & head has subject & head has verb & opens head's phrase,
""")
# Whether 就 or 也 counts turns on the other markers near it. A "rival" is the nearest other candidate.
CLAUSE_CONTEXT = listed("""
    clause's opener, last clause's opener, next clause's opener, clause so far, clause to come,
    mark before clause & opens clause, last rival & pauses since rival, next rival & pauses to rival,
""")
CATEGORIES = listed("""
    form, tag, label, tag[-1], tag[1], tag[2], label[1], mark before, mark after, next verb's tag,
""")
TREE_CATEGORIES = listed("head's label, head's tag, top's label, top's tag")


@dataclass
class ConnectiveFinder:
    forms: list[list[list[int]]]  # the codes of the words of each part
    model: Boosted | None = None
    # Forms that are nearly always connectives, and the neighbours that make exceptions: "because of".
    dependable: list[int] = field(default_factory=list)
    exceptions: list[int] = field(default_factory=list)
    # Whether to seek a later part past a false start: 的时候 often comes after another 的.
    persistent: bool = False

    @cached_property
    def _by_first_word(self) -> dict[int, list[list[list[int]]]]:
        index = defaultdict(list)
        for first, later in self.forms:
            index[first[0]].append([first, later])
        return index

    def candidates(self, words: Words) -> Connectives:
        """Every match of a known connective."""
        text, found = words.word.tolist(), []
        for at, limit in enumerate(words.stop.tolist()):
            for first, later in self._by_first_word.get(text[at], ()):
                stop = at + len(first)
                if stop > limit or text[at:stop] != first:
                    continue
                if not later:
                    found.append(((at, stop), (stop, stop)))
                elif later[0] in (ahead := text[stop + 1 : min(limit, stop + LONGEST_GAP)]):
                    gaps = [gap for gap, word in enumerate(ahead) if word == later[0]]
                    for gap in gaps if self.persistent else gaps[:1]:
                        if ahead[gap : gap + len(later)] == later:
                            start = stop + 1 + gap
                            found.append(((at, stop), (start, start + len(later))))
                            break
        return Connectives.of(found)

    def find(self, words: Words, odds: Boundaries, configuration: Configuration) -> Connectives:
        """The likely connectives, in text order."""
        found = self.candidates(words)
        assert self.model is not None
        chances = expit(self.model.scores(describe(words, odds, found, configuration)))
        # The model doubts any connective that has no verb near it, and the tagger misses rare verbs.
        form, neighbours = _forms_and_neighbours(words, found)
        sure = np.isin(form, self.dependable) & ~np.isin(neighbours, self.exceptions).any(axis=0)
        return choose(found, np.maximum(chances, np.where(sure, DEPENDABLE, 0)), configuration)

    @classmethod
    def fit(
        cls,
        words: Words,
        odds: Boundaries,
        gold: Sequence[Placed],
        folds: Array,
        configuration: Configuration,
        seed: int,
    ) -> tuple[ConnectiveFinder, Connectives]:
        """The finder, and what its linear part finds in training documents that it has not seen."""
        truth = {parts_of(item.connective) for item in gold if len(item.connective)}
        seen = {tuple(tuple(words.word[a:b].tolist()) for a, b in parts) for parts in truth}
        if configuration.uses_lexicon:
            seen |= {((code(first),), tuple(map(code, later))) for first, *later in lexicon()}
        forms = [[list(part) for part in form] for form in sorted(seen)]
        finder = cls(forms, persistent=configuration.skips_false_starts)
        found = finder.candidates(words)
        right = np.array([parts in truth for parts in found.parts()], dtype=bool)
        used = np.isin(found.start, [row for parts in truth for row in rows_of(parts)])
        finder.dependable, finder.exceptions = _dependable(words, found, right, used)
        description, folds = describe(words, odds, found, configuration), folds[found.start]
        finder.model, held_out = Boosted.fit(
            description, right, folds, c=0.3, rounds=200, num_leaves=15, seed=seed
        )
        return finder, choose(found, expit(held_out), configuration)


def _forms_and_neighbours(words: Words, found: Connectives) -> tuple[Array, Array]:
    """Each candidate's form; and 2 × candidates: it with the word before, and with the word after."""
    form = found.form(words)
    before = words.near(words.word, found.start, -1)
    after = words.near(words.word, found.stop - 1, 1)
    return form, np.array([3 * form + before, 5 * form + after])


def _dependable(
    words: Words, found: Connectives, right: Array, used: Array
) -> tuple[list[int], list[int]]:
    """The dependable forms and their exceptions. A ``used`` candidate starts in some gold connective."""
    form, neighbours = _forms_and_neighbours(words, found)
    exceptions = _mostly(neighbours.ravel(), np.tile(~used, 2), share=0.5, fewest=2)
    usual = ~np.isin(neighbours, exceptions).any(axis=0)
    forms = _mostly(form[usual], right[usual], share=0.95, fewest=5)
    return forms.tolist(), np.intersect1d(exceptions, neighbours[:, np.isin(form, forms)]).tolist()


def _mostly(keys: Array, holds: Array, share: float, fewest: int) -> Array:
    """The keys that are seen often enough, and for which something holds often enough."""
    distinct, which, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return distinct[(counts >= fewest) & (np.bincount(which, holds) >= share * counts)]


def choose(found: Connectives, chances: Array, configuration: Configuration) -> Connectives:
    """The likely candidates. Of two that overlap, the likelier wins, or the longer if both are sure."""
    found = replace(found, chance=chances)[chances > configuration.connective_threshold]
    parts, kept = found.parts(), np.zeros(len(found), bool)
    taken: set[int] = set()
    for at in np.argsort(-(found.chance + LENGTH_BONUS * found.size), kind="stable").tolist():
        if taken.isdisjoint(rows := rows_of(parts[at])):
            kept[at] = True
            taken.update(rows)
    return found[kept]


def describe(
    words: Words, odds: Boundaries, found: Connectives, configuration: Configuration
) -> Description:
    first, last, later = found.start, found.stop - 1, np.minimum(found.later_start, words.size - 1)
    last_verb, next_verb = words.last_verb[first], words.next_verb[last]
    # A candidate may be part of a longer one, as "if" is of "if … then" and of "even if".
    longest = np.zeros(words.size + 1, int)
    for at in first, last, np.where(found.paired, later, -1):
        np.maximum.at(longest, at, found.size)
    numbers = {
        "size": found.size,
        "paired": found.paired,
        "in a longer one": longest[first] > found.size,
        "opens sentence": words.opens[first],
        "words before": first - words.start[first],
        "words after": words.stop[first] - last,
        "distance to next verb": next_verb - last,
        "distance from last verb": first - last_verb,
        **odds.at("start", first),
        **odds.at("stop", last + 1),
        "splits at later part": np.where(found.paired, odds.splits[later], 0),
        **count(words.totals, "before", words.start[first], first),
        **count(words.totals, "after", last, words.stop[first]),
        "opens paragraph": words.new_paragraph[words.start[first]],
    }
    columns = {
        f"{name}[{offset}]": words.near(column, first if offset < 0 else last, offset)
        for name, column in {"word": words.word, "tag": words.tag, "label": words.label}.items()
        for offset in (-2, -1, 1, 2, 3)
    } | {
        "form": found.form(words),
        "tag": words.tag[first],
        "label": words.label[first],
        "mark before": words.before[first],
        "mark after": words.after[last],
        "last verb's tag": words.tag[last_verb],
        "next verb's tag": words.tag[next_verb],
        "words to verb": np.minimum(next_verb - last, 5),
        "mark before later part": np.where(found.paired, words.before[later], 0),
        "tag after later part": np.where(found.paired, words.near(words.tag, later, 1), 0),
    }
    context, categories = CONTEXT, CATEGORIES
    if words.head is not None:
        context, categories = context + TREE_CONTEXT, categories + TREE_CATEGORIES
        _add_tree(words, words.head, found, numbers, columns)
    if configuration.clause_features:
        context = context + CLAUSE_CONTEXT
        _add_clauses(words, odds, found, numbers, columns)
    templates = ["form", *context, *(f"form & {template}" for template in context)]
    features = Features(len(found), numbers | columns, templates)
    if words.vectors is not None:
        features.dense = Dense(words.vectors_at(first, last + 1), penalty=2)
    return Description(features, numbers, categories)


def _add_tree(
    words: Words, heads: Array, found: Connectives, numbers: Columns, columns: Columns
) -> None:
    head = heads[words.head_of(found.start, found.stop)]
    top, (low, high) = heads[head], words.subtree
    has_subject = np.bincount(heads, words.is_subject, words.size) > 0
    has_verb = np.bincount(heads, words.is_verb, words.size) > 0
    numbers |= {
        "distance to head": head - found.start,
        "distance from top to head": head - top,
        "head's words after": high[head] - found.start,
        "head's words before": found.start - low[head],
        "head's depth": words.depth[head],
        "head has subject": has_subject[head],
        "head has verb": has_verb[head],
        "top has subject": has_subject[top],
        "top has verb": has_verb[top],
        **count(words.totals, "under head", low[head], high[head]),
        "top's words after": high[top] - top,
        "top's children": np.bincount(heads, minlength=words.size)[top],
    }
    columns["opens head's phrase"] = low[head] == found.start
    for name, at in ("head", head), ("top", top):
        columns |= words.facts(name, at)


def _add_clauses(
    words: Words, odds: Boundaries, found: Connectives, numbers: Columns, columns: Columns
) -> None:
    (opener, closer), first = words.clause, found.start
    start, stop = opener[first], closer[found.stop - 1]
    pauses = running_total(opener == words.index)
    last = np.searchsorted(first, first) - 1
    following = np.searchsorted(first, found.stop)
    for name, span, rival in ("last", "since", last), ("next", "to", following):
        at = first.take(rival, mode="clip")
        there = (rival >= 0) & (rival < len(found)) & (words.document[at] == words.document[first])
        columns[f"{name} rival"] = np.where(there, words.word[at], 0)
        numbers[f"pauses {span} rival"] = np.where(
            there, np.minimum(abs(pauses[at + 1] - pauses[first + 1]), 3), 3
        )
    numbers |= {
        "clause so far": rough(first - start),
        "clause to come": rough(stop - found.stop),
        **odds.at("clause's start", start),
        **odds.at("clause's stop", stop),
    }
    columns |= {
        "clause's opener": words.word[start],
        "last clause's opener": np.where(words.opens[start], 0, words.word[opener[start - 1]]),
        "next clause's opener": words.near(words.word, stop - 1, 1),
        "mark before clause": words.before[start],
        "opens clause": first == start,
    }
