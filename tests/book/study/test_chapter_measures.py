"""The figures that the chapters on our systems and on evaluation report."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from discourse_book.evaluation.analysis import count_fates, funnel, reliability
from discourse_book.study.measures.clauses import paired_causes, score_clauses, split_at_commas
from discourse_book.study.measures.folds import gains_by_slice
from discourse_book.study.measures.ladder import climb, learning_curves, subsample
from discourse_book.study.measures.tagging import tagger_accuracy
from discourse_core.corpora.corpus import Part
from discourse_core.document import Relation, Span
from discourse_core.english.baseline import MajorityParser
from discourse_core.english.parser import make_parser
from discourse_core.evaluation.crossval import make_task
from discourse_core.evaluation.reports import ParserReport
from discourse_core.improved.parser import train_parser
from discourse_core.improved.stages.tagger import Tagger
from discourse_core.improved.stages.words import Words
from discourse_core.text import read_document


@pytest.fixture
def report():
    """Five like sentences, whose relations meet five different fates."""
    document = read_document("We left early because it rained hard. " * 5, "en", "d")

    def relation(n, arg1=(0, 3), arg2=(4, 7), sense="Reason"):
        parts = (document.spans(range(8 * n + a, 8 * n + b)) for a, b in (arg1, arg2, (3, 4)))
        return Relation("Explicit", (sense,), *parts)

    said = [relation(0), relation(1, sense="Result"), relation(2, (0, 2)), relation(3, arg2=(4, 6))]
    return ParserReport(Part([document], [tuple(map(relation, range(5)))]), [said])


def test_each_gold_relation_has_one_fate(report):
    assert [row["explicit"] for row in count_fates(report).values()] == [1, 1, 1, 1, 0, 1]
    assert not any(row["non-explicit"] for row in count_fates(report).values())


def test_the_funnel_multiplies_out(report):
    rows = funnel(report).values()
    assert [row["of all"].value for row in rows] == [0.8, 0.4, 0.2]
    assert [row["of those that got this far"] for row in rows] == [0.8, 0.5, 0.5]


def test_reliability_sets_stated_chances_against_outcomes(report):
    bands = reliability(report, [0.9, 1.0, 0.1, 0.1])
    assert {
        band: (row["mean stated"], row["share right"].value) for band, row in bands.items()
    } == {
        "0.0 to 0.2": (0.1, 0),
        "0.8 to 1.0": (0.95, 0.5),
    }


def test_a_learning_curve_trains_on_nested_shares(english):
    train, dev = english.part("train"), english.part("dev")
    small, large = (subsample(train, share) for share in (0.25, 0.5))
    assert {d.id for d in small.documents} < {d.id for d in large.documents}
    [points] = learning_curves(
        {"": MajorityParser()}, train, dev, [0.5, 0.25], ParserReport
    ).values()
    assert list(points) == [len(small.flat()), len(large.flat())]
    alone = ParserReport(dev, MajorityParser().fit(small).predict(dev.documents))
    assert points[len(small.flat())].value == alone.f1().value


def test_gains_fall_on_the_slices_that_changed(chinese):
    task = make_task(chinese)
    before = task.report(np.where(task.types == "Explicit", task.labels, "wrong"))
    rows = gains_by_slice(task, before, task.report(task.labels))
    assert [e.value for e in rows["explicit"]] == [1, 1, 0]
    assert [e.value for e in rows["non-explicit"]] == [0, 1, 1]
    assert rows["the later folds"][0].value == np.mean(task.types[task.folds > 2] == "Explicit")


def test_commas_miss_a_reason_of_two_clauses_and_the_loose_measure_forgives_the_rest():
    document = read_document("因为下雨，路很滑，所以我们没出门。天冷，别去。", "zh", "d")
    marked = (Span(0, 2), Span(9, 11))
    gold = (
        Relation("Explicit", ("Contingency.Cause.Reason",), (Span(2, 8),), (Span(11, 16),), marked),
        Relation("Implicit", ("Contingency.Cause.Reason",), (Span(20, 22),), (Span(17, 19),)),
    )
    part = Part([document], [gold])
    said = split_at_commas(document, SimpleNamespace(predict=lambda p: ["contingency"] * len(p)))
    assert score_clauses(part, [said]).tallies()["d"] == (1, 3, 2)
    assert ParserReport(part, [said]).f1().value == 0
    assert paired_causes(part) == {"after": 1}
    mended = replace(gold[0], senses=("Contingency.Cause.Result",))
    assert paired_causes(Part([document], [(mended,)])) == {"first": 1}


def test_a_report_can_be_read_under_another_scorer(report):
    assert report.under("partial").tallies("arg12")["d"] == (4, 4, 5)
    assert report.tallies("arg12")["d"] == (2, 4, 5)


def test_the_tagger_is_scored_against_gold_that_it_cannot_see(english):
    train, dev = english.part("train").documents, english.part("dev").documents
    tagger = Tagger.fit(Words(train), Words(train, tags=True, dependencies=True))
    right = tagger_accuracy(tagger, dev)
    assert min(right.values()) > 0.85
    spoilt = [replace(document, tags=("X",) * len(document.tags)) for document in dev]
    assert tagger_accuracy(tagger, spoilt) == right | {"tag": 0}


def test_the_ladder_runs_from_one_parser_to_the_other(english):
    train, documents = subsample(english.part("train"), 0.5), english.part("dev").documents
    paper, ours = make_parser().fit(train), train_parser(train, syntax="dependencies")
    first, *_, last = climb(paper, ours, documents).values()
    assert first == paper.predict(documents) and last == ours.predict(documents)
