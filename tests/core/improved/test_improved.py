from dataclasses import replace

import numpy as np
import pytest

from discourse_book.study.measures.folds import written_fold
from discourse_core import label, load_parser, parse
from discourse_core.corpora.written import as_written
from discourse_core.document import UnitPair, coarse
from discourse_core.evaluation.reports import ParserReport
from discourse_core.improved import labeller
from discourse_core.improved.parser import train_parser
from discourse_core.improved.stages.tagger import Tagger
from discourse_core.improved.stages.words import Words
from discourse_core.parsing.models import Choice
from discourse_core.parsing.storage import text_digest


@pytest.fixture(scope="module")
def parser(english):
    return train_parser(english.part("train"), syntax="dependencies")


def test_the_parser_learns_the_sample(english, parser):
    dev = english.part("dev")
    assert ParserReport(dev, parser.predict(dev.documents)).f1().value > 0.85


def test_training_is_repeatable(english, parser):
    documents = english.part("dev").documents
    assert train_parser(english.part("train"), syntax="dependencies").predict(
        documents
    ) == parser.predict(documents)


def test_each_stage_runs_alone(english, parser):
    dev = english.part("dev")
    explicit = [[r for r in found if r.explicit] for found in dev.relations]
    connectives = [[r.connective for r in found] for found in explicit]
    assert [
        [c.spans for c in found] for found in parser.find_connectives(dev.documents)
    ] == connectives
    assert (
        ParserReport(dev, parser.find_arguments(dev.documents, connectives))
        .f1("arg12", "explicit")
        .value
        > 0.95
    )
    blank = [[replace(r, senses=("?",)) for r in found] for found in dev.relations]
    assert ParserReport(dev, parser.label_senses(dev.documents, blank)).f1().value > 0.85


def test_the_raw_text_parser_reads_no_given_syntax(english):
    documents, shipped = english.part("dev").documents, load_parser("en", "improved")
    bare = [replace(d, tags=(), heads=(), dependencies=(), brackets=()) for d in documents]
    assert shipped.predict(bare) == shipped.predict(documents)


def test_a_document_parses_the_same_alone_and_in_a_batch(english, chinese):
    for language, part in (
        ("en", english.part("dev")),
        ("zh", as_written(chinese.select(list(chinese.documents)[:4]))),
    ):
        shipped = load_parser(language, "improved")
        assert shipped.predict(part.documents) == [shipped.predict([d])[0] for d in part.documents]


def test_the_tagger_learns_tags_labels_and_heads(english):
    train, dev = english.part("train").documents, english.part("dev").documents
    tagger = Tagger.fit(Words(train), Words(train, tags=True, dependencies=True))
    truth, guess = Words(dev, tags=True, dependencies=True), Words(dev)
    tagger.tag(guess)
    for column in "tag", "label", "head":
        assert np.mean(getattr(truth, column) == getattr(guess, column)) > 0.85, column


def test_the_shipped_tagger_on_real_text(gdtb):
    dev = gdtb.part("dev").documents[::3]
    truth, guess = Words(dev, tags=True, dependencies=True), Words(dev)
    load_parser("en", "improved").tagger.tag(guess)
    for column, least in {"tag": 0.93, "label": 0.78, "head": 0.72}.items():
        assert np.mean(getattr(truth, column) == getattr(guess, column)) > least, column
    assert (guess.sentence[guess.head] == guess.sentence).all()
    assert guess.depth.max() < 100  # a cycle would reach it


def test_the_english_candidates_hold_most_answers(gdtb):
    assert load_parser("en", "improved").candidate_recall(gdtb.part("dev")) > 0.7


def test_probabilities_are_near_the_share_that_is_right(gdtb):
    dev = gdtb.part("dev")
    predicted = load_parser("en", "improved").predict(dev.documents)
    for low, high in (0, 0.3), (0.3, 0.5), (0.5, 1.01):
        band = [[r for r in found if low <= r.probability < high] for found in predicted]
        stated = np.mean([r.probability for found in band for r in found])
        assert ParserReport(dev, band).prf()["P"].value == pytest.approx(stated, abs=0.08)


