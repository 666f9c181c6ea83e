"""``discourse evaluate`` scores any model on any corpus, and notices training data."""

import json
from pathlib import Path

import pytest
from writers import write_conll, write_hit

import discourse_core
from discourse_core.corpora.load import load_corpus
from discourse_core.parsing.evaluating import training_documents
from discourse_core.parsing.storage import Model, load_model, save_model, text_digests
from discourse_core.parsing.training import train_model

STORED = Path(__file__).parents[2] / "stored"


@pytest.fixture(scope="module")
def conll(english, tmp_path_factory):
    return write_conll(english, tmp_path_factory.mktemp("conll"))


@pytest.fixture(scope="module")
def own_model(english, tmp_path_factory):
    save_model(train_model(english), path := tmp_path_factory.mktemp("model") / "en.npz")
    return path


def test_it_gives_the_figures_of_parse_then_score(conll, discourse, tmp_path):
    parsed = discourse("parse", conll / "en.test/raw", "--format", "jsonl")[1]
    (tmp_path / "out.jsonl").write_text(parsed, "utf-8")
    scored = json.loads(discourse("score", conll, tmp_path / "out.jsonl", "--json")[1])
    status, out, err = discourse("evaluate", conll, "--json")
    intervals = (got := json.loads(out)).pop("intervals")
    assert status == 0 and "scored on test" in err and "warning:" not in err
    assert got == {s: {m: pytest.approx(f) for m, f in row.items()} for s, row in scored.items()}
    low, high = intervals["all"]["arg12"][2]
    assert 0 < low < got["all"]["arg12"][2] < high <= 1


def test_it_warns_of_training_documents_even_in_another_format(conll, own_model, discourse):
    assert "warning:" not in discourse("evaluate", conll, "--model", own_model)[2]
    status, out, err = discourse("evaluate", conll, "--model", own_model, "--split", "train")
    assert status == 0 and "parser" in out and "warning: the model was trained on" in err
    with pytest.warns(UserWarning, match="trained on"):
        discourse_core.evaluate("sample", model=own_model, split="all", language="en")


def test_with_no_test_split_it_scores_what_the_model_has_not_seen(chinese, tmp_path):
    model = load_model(STORED / "zh-format1.npz")
    seen = [d.text for d in chinese.documents.values() if chinese.folds()[d.id] != 4]
    model.parser_texts = text_digests(seen)
    save_model(model, tmp_path / "zh.npz")
    default, fold = (
        discourse_core.evaluate(chinese, model=tmp_path / "zh.npz", split=split)
        for split in (None, "fold4")
    )
    assert default.table().equals(fold.table())
    assert f"trained on {len(seen)} other documents" in " ".join(default.notes)


def test_a_format_1_model_is_known_by_its_corpus(english, chinese, conll):
    for corpus, names in (english, english.splits["train"]), (chinese, chinese.documents):
        model = load_model(STORED / f"{corpus.language}-format1.npz")
        assert training_documents(model, corpus, True) == (set(names), [])
    seen, [note] = training_documents(Model("en", "GDTB"), load_corpus(conll), True)
    assert not seen and "does not record" in note


def test_pairs_are_labelled(discourse, tmp_path):
    rows = [
        "unit1,unit2,label,document",
        "We stayed in,because it rained.,contingency.cause.reason-after,a",
        "We stayed in,because it snowed.,temporal.synchronous,b",
        "She left,because she was tired.,contingency.cause.reason-after,c",
        "He slept,because he was ill.,temporal.synchronous,d",
    ]
    (tmp_path / "pairs.csv").write_text("\n".join(rows), "utf-8")
    got = json.loads(discourse("evaluate", tmp_path / "pairs.csv", "--json")[1])["all"]
    assert got["coarse_accuracy"] == got["fine_accuracy"] == 0.5


def test_a_wrong_split_or_language_is_refused(chinese, conll, own_model, discourse, tmp_path):
    status, _, err = discourse("evaluate", conll, "--split", "tset")
    assert status == 1 and "train, dev, test, blind" in err
    write_hit(chinese, tmp_path)
    status, _, err = discourse("evaluate", tmp_path, "--model", own_model)
    assert status == 1 and "is a model for English" in err


def test_older_disrpt_labels_get_no_accuracy_on_the_new_ones(tmp_path):
    labels = ["contingency.cause", "temporal.synchronous"] * 2
    rows = [f"d\tWe left {n}\tbecause it rained\t1<2\t{label}" for n, label in enumerate(labels)]
    text = "\n".join(["doc\tunit1_txt\tunit2_txt\tdir\tlabel", *rows])
    (tmp_path / "old.rels").write_text(text, "utf-8")
    figures = discourse_core.evaluate(tmp_path / "old.rels").figures["all"]
    assert "disrpt_accuracy" not in figures and figures["coarse_accuracy"].value == 0.5
