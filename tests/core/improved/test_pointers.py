"""The candidates that the clause-based configuration grows."""

from dataclasses import replace

import numpy as np
import pytest

from discourse_core.corpora.written import as_written
from discourse_core.document import is_punctuation
from discourse_core.evaluation.reports import ParserReport
from discourse_core.improved.parser import train_parser
from discourse_core.improved.stages import pointers
from discourse_core.improved.stages.candidates import LEFT, RIGHT, Conventions
from discourse_core.improved.stages.gaps import FLOOR, NONE, WordGaps
from discourse_core.improved.stages.spans import Connectives
from discourse_core.parsing import storage
from discourse_core.text import read_document


def train_clause_based(part):
    with pytest.MonkeyPatch.context() as patch:
        learn = Conventions.learn
        patch.setattr(
            Conventions, "learn", lambda *given: replace(learn(*given), partial_sentences=True)
        )
        return train_parser(part, "zh", "tags", calibrate=False)


@pytest.fixture(scope="module")
def parts(chinese):
    names = list(chinese.documents)
    return as_written(chinese.select(names[3:])), as_written(chinese.select(names[:3]))


@pytest.fixture(scope="module")
def parser(parts):
    return train_clause_based(parts[0])


@pytest.fixture(scope="module")
def analysis(parser, parts):
    texts = [document.text[:150].replace("。", "。\n\n", 1) for document in parts[1].documents]
    return parser.stages.read(parser.read([read_document(text, "zh") for text in texts]))


def test_it_learns_the_sample_and_is_saved_whole(parser, parts, tmp_path):
    dev = parts[1]
    predicted = parser.predict(dev.documents)
    assert parser.stages.pointers and parser.candidate_recall(dev) > 0.95
    assert ParserReport(dev, predicted).f1().value > 0.7
    assert predicted == [parser.predict([document])[0] for document in dev.documents]
    storage.save_model(storage.Model("zh", "sample", parser), tmp_path / "m.npz")
    assert storage.load_model(tmp_path / "m.npz").parser.predict(dev.documents) == predicted


def test_one_document_is_enough_to_train_on(parts):
    one = parts[0].where(lambda document: document is parts[0].documents[0])
    assert train_clause_based(one).predict(one.documents)[0]


def test_odd_texts_alone_and_in_a_batch(parser):
    texts = [
        "",
        "。",
        "好",
        "但是",
        "但是，",
        "他来了，但是",
        "所以我们走了。",
        "“下雨了……”\n\n所以，（我们没出门）！",
        "好" * 3000,
    ]
    documents = [read_document(text, "zh") for text in texts]
    predicted = parser.predict(documents, threshold=0)
    assert predicted == [parser.predict([document], threshold=0)[0] for document in documents]
    assert any(predicted)
    for text, found in zip(texts, predicted, strict=True):
        for start, end in (span for relation in found for span in relation.spans):
            assert not is_punctuation(text[start]) and not is_punctuation(text[end - 1])


@pytest.mark.parametrize("side", [LEFT, RIGHT])
def test_the_gaps_beyond_a_gap(analysis, side):
    words, gaps = analysis.words, WordGaps(*analysis)
    origins = np.arange(words.size + 1)
    for at, options in zip(origins, gaps.beyond(origins, side, pauses=3, others=2), strict=True):
        way = []
        for gap in range(at + side, -1 if side == LEFT else words.size + 1, side):
            way.append(gap)
            if gap == words.size or words.new_paragraph[gap]:
                break
        pauses = [gap for gap in way if gap == words.size or words.opens[gap] or words.before[gap]]
        others = [gap for gap in way if gap not in pauses and analysis.boundaries.any[gap] > FLOOR]
        assert options[options != NONE].tolist() == pauses[:3] + others[:2]


@pytest.mark.parametrize("explicit", [True, False])
def test_growing_all_candidates_at_once(parser, analysis, explicit):
    model, gaps, floor = parser.stages.pointers, WordGaps(*analysis), -4
    anchors = (analysis.connectives if explicit else Connectives.absent(gaps.splits))[np.arange(6)]
    found, numbers = model.grow(gaps, anchors, floor)

    def grow(marker, way, prior, steps):
        if not steps:
            yield (way["start"][0], way["stop"][0], round(prior, 4))
            return
        (step, linear), *rest = steps
        origin, options = pointers._options(gaps, step, way, marker)
        (logs,) = model.point(linear, gaps, marker.form(gaps.words), origin, options)
        for gap, log in zip(options.T, logs, strict=True):
            if prior + log > floor:
                yield from grow(marker, way | {step: gap}, prior + log, rest)

    steps = list(zip(pointers.STEPS, model.steps, strict=True))[not explicit :]
    assert len(found)
    for anchor in np.unique(found.anchor):
        marker, own = anchors[np.array([anchor])], found.anchor == anchor
        first = 0 if explicit else numbers["pointer to split"][own][0]
        expected = set(grow(marker, {"split": marker.start}, float(first), steps))
        spans = np.minimum(found.start1, found.start2), np.maximum(found.stop1, found.stop2)
        got = set(zip(spans[0][own], spans[1][own], numbers["prior"][own].round(4), strict=True))
        assert got <= expected if explicit else got == expected  # some leave an argument no word