@pytest.mark.parametrize(
    ("text", "connective", "sense", "arguments"),
    [
        ("外面下大雨，所以我们没出门。", "所以", "Contingency.Cause.Result", ("外面下大雨", "所以我们没出门")),
        ("他很努力，但是他没有成功。", "但是", "Comparison.Concession.Arg2-as-denier", ("他很努力", "但是他没有成功")),
        ("我们没出门，因为外面下大雨。", "因为", "Contingency.Cause.Reason", ("我们没出门", "因为外面下大雨")),
    ],
)  # fmt: skip
def test_the_shipped_chinese_parser(text, connective, sense, arguments):
    found = parse(text, system="improved")
    (relation,) = found
    assert (found.quote(relation.connective), relation.sense) == (connective, sense)
    assert (found.quote(relation.arg1), found.quote(relation.arg2)) == arguments


@pytest.mark.parametrize(
    ("first", "second", "subtype"),
    [
        ("因为下雨，", "所以我们没出门。", "contingency.cause.reason-first"),
        ("我们没出门，", "因为外面下雨。", "contingency.cause.reason-after"),
        ("如果你去，", "我就去。", "contingency.condition.cond-first"),
        ("雖然他很累，", "但是他繼續工作。", "comparison.concession.denier-after"),
        ("他先吃了饭，", "然后去上班。", "temporal.asynchronous.earlier-first"),
    ],
)
def test_the_shipped_chinese_labeller(first, second, subtype):
    assert label(first, second, system="improved").fine == subtype


def test_a_label_s_subtype_is_of_its_class_and_batches_change_nothing(monkeypatch):
    units = "天气很热 他喜欢喝茶 我们走了 门开着 孩子们在唱歌 这很重要 没有人知道 她回到家".split()
    pairs = [UnitPair(a + "，", b + "。") for a in units for b in units]
    model = Choice().model("zh").labeller
    labels = model.label(pairs)
    top, fine = (level.argmax(axis=1) for level in model.levels(model.scores(pairs)))
    assert any(
        model.classes[a] != coarse(model.subtypes[b]) for a, b in zip(top, fine, strict=True)
    )
    assert [coarse(found.fine) for found in labels] == [model.classes[at] for at in top]
    assert all(found.coarse == coarse(found.fine) for found in labels)

    monkeypatch.setattr(labeller, "BATCH", 100)
    sizes, scores = [], labeller.Labeller.scores
    monkeypatch.setattr(
        labeller.Labeller,
        "scores",
        lambda self, batch: sizes.append(len(batch)) or scores(self, batch),
    )
    assert model.label(pairs) == labels
    assert max(sizes) <= 10


def test_the_shipped_chinese_parser_never_saw_the_last_fold(ted):
    seen = Choice(system="improved").model("zh").parser_texts
    assert not any(text_digest(document.text) in seen for document in written_fold(ted).documents)


def test_the_shipped_chinese_parser_still_finds_what_it_was_taught(ted):
    """On a training fold: a test that demanded a score on the last fold would choose by it."""
    model, part = Choice(system="improved").model("zh"), written_fold(ted, 0)
    predicted = model.parser.predict(part.documents)
    assert ParserReport(part, predicted).f1().value > 0.38
    assert model.parser.candidate_recall(part) > 0.92
    for document, found in zip(part.documents, predicted, strict=True):
        for argument in (spans for r in found for spans in (r.arg1, r.arg2)):
            tokens = document.indices(argument)
            assert document.punctuation.isdisjoint([tokens[0], tokens[-1]])


def test_a_dependable_connective_needs_no_known_verb(english):
    finder = train_parser(english.part("train"), tagger=False, calibrate=False).stages.connectives
    assert finder.dependable
    assert parse("Boston grew because Chicago and Denver shrank.", system="improved")[
        0
    ].sense.endswith("Reason")
    assert not any(r.explicit for r in parse("We left because of the rain.", system="improved"))
