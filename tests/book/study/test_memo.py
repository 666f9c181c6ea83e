"""A remembered cross-validation is reused only while nothing that it depends on has changed."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from discourse_book.study import fingerprint
from discourse_book.study.memo import validate_once
from discourse_core.evaluation.crossval import Task, make_task


@pytest.fixture
def fits(monkeypatch):
    calls, real = [], Task.cross_validate
    monkeypatch.setattr(Task, "cross_validate", lambda *given: calls.append(1) or real(*given))
    return calls


@pytest.mark.parametrize(
    "change", [None, "setting", "text", "labels", "folds", "code", "libraries"]
)
def test_what_makes_it_stale(chinese, tmp_path, fits, monkeypatch, change):
    task, estimator = make_task(chinese), DummyClassifier()
    validate_once(task, estimator, tmp_path)
    if change == "setting":
        estimator = DummyClassifier(strategy="constant", constant="temporal")
    elif change == "text":
        first, *others = task.instances
        task = replace(
            task, instances=[replace(first, pair=replace(first.pair, second="新")), *others]
        )
    elif change in ("labels", "folds"):
        task = replace(task, **{change: np.flip(getattr(task, change))})
    elif change:
        monkeypatch.setattr(fingerprint, change, lambda: "changed")
    again = validate_once(task, estimator, tmp_path)
    assert len(fits) == (2 if change else 1)
    assert (again.report.predicted == task.evaluate(estimator).predicted).all()


def test_code_written_in_a_notebook_is_never_remembered(chinese, tmp_path, fits):
    estimator = make_pipeline(FunctionTransformer(lambda pairs: pairs), DummyClassifier())
    for _ in range(2):
        validate_once(make_task(chinese), estimator, tmp_path)
    assert len(fits) == 2 and not list(tmp_path.iterdir())
