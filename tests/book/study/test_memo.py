"""A remembered cross-validation is reused only while nothing that it depends on has changed."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.dummy import DummyClassifier

from discourse_book.study import fingerprint, memo
from discourse_book.study.memo import validate_once
from discourse_book.study.provenance import Code
from discourse_core.chinese.features import make_features
from discourse_core.chinese.labeller import PaperLabeller
from discourse_core.chinese.lexicon import read_lexicon
from discourse_core.chinese.linking import RULES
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
        monkeypatch.setattr(fingerprint, change, lambda *_: "changed")
    again = validate_once(task, estimator, tmp_path)
    assert len(fits) == (2 if change else 1)
    assert (again.report.predicted == task.evaluate(estimator).predicted).all()


def test_the_same_labeller_is_shared_however_its_parts_were_given(chinese, tmp_path, fits):
    def validate(**parts):
        labeller = PaperLabeller(make_features(["F7"], **parts), [1.0])
        validate_once(make_task(chinese), labeller, tmp_path)
        return len(fits)

    assert validate() == validate(lexicon=read_lexicon(), rules=list(RULES)) == 1
    assert validate(lexicon=read_lexicon().without("但")) == 2
    assert validate(rules=RULES[:1]) == 3


def test_only_the_books_own_code_shares_and_only_in_a_build(tmp_path, monkeypatch):
    recorded = {"experiments": {"zh_coarse": {"code": {"notebook": "ours"}}}}
    monkeypatch.setattr(memo, "read_results", lambda _: recorded)
    ours = Code("ours", "package", edited=False)
    monkeypatch.delenv(memo.VARIABLE, raising=False)
    assert memo.shared_folder("zh_coarse", ours) is None
    monkeypatch.setenv(memo.VARIABLE, str(tmp_path))
    assert memo.shared_folder("zh_coarse", ours) == tmp_path
    assert memo.shared_folder("zh_coarse", ours._replace(edited=True)) is None
    assert memo.shared_folder("zh_coarse", ours._replace(notebook="saved over ours")) is None
