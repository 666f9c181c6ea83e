import math

import pytest

from discourse_book.study.measures.overfitting import Curves, draw_documents, sense_loss
from discourse_core.evaluation.reports import ParserReport


class Oracle:
    """It has learned one part by heart, and gives a gold sense half of its probability."""

    def __init__(self, part):
        self.known = {d.id: gold for d, gold in zip(*part, strict=True)}

    def read(self, documents):
        return documents

    def predict(self, documents):
        return [self.known.get(document.id, ()) for document in documents]

    def sense_probabilities(self, documents, relations):
        return [[{r.sense: 0.5, "other": 0.5} for r in gold] for gold in relations]


def test_documents_are_drawn_by_seed(english):
    train = english.part("train")
    ids = [[d.id for d in draw_documents(train, 3, seed).documents] for seed in (0, 0, 1)]
    assert len(ids[0]) == 3 and ids[0] == ids[1] != ids[2]
    assert draw_documents(train, 10**6).documents == train.documents


def test_curves_double_their_epochs_and_keep_the_parts_apart(english):
    parts = {name: draw_documents(english.part(name), 2) for name in ("train", "dev")}
    curves = Curves(parts, ParserReport, 6)
    for epoch in range(1, 7):
        curves(epoch, 0.0, Oracle(parts["train"]))
    assert list(curves.f1["dev"]) == [1, 2, 4, 6]
    assert (curves.f1["train"][6].value, curves.f1["dev"][6].value) == (1, 0)
    assert curves.loss["dev"][6].value == pytest.approx(math.log(2))


def test_an_unknown_sense_has_a_large_but_finite_loss(english):
    part = draw_documents(english.part("dev"), 1)
    assert 10 < sense_loss(part, [[{}] * len(part.flat())]).value < 20
