import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, RepeatedStratifiedKFold
from sklearn.pipeline import Pipeline

from discourse_core.chinese.features import FEATURES, Collocations, MarkerPrecedence, make_features
from discourse_core.chinese.labeller import PaperLabeller, logistic_regression
from discourse_core.chinese.lexicon import Marker, read_lexicon
from discourse_core.chinese.linking import (
    RULES,
    S1,
    find_links,
    major_marker,
    marker_sum,
    markers,
    resolve,
)
from discourse_core.document import UnitPair
from discourse_core.errors import DiscourseError
from discourse_core.evaluation.crossval import make_task
from discourse_core.learning.c_path import path_scores
from discourse_core.text import simplify


def names(links):
    return [link.marker.name for link in links]


def values(feature, first, second):
    transformer = make_features([feature])
    row = transformer.fit_transform([UnitPair(first, second)]).toarray()[0]
    return {
        n.split("__")[1]: v
        for n, v in zip(transformer.get_feature_names_out(), row, strict=True)
        if v
    }


@pytest.mark.parametrize("pair", [S1, UnitPair(simplify(S1.first), simplify(S1.second))])
def test_the_papers_example(pair):
    assert {"虽然…而", "虽然…但", "是…而非", "而", "但", "也"} <= set(names(find_links(pair)))
    assert names(markers(pair)) == ["虽然…但", "是…而非", "也"]
    ds1, ds2 = [0, 0, 0, 0, 0, 0, 0, 0, 0, 1], [0, 0, 0, 1, 0, 1, 0, 0, 0, 0]
    assert marker_sum(markers(pair)) == [*ds1, *ds2, 0, 0, 1, 0]


@pytest.mark.parametrize(
    ("dropped", "appears"),
    [("pair-once", "虽然…而"), ("cross-unit-first", "但"), ("word-pair-first", "虽然")],
)
def test_each_rule_does_something(dropped, appears):
    links = find_links(UnitPair("虽然 小 而 旧 ，", "但 很 干净 。"))
    assert names(resolve(links)) == ["虽然…但", "而"]
    assert appears in names(resolve(links, [rule for rule in RULES if rule != dropped]))


def test_ties_go_to_the_longer_then_the_closer():
    assert names(markers(UnitPair("虽然 累 ，", "但 是 去 了")))[0] == "虽然…但是"
    pair = markers(UnitPair("因为 冷 ， 因为 累 ，", "所以 睡 了"))[1]
    assert pair.marker.name == "因为…所以" and pair.words[0].span.start == 7


def test_precedence_prefers_the_second_units_single_marker():
    assert (
        major_marker(markers(UnitPair("然后 他 来 了 ，", "可是 我 也 走 了"))).marker.name
        == "可是"
    )


units = st.lists(
    st.sampled_from("虽然 但 是 而 非 因为 所以 也 当 的 时候 又 雨 ，".split()), max_size=7
).map(" ".join)


@given(units, units, st.randoms())
def test_the_rules_keep_a_maximal_set_of_disjoint_links_in_any_order(first, second, random):
    links = find_links(UnitPair(f"天 冷 {first} ", second))
    kept = resolve(links)
    used = [at for link in kept for at in link.characters()]
    assert len(used) == len(set(used)) and set(kept) <= set(links)
    assert all(link.characters() & set(used) for link in links if link.is_pair)
    assert any(link.crosses for link in kept) == any(link.crosses for link in links)
    assert resolve(random.sample(links, len(links))) == kept


def test_the_simple_features():
    assert values("F1", "我 很 高兴 ，", "他 来 了 吗 ？") == {
        "words in unit 1": 3,
        "words in unit 2": 4,
    }
    assert values("F2", "好 ！ ”", "他 来 了 吗 ?") == {"！ after unit 1": 1, "？ after unit 2": 1}
    assert values("F3", "桌子 高兴 ，", "开心 下雨") == {"shared words": 1}
    assert values("F3", "桌子 高兴 ，", "下雨") == {}
    assert values("F4", "我们吃苹果", "")["tag r in unit 1"] == 1
    assert set(values("F5", "我 走 ，", "他 来")) == {
        *(
            "我 in unit 1",
            "走 in unit 1",
            "他 in unit 2",
            "来 in unit 2",
            "走 ends unit 1",
            "他 starts unit 2",
        )
    }


def test_pmi_prefers_a_pair_seen_once_unless_there_is_a_floor():
    pairs = [UnitPair("雨", "伞")] * 3 + [UnitPair("猫", "鱼")]
    assert [Collocations(1, floor).fit(pairs).get_feature_names_out()[0] for floor in (1, 2)] == [
        "猫 → 鱼",
        "雨 → 伞",
    ]


