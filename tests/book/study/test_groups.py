"""Comparing groups of texts, on counts whose truth we know."""

import numpy as np
import pandas as pd
import pytest

from discourse_book.study.measures import groups as module
from discourse_book.study.measures.groups import Gaps, compare_groups, rates_by_group, standing_out
from discourse_core import DiscourseError


@pytest.fixture(autouse=True)
def few_shuffles(monkeypatch):
    monkeypatch.setattr(module, "SHUFFLES", 199)


def draw(random, words, rates, measures=4):
    """Counts, with each text's true rate per word."""
    return pd.DataFrame(random.poisson((words * rates).to_numpy()[:, None], (len(words), measures)))


def test_groups_that_are_alike_seldom_stand_out_even_if_their_lengths_differ():
    random = np.random.default_rng(0)
    groups = pd.Series(["long"] * 10 + ["short"] * 40 + ["shorter"] * 30)
    words = groups.map({"long": 2000, "short": 400, "shorter": 200})
    alarms = []
    for _ in range(100):
        counts = pd.DataFrame(
            random.poisson(words.to_numpy()[:, None] * random.gamma(4, 0.0025, (80, 4)))
        )
        _, p = compare_groups(counts, words, groups, groups.map(lambda _: "all"))
        alarms.append((p < 0.05).any(axis=None))
    assert np.mean(alarms) <= 0.08


def test_pairing_reveals_what_the_differences_between_writers_hide():
    random = np.random.default_rng(0)
    groups, writers = pd.Series(["after", "before"] * 30), pd.Series(np.arange(60) // 2)
    words = pd.Series(2000, groups.index)
    rates = pd.Series(random.gamma(1, 0.03, 30)[writers])
    counts = draw(random, words, rates)
    counts[0] = draw(random, words, rates * groups.map({"after": 1.3, "before": 1}))[0]
    paired = standing_out(*compare_groups(counts, words, groups, writers))
    assert paired.to_dict("list") == {"after": ["▲", "", "", ""], "before": ["▼", "", "", ""]}
    assert standing_out(*compare_groups(counts, words, groups, writers * 0)).eq("").all(axis=None)
    assert rates_by_group(counts, words, groups).at[0, "after"] == pytest.approx(
        counts[0][::2].sum() / 60
    )


def test_one_relation_in_a_group_of_short_texts_is_no_finding():
    groups = pd.Series(["short"] * 25 + ["long"] * 50)
    words = groups.map({"short": 80, "long": 250})
    counts = pd.DataFrame({"rare": [1] + [0] * 74})
    assert compare_groups(counts, words, groups, words * 0)[1].eq(1).all(axis=None)


def test_a_shuffle_keeps_each_text_among_its_partners():
    pairs = pd.Series(list("abcabcab"))
    ones = pd.Series(1, pairs.index)
    order = Gaps(ones.to_frame(), ones, pd.Series(list("xxxyyyzz")), pairs).shuffle(
        np.random.default_rng(0)
    )
    assert pairs[order].tolist() == pairs.tolist()
    assert sorted(order) == list(range(8)) != list(order)


def test_a_measure_that_never_occurs_is_no_finding_and_pairs_must_cross_groups():
    groups, words = pd.Series(list("aabb")), pd.Series([100] * 4)
    counts = pd.DataFrame({"never": [0] * 4})
    assert compare_groups(counts, words, groups, words)[1].eq(1).all(axis=None)
    with pytest.raises(DiscourseError, match="No pair has texts in two groups"):
        compare_groups(counts, words, groups, groups)
