"""Each quirk of the CoNLL-2016 scorer, on a small case of our own."""

from dataclasses import replace

import pytest

from discourse_core.corpora.records import Record
from discourse_core.evaluation.official import score_official
from discourse_core.evaluation.scorer import score

A, B, C = "Expansion.Conjunction", "Comparison.Contrast", "Contingency.Condition"


def implicit(n, *senses):
    return Record("d", "Implicit", senses or (A,), (10 * n, 10 * n + 1), (10 * n + 2,))


def explicit(*connective):
    return Record("d", "Explicit", (A,), (0,), (9,), connective, ("two", "weeks", "after"))


GOLD = [implicit(0), implicit(1), implicit(2, B), implicit(3, B, A)]


@pytest.mark.parametrize(
    ("predicted", "official", "one_to_one"),
    [
        pytest.param([], (1, 0), (1, 0), id="nothing"),
        pytest.param(GOLD[:1], (1, 1 / 4), (1, 1 / 4), id="one of four"),
        pytest.param([implicit(0, B), GOLD[1]], (1 / 2, 1 / 4), (1 / 2, 1 / 4), id="wrong sense"),
        pytest.param([implicit(3, A)], (1, 1 / 4), (1, 1 / 4), id="second gold sense"),
        pytest.param([implicit(0, B, A)], (0, 0), (0, 0), id="second predicted sense"),
        pytest.param([*GOLD, implicit(7)], (4 / 5, 1), (4 / 5, 1), id="spurious"),
        pytest.param([*GOLD, implicit(7, C)], (5 / 4, 5 / 4), (4 / 5, 1), id="spurious, unseen"),
        pytest.param([implicit(0, C), GOLD[1]], (1, 1 / 4), (1 / 2, 1 / 4), id="matched, unseen"),
        pytest.param([GOLD[0]] * 2, (1, 1 / 4), (1 / 2, 1 / 4), id="duplicate"),
        pytest.param([GOLD[0], implicit(0, B)], (0, 0), (1 / 2, 1 / 4), id="last duplicate wins"),
        pytest.param([replace(GOLD[0], arg1=(1, 0))], (0, 0), (1, 1 / 4), id="token order"),
        pytest.param([replace(GOLD[0], type="AltLex")], (1, 1 / 4), (1, 1 / 4), id="other type"),
        pytest.param([replace(GOLD[0], document="e")], (0, 0), (0, 0), id="other document"),
    ],
)
def test_parser_precision_and_recall(predicted, official, one_to_one):
    assert score_official(GOLD, predicted)["all"]["parser"][:2] == official
    assert score(GOLD, predicted, {})["all"]["parser"][:2] == one_to_one


def test_gold_with_an_invalid_first_sense_leaves_the_parser_score_alone():
    scores = score_official([*GOLD, implicit(4, "Expansion.List")], GOLD)["all"]
    assert scores["parser"] == (1, 1, 1) and scores["arg12"][:2] == (1, 4 / 5)


def test_duplicates_cost_precision_on_arguments():
    assert score_official(GOLD, GOLD * 2)["all"]["arg12"][:2] == (1 / 2, 1)


def test_the_parser_score_is_rounded_half_up():
    gold = [implicit(n) for n in range(32)]
    assert score_official(gold, gold[:1])["all"]["parser"][1] == 0.0313  # of 0.03125


@pytest.mark.parametrize(
    ("said", "official", "one_to_one"),
    [((3, 4, 5), 1, 1), ((5,), 1, 0), ((3, 4), 0, 0), ((5, 6), 0, 0)],
)
def test_a_connective_lies_within_the_gold_and_holds_its_head(said, official, one_to_one):
    gold, predicted = [explicit(3, 4, 5)], [explicit(*said)]
    assert score_official(gold, predicted)["all"]["connective"][2] == official
    assert score(gold, predicted, {})["all"]["connective"][2] == one_to_one
