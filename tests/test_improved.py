from dataclasses import replace

import numpy as np
import pytest

from discourse_core import load_parser
from discourse_core.corpora.written import as_written
from discourse_core.evaluation.crossval import make_task
from discourse_core.evaluation.reports import ParserReport
from discourse_core.improved.parser import train_parser
from discourse_core.learning.linear import Features, Linear
from discourse_core.study.measures.folds import fold_labellers, pool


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
    documents, shipped = english.part("dev").documents, load_parser("en")
    bare = [replace(d, tags=(), heads=(), dependencies=(), brackets=()) for d in documents]
    assert shipped.predict(bare) == shipped.predict(documents)


def test_a_document_parses_the_same_alone_and_in_a_batch(english, chinese):
    for language, part in (
        ("en", english.part("dev")),
        ("zh", as_written(chinese.select(list(chinese.documents)[:4]))),
    ):
        shipped = load_parser(language)
        assert shipped.predict(part.documents) == [shipped.predict([d])[0] for d in part.documents]


def test_held_out_scores_do_not_see_their_own_labels():
    rows, noise = np.arange(400), np.random.default_rng(0).random(200) > 0.5
    features, targets = Features(400, [rows // 2]), noise[rows // 2]
    model, held_out = Linear.fit(features, targets, 10, folds=rows // 2 % 2)
    assert np.mean((model.scores(features)[:, 0] > 0) == targets) > 0.9
    assert np.mean((held_out[:, 0] > 0) == targets) < 0.65


def test_the_labeller_learns_the_sample_and_nothing_from_the_fold_that_it_labels(chinese):
    task = make_task(chinese, folds=2)
    said = pool(fold_labellers(chinese, None, 2), task.pairs, task.folds)[0]
    assert np.mean(said == task.labels) > 0.9
    held = [i for i in chinese.instances if chinese.folds(2)[i.document] == 0]
    swapped = {i: replace(i, label=other.label) for i, other in zip(held, held[::-1], strict=True)}
    spoilt = replace(chinese, instances=[swapped.get(i, i) for i in chinese.instances])
    assert (pool(fold_labellers(spoilt, None, 2), task.pairs, task.folds)[0] == said)[
        task.folds == 0
    ].all()
