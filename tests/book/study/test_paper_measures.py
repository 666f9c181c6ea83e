"""The figures that the papers' chapters report, on texts small enough to count by eye."""

import numpy as np
import pytest

from discourse_book.study import evidence, papers
from discourse_book.study.measures import (
    arguments,
    classes,
    connectives,
    features,
    filtering,
    markers,
    pipeline,
    senses,
)
from discourse_book.study.measures.cases import explicit_cases, non_explicit_cases
from discourse_book.study.readings import Reruns
from discourse_core.chinese.linking import RULES
from discourse_core.corpora.corpus import Corpus, Instance, Part
from discourse_core.document import Relation, Span, UnitPair
from discourse_core.english.connectives import ConnectiveClassifier
from discourse_core.english.senses import MostFrequentSense
from discourse_core.english.sentence_filter import SentenceFilter
from discourse_core.english.toy import from_trees
from discourse_core.evaluation.crossval import make_task
from discourse_core.evaluation.reports import LabelReport

SHORT = "(ROOT (S (NP (PRP It)) (VP (VBD poured)) (. .)))"
# 0-2 It poured . | 3-8 We stayed because it rained . | 9-12 But it poured . | 13-15 | 16-18
TEXT = from_trees(
    SHORT,
    "(ROOT (S (NP (PRP We)) (VP (VBD stayed) (SBAR (IN because) (S (NP (PRP it)) (VP (VBD rained))))) (. .)))",
    "(ROOT (S (CC But) (NP (PRP it)) (VP (VBD poured)) (. .)))",
    SHORT,
    SHORT,
)


def relation(kind, sense, arg1, arg2, connective=()):
    return Relation(kind, (sense,), *map(TEXT.spans, (arg1, arg2, connective)))


BECAUSE = relation("Explicit", "Contingency.Reason", [3, 4], [6, 7], [5])
BUT = relation("Explicit", "Comparison.Contrast", range(3, 9), range(10, 16), [9])  # runs on
BEFORE = relation("Implicit", "Expansion.Conjunction", range(3), range(3, 9))
INSIDE = relation("Implicit", "Expansion.Conjunction", [16], [17])
AFTER = relation("EntRel", "EntRel", range(13, 16), range(16, 19))
PART = Part([TEXT], [(BECAUSE, BUT, BEFORE, INSIDE, AFTER)])
EXPLICIT = explicit_cases(PART)


def values(estimates):
    return [estimate.value for estimate in estimates.values()]


def test_the_scan_misses_what_is_not_listed_or_not_a_node():
    split = relation("Explicit", "x", [3], [7], [5, 6])
    part = Part([TEXT], [(BECAUSE, BUT, split, BEFORE)])
    found = connectives.scan_recall(part, {"because", "because it"})
    assert (found.relations, found.found, found.missed) == (3, 1, {"but": 1, "because it": 1})
    assert (found.listed, found.recall.value) == pytest.approx((2 / 3, 1 / 3))


def test_candidates_are_judged_and_broken_down_by_word(english):
    train, dev = english.part("train"), english.part("dev")
    classifier = ConnectiveClassifier().fit(train)
    report = connectives.judge_candidates(classifier, dev)
    baseline = connectives.usual_answer(classifier, train, report)
    assert len(set(baseline.predicted)) == 1 and baseline.accuracy.value < report.accuracy.value
    right = LabelReport(report.gold, report.gold, report.documents)
    by_word = connectives.accuracy_by_word(classifier, dev, {"right": right}, top=2)
    assert values(by_word["right"]) == [1, 1]


@pytest.mark.parametrize(
    ("matching", "arg1"), [("contained", [0.5, 1, 1]), ("equal", [0, 0.5, 0.5])]
)
def test_what_pruning_reaches(matching, arg1):
    found = arguments.reach(EXPLICIT, matching).values()
    assert [step["Arg1"].value for step in found] == arg1
    assert [step["Arg2"].value for step in found] == [0.5] * 3
    assert pipeline.pruning_symptoms(PART, matching)["Arg1 recall"].value == arg1[1]


