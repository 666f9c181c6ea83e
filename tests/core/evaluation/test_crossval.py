"""One loop serves every parser and labeller, and none is ever given the fold that it is scored on."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.base import BaseEstimator
from sklearn.model_selection import cross_val_score

from discourse_book.study.measures.folds import score_fold, written_fold
from discourse_core.corpora.written import across_sentences
from discourse_core.english.baseline import MajorityParser
from discourse_core.evaluation.crossval import cross_validate_parser, make_task
from discourse_core.evaluation.protocols import TrainedBy
from discourse_core.evaluation.reports import ParserReport, by_genre
from discourse_core.improved.estimator import ImprovedLabeller


class Spy(BaseEstimator):
    """Keeps all that it is given."""

    def fit(self, pairs, labels, instances=(), extra=()):
        self.pairs_, self.gold_, self.extra_ = list(pairs), list(instances), list(extra)
        return self

    def predict(self, pairs):
        self.asked_ = list(pairs)
        return [pair.first for pair in pairs]


@pytest.mark.parametrize("share", [1.0, 0.5])
def test_no_document_is_in_two_folds(chinese, share):
    task = make_task(chinese)
    owner = {id(instance.pair): instance.document for instance in task.instances}
    spies = task.fit(Spy(), share)
    assert task.predict(spies).tolist() == [pair.first for pair in task.pairs]
    everyone = set(chinese.documents)
    for spy in spies.values():
        asked = {owner[id(pair)] for pair in spy.asked_}
        taught = {owner[id(pair)] for pair in spy.pairs_}
        assert [instance.pair for instance in spy.gold_] == spy.pairs_
        assert spy.extra_ == [i for i in across_sentences(chinese) if i.document in taught]
        assert asked and not asked & taught
        assert len(taught) == round(share * len(everyone - asked))


def test_no_parser_trains_on_a_document_that_it_parses(english):
    class Echo:
        def __init__(self, part):
            self.seen = {document.id for document in part.documents}

        def predict(self, documents):
            return [(document.id, self.seen) for document in documents]

    part, fold_of = english.select(english.documents), english.folds(3)
    said, _ = cross_validate_parser(TrainedBy(Echo), part, fold_of)
    assert [name for name, _ in said] == list(english.documents)
    for name, seen in said:
        assert seen == {other for other in fold_of if fold_of[other] != fold_of[name]}


def test_the_baseline_parser_goes_through_the_same_loop(english):
    part = english.select(english.documents)
    said, parsers = cross_validate_parser(MajorityParser(), part, english.folds(2))
    assert len(parsers) == 2 and 0 < ParserReport(part, said).f1("arg12").value < 1


def test_our_labeller_learns_the_sample_and_nothing_from_the_fold_that_it_labels(chinese):
    task = make_task(chinese, folds=2)
    said = task.cross_validate(ImprovedLabeller())[0]
    assert np.mean(said == task.labels) > 0.9
    held = [i for i in chinese.instances if chinese.folds(2)[i.document] == 0]
    swapped = {i: replace(i, label=other.label) for i, other in zip(held, held[::-1], strict=True)}
    spoilt = replace(chinese, instances=[swapped.get(i, i) for i in chinese.instances])
    again = make_task(spoilt, folds=2).cross_validate(ImprovedLabeller())[0]
    assert (again == said)[task.folds == 0].all()


@pytest.mark.parametrize("level", ["coarse", "fine"])
def test_our_labeller_works_in_scikit_learns_own_loop(chinese, level):
    task = make_task(chinese, level, min_count=10)
    assert cross_val_score(ImprovedLabeller(), task.pairs, task.labels, cv=2).min() > 0.6


def test_each_genre_is_scored_on_its_own_documents(english):
    part = english.part("test")
    part.documents[:] = [
        replace(document, genre="news" if at else "poem")
        for at, document in enumerate(part.documents)
    ]
    report = ParserReport(part, [[], *part.relations[1:]])
    assert by_genre({"test": report}) == {"news (test)": 1, "poem (test)": 0}


def test_a_chinese_fold_is_scored_from_unspaced_text_on_full_senses(chinese):
    part = written_fold(chinese, 1, 2)
    assert [d.id for d in part.documents] == [n for n, k in chinese.folds(2).items() if k == 1]
    assert not any(" " in document.text for document in part.documents)

    def answering(change):
        said = [[change(relation) for relation in found] for found in part.relations]
        return score_fold(SimpleNamespace(predict=lambda _: said), chinese, 1, 2)

    assert answering(lambda r: r).f1().value == 1
    assert answering(lambda r: replace(r, arg1=r.arg2, arg2=r.arg1)).f1().value == 0
    classes_only = answering(lambda r: replace(r, senses=(r.sense.partition(".")[0],)))
    assert classes_only.f1("arg12").value == 1 and classes_only.f1().value < 0.1