def test_marker_shares_come_from_training_alone():
    pair, unseen = UnitPair("他 走 ，", "而 我 留"), UnitPair("他 走 ，", "所以 我 留")
    feature = MarkerPrecedence().fit(
        [pair] * 4, ["comparison.x", "expansion", "expansion", "expansion"]
    )
    assert feature.transform([pair, unseen]).toarray().tolist() == [
        [0, 0, 0.25, 0.75],
        [0, 0, 0, 0],
    ]


@pytest.mark.parametrize("name", FEATURES)
def test_features_are_transformers(chinese, name):
    task = make_task(chinese)
    feature = clone(FEATURES[name]()).fit(task.pairs[:99], task.labels[:99])
    assert feature.transform([*task.pairs[-4:], UnitPair("", "")]).shape == (
        5,
        len(feature.get_feature_names_out()),
    )


@pytest.mark.parametrize("weights", [None, "balanced"])
def test_the_fast_path_solves_liblinears_problem(chinese, weights):
    task = make_task(chinese, "fine")
    rows = make_features().fit_transform(task.pairs, task.labels)
    for c, scores in path_scores(
        rows[::2], task.labels[::2], rows[1::2], [1, 0.01], bool(weights)
    ).items():
        exact = (
            logistic_regression(c, weights)
            .fit(rows[::2], task.labels[::2])
            .decision_function(rows[1::2])
        )
        assert np.abs(scores - exact).mean() < 0.05


def test_the_search_agrees_with_grid_search(chinese):
    task, grid = make_task(chinese), [0.01, 1]
    pipeline = Pipeline([("features", make_features()), ("model", logistic_regression(1))])
    folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=1, random_state=0)
    plain = GridSearchCV(pipeline, {"model__estimator__C": grid}, cv=folds).fit(
        task.pairs, task.labels
    )
    ours = PaperLabeller(c_grid=grid, repeats=1).fit(task.pairs, task.labels)
    assert ours.search_ == pytest.approx(plain.cv_results_["mean_test_score"], abs=0.005)
    assert (ours.predict(task.pairs) == plain.predict(task.pairs)).all()


def test_a_rule_of_ones_own_runs_at_its_place_and_is_never_remembered():
    banned = {"虽然…但"}

    def unbanned(links):
        return [link for link in links if link.marker.name not in banned]

    assert names(markers(S1, rules=[*RULES, unbanned])) == ["是…而非", "也"]
    assert "但" in names(markers(S1, rules=[unbanned, *RULES]))
    feature = make_features(["F7"], rules=[*RULES, unbanned])
    before = feature.fit_transform([S1]).sum()
    banned.clear()
    assert feature.transform([S1]).sum() == before + 1
    assert markers(S1, rules=RULES[::-1]) == markers(S1)


def test_a_lexicon_that_changes_is_read_afresh():
    mine, pair = read_lexicon(), UnitPair("天 冷 ，", "反正 不 去 了")
    feature = make_features(["F7"], mine)
    before = feature.fit_transform([pair]).sum()
    mine |= {("反正",): Marker(("反正",), ("comparison",))}
    assert feature.transform([pair]).sum() == before + 1
    assert "反正" not in names(find_links(pair))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_a_lexicon_file_as_people_type_it(tmp_path, encoding):
    text = "# 我的词表\r\nComparison，forward：雖然、儘管\r\ncontingency, pair: 因為/由於 ... 所以 # 因果\r\n"
    (path := tmp_path / "mine.txt").write_bytes(text.encode(encoding))
    assert [m.name for m in read_lexicon(path).values()] == [
        "虽然",
        "尽管",
        "因为…所以",
        "由于…所以",
    ]


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("虽然", "write 'classes, linking: markers'"),
        ("contrast, forward: 虽然", "'contrast' is no class"),
        (" , forward: 虽然", "write 'classes"),
        ("comparison, ahead: 虽然", "'ahead' is no linking"),
        ("comparison, pair: 虽然", "虽然 cannot be 'pair'"),
        ("comparison, pair: 虽然…", "'虽然…' is not a marker"),
    ],
)
def test_a_bad_lexicon_line_is_named(tmp_path, line, problem):
    (path := tmp_path / "mine.txt").write_text(f"# mine\n{line}\n", "utf-8")
    with pytest.raises(DiscourseError, match=f"mine.txt line 2: {problem}"):
        read_lexicon(path)