def test_a_later_sentence_is_not_held_against_the_claim_about_the_previous_one():
    places = arguments.argument_places(EXPLICIT)
    assert (values(places["Arg1"]), values(places["Arg2"])) == ([0, 0.5, 0.5, 0], [0, 0, 1, 0.5])
    assert [check(places)[0].outcome for check in (evidence.en4, evidence.q2)] == ["holds", "fails"]


def test_only_a_connective_that_is_no_node_can_be_overlapped():
    assert arguments.overlapping(arguments.offered(PART, EXPLICIT)).value == 0
    apart = Part([TEXT], [(BECAUSE, relation("Explicit", "x", [3], [6], [5, 7]))])
    assert arguments.overlapping(explicit_cases(apart)).value == 0.5


def test_whole_arguments_ignore_punctuation():
    class Fixed:
        def find(self, document, connective):
            return (3, 4), (6, 7, 8)

    assert values(arguments.exact_arguments(Fixed(), EXPLICIT)) == [0.5, 0.5, 0.5]
    assert [case.relation for case, _ in arguments.mistakes(Fixed(), EXPLICIT)] == [BUT]


@pytest.mark.parametrize(
    ("drops", "left", "lost", "sharing"), [("relation", 0, 3, 2 / 3), ("connective", 1, 2, 1 / 3)]
)
def test_what_the_filter_loses(drops, left, lost, sharing):
    rows = filtering.filter_loss(PART, SentenceFilter(drops=drops)).values()
    counts = [(row["candidates left"], row["gold relations lost"]) for row in rows]
    assert counts == [(4, 1), (left, lost), (left, lost)]
    assert filtering.sharing_a_sentence(PART, drops).value == pytest.approx(sharing)


def test_a_lost_relation_comes_with_the_connective_at_fault():
    assert [(c.relation, other) for c, other in filtering.lost_to_a_connective(PART)] == [
        (BEFORE, BECAUSE)
    ]
    assert filtering.inside_one_sentence(PART, explicit=False) == 1


def test_senses():
    cases, said = non_explicit_cases(PART), ["Expansion.Conjunction", "EntRel", "EntRel"]
    assert senses.sense_accuracy(cases, said).value == pytest.approx(2 / 3)
    recall = senses.recall_by_sense(cases, said)
    assert (list(recall), values(recall)) == (["Conjunction (2)", "EntRel (1)"], [0.5, 1])
    assert senses.distribution(cases, "type")["Implicit"] == {"relations": 2, "share": 2 / 3}
    assert [check.outcome for check in evidence.en7(cases)] == ["holds", "fails"]
    other = relation("Explicit", "Temporal", [3, 4], [6, 7], [5])
    stage = MostFrequentSense().fit(Part([TEXT], [(BECAUSE, other, BUT)]))
    assert senses.ambiguity(stage) == {"because (2)": 0.5, "but (1)": 1}


def test_stray_full_stops_cost_only_the_relations_that_keep_them(english):
    reruns, dev = Reruns(english.part("train")), english.part("dev")
    official = pipeline.START | {"scorer": "official"}
    plain, sentences, every = (
        pipeline.score_cause(reruns, official | change, dev)
        for change in ({}, {"stray": "non-explicit"}, {"stray": "all"})
    )
    assert (
        plain.f1("arg12", "non_explicit").value > sentences.f1("arg12", "non_explicit").value == 0
    )
    assert sentences.f1("arg12", "explicit").value == plain.f1("arg12", "explicit").value
    assert every.f1("arg12", "explicit").value < sentences.f1("arg12", "explicit").value


def test_symptoms_of_the_printed_table():
    found = pipeline.symptoms(papers.EN_TABLE5["dev"])
    assert found["parser F ÷ both F"] == pytest.approx(0.0655 / 0.0681)
    assert found["predictions per gold relation"] == pytest.approx(0.0724 / 0.0643)


