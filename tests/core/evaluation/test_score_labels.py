"""``score`` takes the tables of labels that a build writes."""

import json

import numpy as np
import pytest
from writers import write_hit

from discourse_book.evaluation.rivals import compare_labellers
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
    assert f"{1 - 1 / len(task):.4f}" in out and "count as wrong: 1." in err
    for row, problem in (first, "is repeated"), ("nobody\t1\texpansion\n", "is no instance"):
        path.write_text("".join([header, first, row]), "utf-8")
        status, _, err = discourse("score", hit, path)
        assert status == 1 and "line 3" in err and problem in err


def test_what_label_wrote_scores_as_evaluate_does(discourse, tmp_path):
    rows = [
        "unit1,unit2,label",
        "We stayed in,because it rained.,contingency.cause.reason-after",
        "- She left,because she was tired.,contingency.cause.reason-after",
        "We stayed in,because it snowed.,temporal.synchronous",
        "He slept,because he was ill.,temporal.synchronous",
    ]
    (gold := tmp_path / "pairs.csv").write_text("\n".join(rows), "utf-8")
    (tmp_path / "said.tsv").write_text(discourse("label", gold)[1], "utf-8")
    scored = json.loads(discourse("score", gold, tmp_path / "said.tsv", "--json")[1])
    assert scored == json.loads(discourse("evaluate", gold, "--json")[1])
    assert scored["all"]["fine_accuracy"] == 0.5


def test_the_book_compares_a_table_of_texts_as_it_does_one_of_lines(hit, tmp_path):
    corpus = load_corpus(hit)
    tasks = {level: make_task(corpus, level) for level in ("coarse", "fine")}
    ours = {level: (task, task.majority()) for level, task in tasks.items()}
    rows = [
        f"{i.pair.first}\t{i.pair.second}\t{i.label.split('.')[0]}\t{i.label}"
        for i in corpus.instances
    ]
    (path := tmp_path / "said.tsv").write_text(
        "\n".join(["unit1\tunit2\tcoarse\tfine", *rows]), "utf-8"
    )
    found = compare_labellers([str(path)], corpus, ours)
    assert {name: row["yours"].value for name, row in found.items()} == {
        "said.tsv, coarse": 1,
        "said.tsv, fine": 1,
    }


def test_rels_files_get_disrpts_accuracy(discourse, tmp_path):
    def write(name, labels):
        rows = [
            f'd\t"We left {n}\tbecause it rained\t1<2\t{label}' for n, label in enumerate(labels)
        ]
        text = "\n".join(["doc\tunit1_txt\tunit2_txt\tdir\tlabel", *rows])
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    gold = write("gold.rels", ["causal", "causal", "causal", "query"])
    said = write("said.rels", ["causal", "mode", "mode", "query"])
    scored = json.loads(discourse("score", gold, said, "--json")[1])
    assert scored["all"]["disrpt_accuracy"] == 0.5
    assert scored["intervals"]["all"]["disrpt_accuracy"] == [None, None]  # of one document
    assert json.loads(discourse("evaluate", gold, "--json")[1])["all"]["disrpt_accuracy"] == 0.75
