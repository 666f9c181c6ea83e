"""Describe a candidate pair of arguments as a whole, so that the best of its rivals can be picked.

"Arg1's opener" is its first word, and "Arg2's body" the first after the connective. The "span" runs
over both arguments. The "anchor" is the connective's first word, or the word after the gap.
"""

import numpy as np

from discourse_core.improved.stages.boundaries import Boundaries
from discourse_core.improved.stages.configuration import Configuration
from discourse_core.improved.stages.content import contents, last_seen
from discourse_core.improved.stages.spans import Candidates, CandidateSet, Connectives
from discourse_core.improved.stages.words import Words, among, count
from discourse_core.learning.arrays import Array, Columns, running_total
from discourse_core.learning.boosted import Description
from discourse_core.learning.features import Features, listed
from discourse_core.learning.probe import CHUNK, Dense

TEMPLATES = listed("""
    form & layout & clauses to come & anchor opens sentence,
    anchor's label & anchor's tag & layout & clauses to come & anchor opens sentence,
    form & layout, form & layout & anchor opens Arg2 & mark before anchor,
    layout & Arg1's opener, layout & word before span,
    form & layout & Arg1's opener, form & layout & word before span,
    form & layout & word after Arg2, layout & word after Arg2, layout & word after Arg1,
    form & layout & mark after Arg2 & tag after Arg2, layout & Arg2's opener,
    form & layout & Arg1's head's tag & Arg2's head's tag,
    form & layout & Arg1's head's label & Arg2's head's label,
    layout & Arg1's head, layout & Arg2's head, layout & Arg2's opener & Arg2's second tag,
    layout & mark before Arg1 & Arg1's opener's tag & tag before Arg1,
    layout & Arg1's opener's tag & Arg2's body's tag & form,
    layout & mark before Arg2 & Arg2's opener & Arg1's end's tag, layout & Arg1's end,
    form & layout & sentence's opener, layout & mark after Arg1 & mark after Arg2,
""")
# Where the pointers have weighed the words already.
FEW_TEMPLATES = listed("""
    form & layout, form & layout & Arg1's opener, form & layout & Arg1's head's tag & Arg2's head's tag,
    layout & Arg1's head, layout & Arg2's head,
""")
TREE_TEMPLATES = listed("""
    form & layout & where Arg2 hangs & Arg2's head's label,
    layout & next phrase's label & where next phrase hangs & word after Arg2,
    layout & last phrase's label & where last phrase hangs & Arg1's head's label,
    form & layout & Arg2 opens its phrase & Arg2 closes its phrase & span opens Arg1's phrase,
""")
CATEGORIES = listed("""
    form, Arg1's head's tag, Arg2's head's tag, Arg1's head's label, Arg2's head's label,
    Arg1's opener's tag, Arg2's opener's tag, mark before Arg1, mark after Arg2, mark after Arg1,
    form opening Arg1, form opening Arg2, form after span, tag after span,
""")
TREE_CATEGORIES = listed("next phrase's label, last phrase's label, anchor's head's label")


class _Places:
    """The words that the features speak of, for each candidate."""

    def __init__(self, words: Words, found: Candidates) -> None:
        self.words, self.found, self.anchor = words, found, found.connective.start
        self.low = np.minimum(found.start1, found.start2)
        self.high = np.maximum(found.stop1, found.stop2)
        self.head1, self.head2 = found.heads(words)
        self.body = np.minimum(found.connective.stop, found.stop2 - 1)


def describe(
    words: Words,
    odds: Boundaries,
    markers: Connectives,
    candidates: CandidateSet,
    configuration: Configuration,
) -> Description:
    """``markers`` holds all of the text's connectives."""
    at = _Places(words, found := candidates.found)
    numbers, columns = _numbers(at, odds, markers) | candidates.numbers, _words(at, markers)
    templates, categories = TEMPLATES, CATEGORIES
    if configuration.grows_candidates:
        templates, numbers = FEW_TEMPLATES, numbers | contents(words, found)
    if words.head is not None:
        templates, categories = templates + TREE_TEMPLATES, categories + TREE_CATEGORIES
        _add_tree(at, words.head, numbers, columns)
    features = Features(len(found), numbers | columns, templates)
    if words.vectors is not None:
        numbers["distance between heads"] = _distance(words.vectors, at.head1, at.head2)
        numbers["distance between openers"] = _distance(words.vectors, found.start1, at.body)
        numbers["distance from span's opener"] = _distance(words.vectors, at.low, at.head2)
        vectors = words.vectors_at(found.start2, at.low, spans=[(found.start1, found.stop1)])
        features.dense = Dense(vectors, penalty=5)
    return Description(features, numbers, categories)