def test_gold_for_a_stage_never_lowers_the_score(english):
    reruns, dev = Reruns(english.part("train")), english.part("dev")
    real = pipeline.score_cause(reruns, pipeline.START, dev).f1().value
    mended = values(pipeline.mend_each_stage(reruns, pipeline.START, dev))
    assert len(mended) == 5 and real <= min(mended) < max(mended)


def test_subtypes():
    gold = ["temporal.a"] * 4 + ["temporal.b"] * 2 + ["expansion.c"] * 2
    said = ["temporal.a"] * 6 + ["expansion.c", "temporal.b"]
    report = LabelReport(gold, said, ["d"] * 8)
    assert classes.within_class(report)["temporal"] == pytest.approx(
        {"subtypes": 2, "mean F": 0.4, "deviation": 0.4}
    )
    assert (classes.confusions(report).total(), classes.errors_within_class(report)) == (3, 2)
    assert classes.size_of_the_best(report).value == 4 - 2


def test_counts_slices_and_the_same_instances(chinese):
    task, fine = make_task(chinese), make_task(chinese, "fine", min_count=50)
    counts = classes.class_counts(task)
    assert sum(row["explicit"] + row["implicit"] for row in counts.values()) == len(task)
    report = task.report(np.where(task.types == "Explicit", task.labels, "wrong"))
    slices = classes.accuracy_by_slice(task, {"it": report})
    assert [slices[kind]["it"].value for kind in ("Explicit", "Implicit")] == [1, 0]
    cut = classes.on_the_same_instances(report, task, fine)
    assert len(fine) < len(task) and cut.gold.tolist() == [n.split(".")[0] for n in fine.labels]
    assert len(classes.short_examples(task, report)) == 2 * len(counts)


def test_a_mix_is_drawn_in_the_given_shares():
    kinds = [("a", "Explicit"), ("a", "Implicit"), ("b", "Explicit"), ("b", "Implicit")] * 40
    instances = [
        Instance(UnitPair("下雨", "但是"), label, f"d{at % 7}", at, kind)
        for at, (label, kind) in enumerate(kinds)
    ]
    task = make_task(Corpus("x", "zh", instances=instances))
    mixed = features.with_the_mix(task, {"a": (6, 4, 2), "b": (2, 1, 1)})
    assert [list(row.values()) for row in classes.class_counts(mixed).values()] == [
        [60, 40, 20],
        [20, 10, 10],
    ]
    assert not features.has_the_mix(task, papers.ZH_TABLE1)
    kept = features.collocations_kept(task, 1)
    assert list(kept.values()) == [1, 0, 1.0]


def test_the_rules_are_scored_against_the_gold_connective():
    pair = UnitPair("因为 下雨 ，", "所以 他 也 迟到 。")
    gold = [Instance(pair, "contingency", "d", 1, "Explicit", (Span(0, 2), Span(7, 9)))]
    with_rules, without = (markers.score_rules(gold, rules) for rules in (RULES, ()))
    assert (with_rules["P"].value, without["P"].value, with_rules["R"].value) == (0.5, 0.25, 1)


def test_sharing_is_counted_apart_for_relations_inside_one_sentence():
    found = filtering.sharing_by_reach(PART, "connective")
    assert values(found) == pytest.approx([1 / 3, 0, 1 / 2])
    assert len(filtering.sharing_by_reach(Part([TEXT], [(BECAUSE, BEFORE)]))) == 2


def test_a_lead_is_found_on_the_type_of_relation_that_has_it(chinese):
    task = make_task(chinese)
    lost = np.where(task.types == "Explicit", task.labels, "none")
    leads = features.lead_by_type(task, task.report(lost), task.report(task.labels))
    assert set(values(leads["explicit"])) == {0} and set(values(leads["not explicit"])) == {-1}
