from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.svm import LinearSVC

from discourse_core.corpora.inventory import PDTB2
from discourse_core.document import Relation
from discourse_core.english.arguments import argument_features, constrain
from discourse_core.english.baseline import MajorityParser
from discourse_core.english.connectives import connective_features, scan
from discourse_core.english.oracles import STAGES, with_gold
from discourse_core.english.parser import make_parser
from discourse_core.english.pruning import can_rebuild, gold_labels, prune
from discourse_core.english.senses import NonExplicitSense, edge_features
from discourse_core.english.sentence_filter import SentenceFilter
from discourse_core.english.toy import from_trees
from discourse_core.evaluation.reports import ParserReport

SHORT = "(ROOT (S (NP (PRP It)) (VP (VBD poured)) (. .)))"
TOY = from_trees(
    SHORT,
    "(ROOT (S (NP-SBJ (PRP We)) (VP (VBD stayed) (SBAR-PRP (IN because) (S (NP (PRP it)) (VP (VBD rained))))) (. .)))",
    SHORT,
    SHORT,
)


@pytest.fixture(scope="module")
def parser(english):
    return make_parser().fit(english.part("train"))


def test_the_inventory_has_100():
    assert len(PDTB2) == 100


def test_the_scan_finds_constituents_only_and_the_higher_first():
    document = from_trees(
        "(S (PP (IN For) (NP (NN example))) (SBAR (RB even) (IN if) (S (VBD rained))))"
    )
    assert [tuple(node.tokens) for node in scan(document, {"for", "for example", "even if"})] == [
        (0, 1),
        (0,),
    ]


def test_connective_features_have_no_function_tags():
    (node,) = scan(TOY, {"because"})
    assert list(connective_features(TOY, node).values()) == [
        "IN",
        "SBAR",
        "NONE",
        "S",
        "True",
        "because",
    ]


def test_pruning_and_its_labels():
    candidates = prune(TOY, (5,))
    assert [(TOY.quote(TOY.spans(c.tokens)), c.position) for c in candidates] == [
        ("it rained", "right"), ("stayed", "left"), ("We", "left"), (".", "right"),
        ("It poured .", "previous"), ("it rained .", "rest"),
    ]  # fmt: skip
    relation = Relation("Explicit", ("x",), TOY.spans([3, 4]), TOY.spans([6, 7]))
    assert gold_labels(TOY, relation, candidates) == [
        "Arg2",
        "Arg1",
        "Arg1",
        "NULL",
        "NULL",
        "Arg2",
    ]
    assert can_rebuild(TOY, [3, 4], candidates) and not can_rebuild(TOY, [7], candidates)
    assert argument_features(TOY, (5,), candidates)[2]["Con-NT-Path"] == "SBAR↑VP↑S↓NP"


def test_under_equal_a_candidate_must_be_the_whole_argument():
    candidates = prune(TOY, (5,))
    relation = Relation("Explicit", ("x",), TOY.spans([3, 4]), TOY.spans([6, 7]))
    labels = gold_labels(TOY, relation, candidates, matching="equal")
    assert labels == ["Arg2", "NULL", "NULL", "NULL", "NULL", "Arg2"]
    assert can_rebuild(TOY, [6, 7], candidates, matching="equal")
    assert not can_rebuild(TOY, [3, 4], candidates, matching="equal")


def test_the_filter_may_drop_only_the_sentence_of_the_connective():
    across = Relation("Explicit", ("x",), TOY.spans([0, 1]), TOY.spans([10]), TOY.spans([9]))
    assert SentenceFilter().keep(TOY, [across]) == []
    assert SentenceFilter(drops="connective").keep(TOY, [across]) == [0]


def test_arg1last3_may_be_read_from_arg2():
    features = edge_features(TOY, TOY.sentences[1], TOY.sentences[2], "arg2")
    assert features["Arg1Last3"] == "It poured"


@given(st.lists(st.tuples(*[st.floats(0.01, 1)] * 3), min_size=2, max_size=4))
def test_the_constraints_are_solved_exactly(rows):
    table = np.array(rows)
    allowed = [labels for labels in product(range(3), repeat=len(rows)) if {0, 1} <= set(labels)]
    chances = {labels: table[range(len(rows)), labels].prod() for labels in allowed}
    assert chances[tuple(constrain(table))] == pytest.approx(max(chances.values()))


def test_the_filter_drops_sentences_in_explicit_relations():
    relation = Relation("Explicit", ("x",), TOY.spans([3, 4]), TOY.spans([6, 7]))
    assert (SentenceFilter().keep(TOY, []), SentenceFilter().keep(TOY, [relation])) == (
        [0, 1, 2],
        [2],
    )


def test_edge_words_and_rare_senses(english):
    features = edge_features(TOY, TOY.sentences[1], TOY.sentences[2])
    assert (len(features), features["Arg1Last3"], features["LastS"]) == (
        9,
        "because it rained",
        "rained poured",
    )
    assert list(NonExplicitSense(0.3).fit(english.part("train")).model_.classes_) == ["EntRel"]


def test_the_parser_beats_the_baseline_and_oracles_make_it_perfect(english, parser):
    dev = english.part("dev")
    systems = MajorityParser().fit(english.part("train")), parser, with_gold(parser, dev, STAGES)
    baseline, real, perfect = (
        ParserReport(dev, system.predict(dev.documents)).f1().value for system in systems
    )
    assert baseline < real < perfect == 1


def test_every_stage_takes_a_classifier_even_one_with_no_probabilities(english):
    train, dev = english.part("train"), english.part("dev")
    parser = make_parser(estimator=LinearSVC()).set_params(explicit_sense__estimator=LinearSVC())
    parser.fit(train)
    stages = parser.connectives, parser.arguments, parser.explicit_sense, parser.non_explicit_sense
    assert all(isinstance(stage.model_[-1], LinearSVC) for stage in stages)
    assert ParserReport(dev, parser.predict(dev.documents)).f1().value > 0.7