def _numbers(at: _Places, odds: Boundaries, markers: Connectives) -> Columns:
    words, found, tag = at.words, at.found, at.words.tag
    start1, stop1, start2, stop2 = found.start1, found.stop1, found.start2, found.stop2
    first, last = words.start[at.low], words.stop[at.high - 1]  # the edges of the sentences
    chance = np.zeros(words.size + 1)  # that a connective starts at each word
    chance[markers.start] = markers.chance
    outside = {
        "likely splits": running_total(
            np.where(words.opens, 0, np.exp(np.minimum(odds.splits[:-1], 0)))
        ),
        "connectives": running_total(chance[:-1]),
        **{kind: words.totals[kind] for kind in ("verbs", "finite verbs")},
    }
    # A clause still to come in the connective's sentence is a likelier Arg1 than an earlier sentence.
    clauses, end = running_total(_opens_clause(words)), words.stop[at.anchor]
    to_come = clauses[end] - clauses[np.minimum(found.connective.stop + 1, end)]
    return {
        "clauses to come": np.minimum(to_come, 2),
        "clauses in Arg2": clauses[stop2] - clauses[start2 + 1],
        "layout": found.layout(words),
        "Arg1's length": stop1 - start1,
        "Arg2's length": stop2 - start2,
        "Arg2's words before connective": at.anchor - start2,
        "Arg2's words after connective": stop2 - found.connective.stop,
        "words before span": at.low - first,
        "words after span": last - at.high,
        "Arg1's depth": words.depth[at.head1],
        "Arg2's depth": words.depth[at.head2],
        "crosses paragraphs": words.paragraph[start1] != words.paragraph[start2],
        "Arg1 opens paragraph": words.new_paragraph[words.start[start1]],
        "connective opening Arg1": chance[start1],
        "connective opening Arg2": chance[start2],
        "connective after Arg2": np.where(words.new_document[stop2], 0, chance[stop2]),
        "connective after Arg1": np.where(words.new_document[stop1], 0, chance[stop1]),
        **odds.at("Arg1's start", start1),
        **odds.at("Arg1's stop", stop1),
        **odds.at("Arg2's start", start2),
        **odds.at("Arg2's stop", stop2),
        **count(outside | words.totals, "in Arg1", start1 + 1, stop1),
        **count(outside | words.totals, "in Arg2", start2 + 1, stop2),
        **count(outside, "before span", first, at.low),
        **count(outside, "after span", at.high, last),
        "heads share a tag": tag[at.head1] == tag[at.head2],
        "openers share a tag": tag[start1] == tag[at.body],
        "shared words": _shared(words, found),
    }


def _words(at: _Places, markers: Connectives) -> Columns:
    words, found, word, tag = at.words, at.found, at.words.word, at.words.tag
    end1, end2 = found.stop1 - 1, found.stop2 - 1
    form = np.zeros(words.size + 1, np.int64)  # of the connective that starts at each word
    form[markers.start] = markers.form(words)
    return {
        "form": found.connective.form(words),
        **words.facts("anchor", at.anchor),
        **words.facts("Arg1's head", at.head1),
        **words.facts("Arg2's head", at.head2),
        **words.facts("Arg1's opener", found.start1),
        **words.facts("Arg2's opener", found.start2),
        **words.facts("Arg1's end", end1),
        **words.facts("Arg2's body", at.body),
        "anchor opens sentence": words.opens[at.anchor],
        "anchor opens Arg2": at.anchor == found.start2,
        "sentence's opener": word[words.start[at.anchor]],
        "Arg2's second tag": words.near(tag, found.start2, 1),
        "word before span": words.near(word, at.low, -1),
        "word after Arg1": words.near(word, end1, 1),
        "word after Arg2": words.near(word, end2, 1),
        "tag before Arg1": words.near(tag, found.start1, -1),
        "tag after Arg2": words.near(tag, end2, 1),
        "tag after span": words.near(tag, at.high - 1, 1),
        "mark before anchor": words.before[at.anchor],
        "mark before Arg1": words.before[found.start1],
        "mark before Arg2": words.before[found.start2],
        "mark after Arg1": words.after[end1],
        "mark after Arg2": words.after[end2],
        "form opening Arg1": form[found.start1],
        "form opening Arg2": form[found.start2],
        "form after span": np.where(words.new_document[at.high], 0, form[at.high]),
    }


