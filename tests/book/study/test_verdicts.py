"""The rule for verdicts, the readings, and the pages that report them."""

import re

import numpy as np
import pytest

from discourse_book.evaluation.comparison import by_row
from discourse_book.publishing import findings
from discourse_book.publishing.deviations import read_deviations
from discourse_book.publishing.prose import prose_pages
from discourse_book.study import evidence, papers
from discourse_book.study.claims import CLAIMS, JUDGED
from discourse_book.study.memo import validate_once
from discourse_book.study.notices import draw_judgement
from discourse_book.study.readings import CHOICES, Reruns, label_every_way, readings, shuffle_folds
from discourse_book.study.results import read_results
from discourse_book.study.run import Run
from discourse_book.study.sources import ROOT, read_notebooks
from discourse_book.study.verdicts import DEFAULT, Check, judgement, parts, tipping
from discourse_core.chinese.features import make_features
from discourse_core.chinese.labeller import PaperLabeller
from discourse_core.corpora.corpus import Corpus, Instance
from discourse_core.corpora.schemes import is_comparable
from discourse_core.document import UnitPair
from discourse_core.english.parser import make_parser
from discourse_core.evaluation.crossval import make_task
from discourse_core.evaluation.intervals import Estimate


def about(value, spread=1.0):
    return Estimate(np.r_[value, np.linspace(value - spread, value + spread, 99)])


YES, UNCLEAR, NO = (Check(f"at {value}", about(value)) for value in (2, 0, -2))


@pytest.mark.parametrize(
    ("kind", "checks", "verdict"),
    [
        ("method", [YES], "carries over"),
        ("method", [YES, NO], "partly carries over"),
        ("method", [YES, UNCLEAR], "partly carries over"),
        ("assumption", [UNCLEAR, NO], "does not carry over"),
        ("method", [UNCLEAR], "inconclusive"),
        ("method", [YES._replace(side="<", bound=5)], "carries over"),
        ("method", [YES._replace(side="<", bound=0)], "does not carry over"),
        ("corpus", [YES], "the same here"),
        ("corpus", [YES, NO], "differs here"),
        ("corpus", [YES, UNCLEAR], "inconclusive"),
        ("construction", [YES], "true by construction"),
        ("construction", [NO], "does not carry over"),
        ("question", [YES, NO], "partly"),
    ],
)
def test_the_rule(kind, checks, verdict):
    assert judgement(kind, {DEFAULT: checks})["verdict"] == verdict
    assert judgement(kind, {DEFAULT: checks}, from_sample=True)["verdict"] is None


def test_checks_of_one_part_count_once():
    assert parts([YES._replace(part="x"), NO._replace(part="x"), YES]) == {
        "x": "fails",
        "at 2": "holds",
    }


def test_a_verdict_that_a_reading_changes_depends_on_it():
    judged = judgement("method", {DEFAULT: [YES], "alike": [YES], "other": [NO]})
    assert (judged["verdict"], judged["by default"]) == ("depends", "carries over")
    assert tipping(judged) == ["other"]
    rows = re.findall(
        r"<tr><th[^>]*>(\w+): .*?>([a-z ]+)</td></tr>", draw_judgement("en3", judged).markup
    )
    assert rows[-2:] == [("alike", "carries over"), ("other", "does not carry over")]


def test_a_place_in_a_ranking_is_judged_apart_from_the_other_places():
    scores = {name: about(10 - at, 0.0) for at, name in enumerate("abcde")}
    held = [
        parts(evidence.ranks(scores, name, place, "p"))["p"]
        for name, place in [("a", 1), ("b", 2), ("c", 4), ("d", 2), ("e", 5)]
    ]
    assert held == ["holds", "holds", "fails", "fails", "holds"]


def test_readings_change_one_choice_from_whatever_was_given():
    found = readings(matching="equal", constraints=False, seed=3)
    assert list(found.values()) == [
        {"matching": "equal", "constraints": False, "seed": 3},
        {"matching": "contained", "constraints": False, "seed": 3},
        {"matching": "equal", "constraints": True, "seed": 3},
    ]


def test_shared_stages_answer_as_fresh_ones_do(english):
    train, documents = english.part("train"), english.part("dev").documents
    reruns = Reruns(train)
    for way in readings(matching="contained", constraints=False, drops="relation").values():
        fresh = make_parser(**way).fit(train)
        assert reruns.parser(way).predict(documents) == fresh.predict(documents)
    plain, constrained = (reruns.parser({"constraints": on}).arguments for on in (False, True))
    assert plain.model_ is constrained.model_ and not plain.constraints


