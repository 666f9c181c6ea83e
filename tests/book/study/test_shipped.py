from types import SimpleNamespace

import pytest

from discourse_book.study.shipped import must_train


def run(source="open", senses=None, **parameters):
    parameters = {"retrain": False, "seed": 0} | parameters
    return SimpleNamespace(
        parameters=parameters, corpus=SimpleNamespace(source=source), senses=senses
    )


def test_the_shipped_model_is_scored_by_default():
    assert not must_train(run()) and not must_train(run(folds=5, splits=None))


@pytest.mark.parametrize(
    "change",
    [
        {"retrain": True},
        {"source": "user"},
        {"source": "sample"},
        {"seed": 1},
        {"folds": 3},
        {"splits": {"train": ["a*"], "dev": ["b*"]}},
        {"senses": ["Comparison"]},
    ],
)
def test_anything_else_trains_afresh(change):
    assert must_train(run(**change))