def _add_tree(at: _Places, head: Array, numbers: Columns, columns: Columns) -> None:
    words, start2, stop2, low, high = at.words, at.found.start2, at.found.stop2, at.low, at.high
    (opening, closing), (left, right), above = words.phrases, words.subtree, head[at.head2]
    following, has_following = opening.take(high, mode="clip"), high < words.stop[high - 1]
    previous, has_previous = closing[np.maximum(low - 1, 0)], low > words.start[low]

    def hangs(word: Array) -> Array:
        """1 from Arg1's head, 2 from Arg2's, 3 elsewhere in Arg2, 4 elsewhere in the span, 5 outside."""
        to = head[word]
        in_arg2, in_span = (start2 <= to) & (to < stop2), (low <= to) & (to < high)
        return np.where(to == at.head1, 1, np.where(to == at.head2, 2, 5 - in_span - in_arg2))

    numbers |= {
        "where Arg2 hangs": hangs(at.head2),
        "where Arg1 hangs": hangs(at.head1),
        "arguments are siblings": above == head[at.head1],
        "where next phrase hangs": np.where(has_following, hangs(following), 0),
        "where last phrase hangs": np.where(has_previous, hangs(previous), 0),
        "next phrase is Arg2's sibling": (head[following] == above) & has_following,
        "where anchor hangs": hangs(at.anchor),
        "Arg2's phrase's start": left[at.head2] - start2,
        "Arg2's phrase's stop": right[at.head2] - stop2,
        "Arg1's phrase's start": left[at.head1] - low,
        "Arg1's phrase's stop": right[at.head1] - high,
        "start of phrase above Arg2": left[above] - low,
        "stop of phrase above Arg2": right[above] - high,
    }
    columns |= {
        "next phrase's label": np.where(has_following, words.label[following], 0),
        "last phrase's label": np.where(has_previous, words.label[previous], 0),
        "anchor's head's label": words.label[head[at.anchor]],
        "Arg2 opens its phrase": left[at.head2] == start2,
        "Arg2 closes its phrase": right[at.head2] == stop2,
        "span opens Arg1's phrase": left[at.head1] == low,
    }


def _opens_clause(words: Words) -> Array:
    """Whether a mark inside the sentence, a noun phrase and soon a finite verb come at each word."""
    finite = words.totals["finite verbs"]
    verb_soon = finite[np.minimum(words.index + 6, words.stop)] > finite[:-1]
    noun_phrase = among(words.tag, "PRP PRP$ DT NN NNS NNP EX r n")
    return (words.before > 0) & ~words.opens & noun_phrase & verb_soon


def _distance(vectors: Array, one: Array, other: Array) -> Array:
    """How far apart the vectors of two words are."""
    couples, which = np.unique(np.column_stack([one, other]), axis=0, return_inverse=True)
    parts = np.array_split(couples, 1 + len(couples) // CHUNK)
    return np.concatenate(
        [np.abs(np.diff(vectors[part].astype("f4"), axis=1)).mean(axis=(1, 2)) for part in parts]
    )[which]


def _shared(words: Words, found: Candidates) -> Array:
    """For sentences apart: how many of Arg2's long words were last seen in Arg1's sentence."""
    seen = last_seen(words.spelling["first3"] + words.spelling["last2"])
    long = words.spelling["last4"] != words.word
    repeats = long & (seen >= 0) & (words.document[seen] == words.document)
    back = np.where(repeats, words.sentence - words.sentence[seen], 0)  # sentences since then
    apart, shared = found.sentences_apart(words), np.zeros(len(found), int)
    for distance in range(1, apart.max(initial=0) + 1):
        total = running_total(back == distance)
        shared += np.where(apart == distance, total[found.stop2] - total[found.start2], 0)
    return shared
