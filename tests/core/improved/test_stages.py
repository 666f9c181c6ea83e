"""Each vectorised step of our parser, beside the plain loop that explains it."""

from itertools import product

import numpy as np
import pytest
from scipy.special import log_expit

from discourse_core.improved.stages import candidates, ranking
from discourse_core.improved.stages.boundaries import Boundaries
from discourse_core.improved.stages.candidates import LEFT, RIGHT, Conventions, EndOptions
from discourse_core.improved.stages.gold import as_candidates, matches, place
from discourse_core.improved.stages.spans import Connectives, parts_of
from discourse_core.improved.stages.words import Words, count


@pytest.fixture(scope="module")
def words(english):
    return Words(english.part("dev").documents, tags=True, dependencies=True)


@pytest.fixture(scope="module")
def gold(english, words):
    return place(words, english.part("dev").relations)


@pytest.fixture(scope="module")
def odds(words):
    kinds = np.random.default_rng(0).normal(-4, 3, (3, words.size + 1))
    return Boundaries(*kinds, kinds.max(axis=0))


@pytest.fixture(scope="module")
def found(words, odds, gold):
    given = Connectives.of(parts_of(item.connective) for item in gold if len(item.connective))
    conventions = Conventions(2, partial_sentences=True, across_paragraphs=True, arg2_first=True)
    explicit = candidates.explicit_candidates(words, odds, given, conventions)
    return explicit.join([explicit, candidates.non_explicit_candidates(words, odds, conventions)])


def arguments(found, row):
    marker = found.connective
    connective = {*range(marker.start[row], marker.stop[row])}
    connective |= {*range(marker.later_start[row], marker.later_stop[row])}
    arg2 = {*range(found.start2[row], found.stop2[row])}
    return {*range(found.start1[row], found.stop1[row])} - arg2 - connective, arg2 - connective


def ancestors(words, at):
    return [] if words.head[at] == at else [words.head[at], *ancestors(words, words.head[at])]


def test_depths_subtrees_and_phrases(words):
    above = [ancestors(words, at) for at in words.index]
    assert words.depth.tolist() == [len(chain) for chain in above]
    (low, high), (opening, closing) = words.subtree, words.phrases
    for at in words.index:
        sentence = range(words.start[at], words.stop[at])
        under = [other for other in sentence if other == at or at in above[other]]
        assert (low[at], high[at]) == (under[0], under[-1] + 1)
        for phrase, edge in (opening, low), (closing, high - 1):
            heads = [other for other in sentence if edge[other] == at or other == at]
            assert phrase[at] == min(heads, key=lambda head: len(above[head]))


def test_the_head_of_a_span_and_what_it_holds(words):
    random = np.random.default_rng(0)
    start = random.integers(words.size, size=300)
    stop = np.minimum(start + random.integers(1, 30, 300), words.size)
    spans = list(map(range, start, stop))
    heads = [min(span, key=lambda at: words.depth[at]) for span in spans]
    assert words.head_of(start, stop).tolist() == heads
    verbs = [min(2, sum(words.is_verb[at] for at in span)) for span in spans]
    assert count(words.totals, "here", start, stop, most=2)["verbs here"].tolist() == verbs


def test_a_window_stops_at_the_sentence(words):
    for name, column in words.window(words.index, 2, word=words.word).items():
        offset = int(name[5:-1])
        for at in words.index:
            inside = words.start[at] <= at + offset < words.stop[at]
            assert column[at] == (words.word[at + offset] if inside else 0)


@pytest.mark.parametrize("side", [LEFT, RIGHT])
def test_nearby_gaps(words, odds, side):
    anchors = np.flatnonzero(~words.opens)
    options = candidates.nearby(words, odds.any, anchors, side, count=3)
    for at, gaps, priors in zip(anchors, *options, strict=True):
        edge = words.start[at] if side == LEFT else words.stop[at]
        likely = [gap for gap in range(at + side, edge, side) if odds.any[gap] > candidates.FLOOR]
        likely.sort(key=lambda gap: candidates.DISTANCE_COST * abs(gap - at) - odds.any[gap])
        assert gaps[priors > -np.inf].tolist() == [edge, *likely[:3]]
        assert priors[priors > -np.inf] == pytest.approx([0, *log_expit(odds.any[likely[:3]])])


def test_combining_options():
    random = np.random.default_rng(0)
    ends = [
        EndOptions(random.integers(99, size=(5, n)), -random.exponential(4, (5, n)))
        for n in (2, 4, 3)
    ]
    expected = []
    for anchor in range(5):
        for way in product(
            *(zip(end.gaps[anchor], end.priors[anchor], strict=True) for end in ends)
        ):
            gaps, priors = zip(*way, strict=True)
            if sum(priors) > candidates.HOPELESS:
                expected.append((anchor, sum(priors), *gaps))
    anchor, prior, gaps = candidates.combine(*ends)
    assert 5 < len(expected) < 5 * 24
    assert list(zip(anchor, prior, *gaps, strict=True)) == expected


def test_keeping_the_likeliest(found):
    found = found[np.flatnonzero(found.connective.size)]
    prior = np.random.default_rng(0).integers(-4, 0, len(found))
    expected = []
    for anchor in np.unique(found.anchor):
        expected += sorted(np.flatnonzero(found.anchor == anchor), key=lambda row: -prior[row])[:3]
    kept = candidates.likeliest(found, prior, keep=3)
    assert list(kept.pieces()) == list(found[np.array(expected)].pieces())


def test_every_candidate_has_two_arguments_in_one_document(words, found):
    assert set(found.layout(words).tolist()) == {0, 1, 2, 3, 4}
    for row, sizes in enumerate(zip(*found.sizes(), strict=True)):
        arg1, arg2 = arguments(found, row)
        assert (len(arg1), len(arg2)) == sizes and arg1 and arg2
        assert len({words.document[at] for at in arg1 | arg2}) == 1


def test_matching_candidates_to_gold(words, found, gold):
    truth = [({*item.arg1}, {*item.arg2}) for item in gold]
    expected = [row for row in range(len(found)) if arguments(found, row) in truth]
    assert list(matches(words, found, gold)) == expected != []
    own = matches(words, as_candidates(gold), gold)
    assert all(item.relation in own[row] for row, item in enumerate(gold))


def test_shared_words(words, found):
    stem, expected = words.spelling["first3"] + words.spelling["last2"], []
    seen, last_seen = {}, []
    for at in words.index:
        last_seen.append(seen.get((words.document[at], stem[at])))
        seen[words.document[at], stem[at]] = words.sentence[at]
    for row, apart in enumerate(found.sentences_apart(words)):
        arg2 = range(found.start2[row], found.stop2[row]) if apart else []
        long = [at for at in arg2 if words.spelling["last4"][at] != words.word[at]]
        expected.append(sum(last_seen[at] == words.sentence[at] - apart for at in long))
    assert ranking._shared(words, found).tolist() == expected and any(expected)