def test_only_the_readings_that_touch_a_labeller_are_run(chinese, tmp_path):
    task, asked = make_task(chinese), []

    def validate(given, labeller):
        asked.append((given is task, labeller.class_weight, labeller.features["F8"].binary))
        return validate_once(given, labeller, tmp_path)

    reports = label_every_way(task, PaperLabeller(make_features(["F8"]), [1.0]), validate)
    assert len(reports) == 4 and CHOICES["features__F6__min_count"][2] not in reports
    assert set(asked) == {
        (True, None, False),
        (True, "balanced", False),
        (True, None, True),
        (False, None, False),
    }
    shuffled = shuffle_folds(task)
    assert len(set(shuffled.folds[task.documents == task.documents[0]])) > 1


def test_other_labels_get_no_verdict(chinese, english, tmp_path):
    labels = "joint", "elaboration", "contrast"
    other = Corpus("x", "zh", instances=[Instance(UnitPair("", ""), n, "d", 1) for n in labels])
    assert [is_comparable(corpus) for corpus in (chinese, english, other)] == [True, True, False]
    run = Run("zh_relations", {"corpus": "sample", "out": str(tmp_path), "seed": 0}, {})
    run.comparable = False
    run.judge("zh1", {DEFAULT: None}, lambda _: [YES])
    assert run.results["claims"] == {}


def test_every_printed_row_is_shown_once_under_its_name():
    rerun = by_row({"Temporal.Synchronous": {"share": 0.5}, "EntRel": {"share": 0.25}})["share"]
    printed = {name: (count,) for name, count in papers.EN_TABLE4.items()}
    table = papers.with_nearest(printed, ["relations"], rerun, papers.NEAREST_SENSE)
    assert list(table.index) == list(papers.EN_TABLE4) and len(table) == 20
    assert table.loc["Temporal.Synchrony"].tolist() == [169, 0.5, "Temporal.Synchronous"]
    assert table["our rerun", "share"].count() == 2
    beside = papers.beside_printed(by_row({"a": {"F": 0.5}}), {"b": (0.7,)})
    assert beside.to_numpy().tolist() == [[0.5, None], [None, "0.70"]]


def test_the_printed_tables_add_up():
    sizes = [row[0] for row in papers.ZH_TABLE4.values()]
    assert len(sizes) == 25
    assert sum(sizes) == sum(row[0] for row in papers.ZH_TABLE1.values()) == 8326


def test_claims_and_deviations_lead_to_each_other_and_to_a_table():
    notebooks = read_notebooks()
    for claim in JUDGED.values():
        prose = "\n".join(cell.source for cell in notebooks[claim.notebook].cells)
        assert f"## {claim.section}\n" in prose
    deviations = read_deviations()
    assert {deviation.choice for deviation in deviations} == {"", *CHOICES}
    assert {key for deviation in deviations for key in deviation.claims} <= {"all", *JUDGED}


def recorded():
    return read_results(ROOT / "book/results.json")


def test_pages_open_with_the_verdicts_of_release_0_1():
    results = recorded()
    check = {"what": "x", "estimate": {"value": 0.1, "low": 0.0, "high": 0.2}, "claimed": "> 0"}
    for experiment in results["experiments"].values():
        experiment["values"].pop("readings", None)
        experiment["claims"] = {
            key: {"verdict": "fails", "checks": [check | {"outcome": "fails"}]}
            for key in experiment["claims"].keys() & CLAIMS.keys()
        }
    pages = prose_pages(ROOT, results, results, read_notebooks())
    assert "17 with the verdict “fails”" in pages["book/index.md"]
    assert len(re.findall(r"Claim \w+: fails", pages["book/claims.md"])) == 17


def test_the_score_table_marks_recorded_figures_and_skips_what_is_missing():
    score = {"value": 0.5, "low": 0.4, "high": 0.6}
    values = {"en_raw": {"parser": {"dev": score}}, "en_encoder": {"raw": {"dev": score}}}
    assert findings.score_table(values, ["en_encoder"]).splitlines()[2:] == [
        "| English, raw text, dev | – | 0.500 | – | 0.500† |"
    ]
    assert findings.scoreboard({}) == {} and list(findings.scoreboard(values)) == [
        "improved",
        "encoder",
    ]


def test_the_readme_has_the_findings_of_the_recorded_run():
    experiments = recorded()["experiments"]
    readme = (ROOT / "README.md").read_text("utf-8")
    table = findings.score_table({name: found["values"] for name, found in experiments.items()})
    judged = {key: j for found in experiments.values() for key, j in found["claims"].items()}
    for text in table, findings.count_verdicts(judged):
        assert text in readme, f"README.md should say:\n{text}"
