"""DISRPT's files: reading, writing, labelling and scoring them. The small ones are model-written."""

import json
from collections import Counter
from dataclasses import replace

import pytest
from writers import write

from discourse_book.study.measures.disrpt import accuracy_by_kind, score_rows, score_shipped
from discourse_core import DiscourseError, load_corpus, parse
from discourse_core.corpora.benchmark import GUM_TEST, benchmark_rows
from discourse_core.corpora.disrpt import LABELS, disrpt_label
from discourse_core.corpora.splits import for_experiments
from discourse_core.document import CLASSES, coarse
from discourse_core.parsing.disrpt import COLUMNS

RESULT = "It rained ,", "so we stayed in .", "contingency.cause.result", "causal"
REASON = "We stayed in", "because it rained .", "contingency.cause.reason", "causal"
IF = "If it rains ,", "we will stay in .", "contingency.condition.arg2-as-cond", "condition"
GOAL = "We want a tan ,", "so we lie here .", "contingency.purpose.arg1-as-goal", "purpose"
QUESTION = "Why did we stay in ?", "It rained .", "hypophora", "query"
MASKED = "__ ______ _", "__ __ ____ _", "expansion.conjunction", "conjunction"


def rels(path, rows, directions=None, document="a", **how):
    lines = ["\t".join(COLUMNS)]
    for at, (first, second, sense, label) in enumerate(rows):
        cells = dict.fromkeys(COLUMNS, "_") | {
            "doc": document,
            "unit1_toks": str(at),
            "unit1_txt": first,
            "unit2_txt": second,
            "dir": directions.split()[at] if directions else "1<2",
            "rel_type": "explicit",
            "orig_label": sense,
            "label": label,
        }
        lines.append("\t".join(cells.values()))
    return write(path, "\n".join(lines) + "\n", **how)


@pytest.mark.parametrize(
    "directions",
    ["1>2 1<2 1>2 1>2", "1<2 1<2 1<2 1>2", "1<2 1<2 1>2 1<2"],
    ids=["pdtb", "gum", "tedm"],
)
def test_each_use_of_dir_gives_the_same_relations(tmp_path, directions):
    corpus = load_corpus(rels(tmp_path / "a.rels", [RESULT, REASON, IF, GOAL], directions))
    assert [instance.label.split(".")[-1] for instance in corpus.instances] == [
        *("reason-first", "reason-after", "cond-first", "goal-first")
    ]


def chinese_rows(mark):
    return [(f"因为下雨{mark}，", f"所以我们没{label}", "x", label) for label in LABELS] * 2


def test_the_17_labels_fall_under_four_classes_or_none(tmp_path):
    corpus = load_corpus(rels(tmp_path / "a.rels", chinese_rows("了")))
    assert {coarse(instance.label) for instance in corpus.instances} == set(CLASSES)
    assert (len(corpus.instances), len(corpus.disrpt), corpus.skipped.total()) == (24, 34, 10)
    assert all(f"没{disrpt_label(i.label)}" in i.pair.second for i in corpus.instances)


@pytest.mark.parametrize("splits", [("test",), ("dev", "test"), ("train", "dev", "test")])
@pytest.mark.parametrize("language", ["en", "zh"])
def test_files_stay_the_splits_that_they_are(tmp_path, splits, language):
    for split, mark in zip(splits, "了啦呢", strict=False):
        rows = chinese_rows(mark) if language == "zh" else [(f"{split} ,", *RESULT[1:]), REASON]
        rels(tmp_path / f"x.pdtb.y_{split}.rels", rows, document=f"{split}1")
    corpus = load_corpus(tmp_path, language)
    assert corpus.splits == {split: [f"{split}1"] for split in splits} and not corpus.dealt
    if language == "zh" and "train" in splits:
        assert {i.document for i in for_experiments(corpus).instances} == {"train1"}


