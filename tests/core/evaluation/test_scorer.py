import json
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score
from writers import write_conll

from discourse_core.corpora.records import Record, to_records, write_records
from discourse_core.evaluation.intervals import Bootstrap
from discourse_core.evaluation.official import score_official
from discourse_core.evaluation.reports import LabelReport, ParserReport
from discourse_core.evaluation.scorer import score, tally

A, B = "Expansion.Conjunction", "Comparison.Contrast"


def record(arg1=(0,), arg2=(1,), senses=(A,), connective=(), words=()):
    return Record(
        "d", "Explicit" if connective else "Implicit", senses, arg1, arg2, connective, words
    )


spans = st.sampled_from([(0,), (0, 1), (2,)])
records = st.lists(
    st.builds(record, spans, spans, st.sampled_from([(A,), (B,), (A, B), (B, A)])), max_size=4
)


@given(records, records)
def test_the_matching_is_the_best_one_to_one(gold, predicted):
    def fits(g, p):
        return p is not None and (g.arg1, g.arg2) == (p.arg1, p.arg2) and p.senses[0] in g.senses

    padded = predicted + [None] * (len(gold) - len(predicted))
    best = max(sum(map(fits, gold, order)) for order in permutations(padded))
    assert tally("parser", gold, predicted, {}) == (best, len(predicted), len(gold))
    assert (
        best
        <= tally("parser", gold, predicted, {}, partial=True).correct
        <= min(len(gold), len(predicted))
    )


def test_precision_and_recall_are_not_swapped():
    assert score([record()], [record(), record(), record((5,)), record((6,))], {})["all"][
        "parser"
    ] == (0.25, 1, 0.4)


def test_punctuation_is_ignored_but_words_are_not():
    gold = [record((0, 1, 2))]
    assert tally("parser", gold, [record((0, 1))], {"d": {2}}).correct == 1
    assert tally("parser", gold, [record((0, 1))], {}).correct == 0


def test_partial_matching_starts_at_a_token_f1_of_point_seven():
    gold = [record(tuple(range(10)), (20,))]
    assert [
        tally("parser", gold, [record(tuple(range(n, n + 10)), (20,))], {}, True).correct
        for n in (3, 4)
    ] == [1, 0]


def test_official_figures(shared, discourse):
    folder = shared / "formats/scorer"
    cases = json.loads((folder / "expected.json").read_text("utf-8"))
    assert len(cases) == 16
    for name, case in cases.items():
        got = json.loads(
            discourse(
                "score", folder / case["gold"], folder / f"{name}.json", "--official", "--json"
            )[1]
        )
        for subset, measures in case["official"].items():
            for measure, figures in measures.items():
                assert got[subset][measure] == pytest.approx(figures, abs=1e-9), (
                    name,
                    subset,
                    measure,
                )


def test_official_survives_what_crashes_the_original():
    gold = [record(senses=(A, B), connective=(7, 8), words=("Whereupon", "Too"))]
    scores = score_official(gold, [record(senses=(B,), connective=(7, 8))])["all"]
    assert scores["connective"] == scores["parser"] == (1, 1, 1)


def test_the_command_learns_punctuation_from_the_gold_or_the_corpus(english, tmp_path, discourse):
    part = english.part("dev")
    trimmed = [
        Record(
            r.document, r.type, r.senses, tuple(d.trim(r.arg1)), tuple(d.trim(r.arg2)), r.connective
        )
        for r in to_records(*part)
        for d in [english.documents[r.document]]
    ]
    write_records(tmp_path / "out.jsonl", trimmed)
    folder = write_conll(english, tmp_path / "corpus")
    alone = (folder / "en.dev/relations.json").read_text("utf-8")
    (tmp_path / "gold.json").write_text(alone, encoding="utf-8")
    for gold in folder, folder / "en.dev/relations.json", tmp_path / "gold.json":
        assert json.loads(discourse("score", gold, tmp_path / "out.jsonl", "--json")[1])["all"][
            "parser"
        ] == [1, 1, 1]
    assert ParserReport(part, records=trimmed).f1().value == 1
    assert ParserReport(part, scorer="official", records=trimmed).f1("arg12").value == 0


@given(st.lists(st.tuples(*[st.sampled_from("abc")] * 3), min_size=2))
def test_label_reports_agree_with_scikit_learn(rows):
    gold, predicted, documents = zip(*rows, strict=True)
    report = LabelReport(gold, predicted, documents)
    for average, ours in ("macro", report.macro()), ("weighted", report.weighted()):
        assert ours.value == pytest.approx(
            f1_score(gold, predicted, labels=sorted(set(gold)), average=average)
        )


def test_intervals_resample_documents_and_are_paired():
    hits, clustered = np.repeat([0, 1] * 5, 50), np.repeat(list("abcdefghij"), 50).tolist()
    apart = list(map(str, range(500)))
    wide, narrow = (Bootstrap(names).share(names, hits) for names in (clustered, apart))
    assert wide.high - wide.low > 4 * (narrow.high - narrow.low)
    assert (wide - Bootstrap(clustered).share(clustered, hits)).high == 0
