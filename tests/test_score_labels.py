"""``score`` takes the tables of labels that a build writes."""

import json

import numpy as np
import pytest
from writers import write_hit

from discourse_core.corpora.load import load_corpus
from discourse_core.evaluation.crossval import make_task


@pytest.fixture(scope="module")
def hit(chinese, tmp_path_factory):
    write_hit(chinese, folder := tmp_path_factory.mktemp("hit"))
    return folder


@pytest.mark.parametrize("level", ["coarse", "fine"])
def test_the_figures_are_the_books(hit, level, discourse, tmp_path):
    task = make_task(load_corpus(hit), level)
    said = np.where(np.arange(len(task)) % 3, task.labels, task.labels[0])
    task.write(tmp_path / "labels.tsv", said)
    got = json.loads(discourse("score", hit, tmp_path / "labels.tsv", "--json")[1])
    report = task.report(said)
    assert got["all"][f"{level}_accuracy"] == report.accuracy.value < 1
    assert got["all"][f"{level}_macro_f1"] == report.macro().value
    assert got["intervals"]["all"][f"{level}_accuracy"] == [
        report.accuracy.low,
        report.accuracy.high,
    ]
    explicit = task.types == "Explicit"
    assert got["explicit"][f"{level}_accuracy"] == np.mean((said == task.labels)[explicit])


def test_a_missing_row_is_wrong_and_a_strange_one_is_refused(hit, discourse, tmp_path):
    task, path = make_task(load_corpus(hit)), tmp_path / "labels.tsv"
    task.write(path, task.labels)
    header, first, *rest = path.read_text("utf-8").splitlines(keepends=True)
    path.write_text("".join([header, *rest]), "utf-8")
    _, out, err = discourse("score", hit, path)
    assert f"{1 - 1 / len(task):.4f}" in out and "1 of" in err
    for row, problem in (first, "is repeated"), ("nobody\t1\texpansion\n", "is no instance"):
        path.write_text("".join([header, first, row]), "utf-8")
        status, _, err = discourse("score", hit, path)
        assert status == 1 and "line 3" in err and problem in err