def test_parse_writes_disrpts_dir_and_label(tmp_path, discourse):
    text = "It was raining, so we stayed at home. If it rains again, we will leave."
    output = discourse("parse", write(tmp_path / "a.txt", text), "--format", "rels")[1]
    rows = [line.split("\t") for line in output.splitlines()[1:] if "\texplicit\t" in line]
    assert [(row[-4], row[-1]) for row in rows] == [("1>2", "causal"), ("1>2", "condition")]
    read = load_corpus(write(tmp_path / "a.rels", output)).relations.popitem()[1]
    assert [(r.sense, r.arg1 < r.arg2) for r in read] == [
        (r.sense, r.arg1 < r.arg2) for r in parse(text) if r.type != "EntRel"
    ]


def test_label_keeps_every_row_and_evaluate_gives_that_accuracy(tmp_path, discourse):
    rows = [REASON, QUESTION, MASKED, ('"If it rains ,', *IF[1:]), (*RESULT[:3], "frame")]
    path = rels(tmp_path / "a_test.rels", rows, newline="\r\n")
    status, output, errors = discourse("label", path)
    given, ours = (
        [line.split("\t") for line in text.splitlines()]
        for text in (path.read_text("utf-8"), output)
    )
    assert status == 0 and "1 rows have masked" in errors
    assert ours[0] == COLUMNS and [row[:-2] for row in ours] == [row[:-2] for row in given]
    assert [row[-2:] for row in ours[1:]] == [
        ["_", label] for label in ("causal", "query", "conjunction", "condition", "causal")
    ]
    status, output, errors = discourse("evaluate", path, "--json")
    assert json.loads(output)["all"]["disrpt_accuracy"] == 3 / 4
    assert "1 relations whose text is masked" in errors


def test_label_refuses_a_file_that_is_all_masked(tmp_path, discourse):
    status, output, errors = discourse("label", rels(tmp_path / "a.rels", [MASKED]))
    assert (status, output) == (1, "") and "masked" in errors


def test_accuracy_counts_every_row(tmp_path):
    rows = load_corpus(rels(tmp_path / "a.rels", [REASON, QUESTION, IF])).disrpt
    report = score_rows(rows, ["causal", "causal", "condition"])
    assert report.accuracy.value == pytest.approx(2 / 3)
    typed = [rows[0], replace(rows[1], type="Hypophora"), replace(rows[2], type="Implicit")]
    assert {kind: e.value for kind, e in accuracy_by_kind(typed, report).items()} == {
        "explicit": 1,
        "non-explicit": 1,
        "question and answer": 0,
    }


def test_the_book_never_scores_the_shipped_model_on_its_training_texts(gdtb):
    with pytest.raises(DiscourseError, match="was trained on"):
        score_shipped(gdtb, benchmark_rows(gdtb, gdtb.splits["train"][:1]))


def test_our_labels_are_the_shared_tasks(shared, gdtb):
    official = json.loads((shared / "formats/disrpt/mapping_disrpt25.json").read_text("utf-8"))
    senses = {s.lower() for found in gdtb.relations.values() for r in found for s in r.senses}
    known = senses & set(official)
    assert set(official.values()) == set(LABELS) and len(known) > 20
    assert {sense: disrpt_label(sense) for sense in known} == {s: official[s] for s in known}


def test_gums_file_against_gdtbs_own_gold(shared, gdtb):
    corpus = load_corpus(shared / "formats/disrpt/eng.pdtb.gum_test.rels")
    given, rebuilt = (
        Counter((r.document, r.pair, r.label, r.type) for r in benchmark_rows(c, c.splits["test"]))
        for c in (corpus, gdtb)
    )
    assert given.total() == rebuilt.total() == GUM_TEST.rows - GUM_TEST.masked
    assert (given - rebuilt).total() == GUM_TEST.unlike
    assert corpus.skipped["relations whose text is masked"] == GUM_TEST.masked
    read, gold = (
        Counter((d.id, s, r.arg1 < r.arg2) for d, r in c.part("test").flat() for s in r.senses)
        for c in (corpus, gdtb)
    )
    assert (read - gold).total() < 0.02 * read.total()


def test_a_stray_label_is_one_wrong_row_as_in_the_official_scorer(tmp_path, discourse):
    path = rels(tmp_path / "a_test.rels", [REASON] * 39 + [(*REASON[:3], "contingency.cause")])
    assert json.loads(discourse("evaluate", path, "--json")[1])["all"]["disrpt_accuracy"] == 39 / 40
