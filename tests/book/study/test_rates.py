"""Rates of relations in people's own texts."""

import io

import numpy as np
import pandas as pd
import pytest

from discourse_book.study.measures.rates import (
    agreement,
    concordance,
    count_by,
    count_measures,
    group_texts,
    in_one_language,
    pair_texts,
    rate,
    rates_as_csv,
    relation_table,
)
from discourse_core import DiscourseError, parse, parse_many


def test_a_text_with_no_relation_lowers_the_rate():
    words = pd.Series({"a": 100, "b": 300, "silent": 600})
    relations = pd.DataFrame({"document": ["a", "b", "b"], "class": ["x", "y", "y"]})
    counts = count_by(relations, "class", words.index)
    assert counts.to_dict("list") == {"y": [0, 2, 0], "x": [1, 0, 0]}
    assert rate(counts["y"], words).value == pytest.approx(2)
    assert count_by(relations[:0], "class", words.index).shape == (3, 0)


def test_one_text_has_no_interval_and_no_sighting_is_no_certainty():
    assert rate(pd.Series([3]), pd.Series([500])) == 6
    assert rate(pd.Series([0, 0, 0]), pd.Series([100, 100, 100])).high > 3


@pytest.mark.parametrize("texts", [4, 30])
def test_intervals_cover_the_true_rate_and_the_true_difference(texts):
    random = np.random.default_rng(0)

    def group():  # 10 per 1,000 words, and writers differ
        words = random.integers(300, 1500, texts)
        counts = random.poisson(words * random.gamma(8, 0.01 / 8, texts))
        return rate(pd.Series(counts), pd.Series(words))

    pairs = [(group(), group()) for _ in range(200)]
    assert 0.9 <= np.mean([a.low <= 10 <= a.high for a, _ in pairs]) <= 0.995
    assert np.mean([(a - b).low <= 0 <= (a - b).high for a, b in pairs]) >= 0.9


def test_level_and_ranking_are_judged_apart():
    gold, words = pd.Series([2, 4, 6, 8]), pd.Series([1000] * 4)
    cases = gold, gold // 2, pd.Series([8, 6, 4, 2]), gold * 0
    trust = [agreement(found, gold, words)["trust"] for found in cases]
    assert trust == ["level and ranking", "ranking", "level", "neither"]
    assert agreement(gold // 2, gold, words)["parser ÷ gold"].value == 0.5


def test_groups():
    texts = pd.DataFrame({"document": ["x/a.txt", "y/b.txt"], "input_Class": ["7B ", None]})
    assert group_texts(texts, "class").tolist() == ["7B", "(blank)"]
    assert group_texts(texts, "folder").tolist() == ["x", "y"]
    assert group_texts(texts, None).nunique() == 1
    with pytest.raises(DiscourseError, match="Choose from folder, file, class"):
        group_texts(texts, "year")


def test_pairs():
    texts = pd.DataFrame({"document": ["x/a.txt", "y/a.txt", "y/b.txt"], "pupil": ["Li", None, ""]})
    assert pair_texts(texts, "file").tolist() == ["a", "a", "b"]
    assert pair_texts(texts, "Pupil").nunique() == 3  # two blanks are no pair


def test_each_text_s_rates_are_written_for_the_commonest_language():
    texts = pd.DataFrame(
        {
            "text": [
                "We left because it rained.",
                "It is a big old red house.",
                "因为下雨，所以我们没出门。",
            ],
            "words": ["=1+1", "few", "none"],
        },
        pd.Index(["a", "b", "c"], name="document"),
    )
    language, parsed = in_one_language(parse_many(texts.text, system="improved"))
    assert (language, list(parsed)) == ("en", ["a", "b"])
    words = pd.Series({name: found.word_count for name, found in parsed.items()})
    counts = count_measures(relation_table(parsed.values()), words.index, ["because", "so"])
    table = pd.read_csv(io.StringIO(rates_as_csv(texts[:2], counts, words)), index_col="document")
    assert table["input_words"].tolist() == ["'=1+1", "few"]
    assert table.loc["a", "temporal":].loc[lambda rates: rates > 0].to_dict() == dict.fromkeys(
        ["contingency", "explicit contingency", "because"], 200
    )
    assert not table.loc["b", "temporal":].any()


def test_concordance():
    text = "We stayed at home because it was raining."
    relations = parse(text, system="improved").to_frame()
    lines = concordance(relations, pd.Series({"": text}), width=8)
    assert lines.values.tolist() == [["at home", "because", "it was", "Cause.Reason"]]
    cut = concordance(relations, pd.Series({"": text}), width=11)
    assert cut.equals(lines)  # and not "ed at home", "it was rai"
