import lightgbm
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from discourse_core.learning.arrays import best_in_groups, first_from, last_before
from discourse_core.learning.features import Features
from discourse_core.learning.forest import Forest
from discourse_core.learning.linear import Linear


def test_held_out_scores_do_not_see_their_own_labels():
    rows, noise = np.arange(400), np.random.default_rng(0).random(200) > 0.5
    features, targets = Features(400, {"twins": rows // 2}, ["twins"]), noise[rows // 2]
    model, held_out = Linear.fit(features, targets, c=10, folds=rows // 2 % 2)
    assert np.mean((model.scores(features).ravel() > 0) == targets) > 0.9
    assert np.mean((held_out.ravel() > 0) == targets) < 0.65


@pytest.mark.parametrize(("leaves", "fewest"), [(2, 5), (15, 5), (31, 5), (64, 5), (15, 5000)])
def test_the_forest_scores_as_lightgbm_does(leaves, fewest):
    random = np.random.default_rng(0)
    columns = [
        random.integers(41, size=3000),
        random.integers(-3, 4, 3000),
        random.normal(size=3000),
    ]
    right = np.sin(columns[0] * columns[1]) + columns[2] + random.normal(size=3000) > 0
    table = np.array(columns, "f4").T
    settings = {"objective": "binary", "num_leaves": leaves, "min_data_in_leaf": fewest}
    data = lightgbm.Dataset(table[:2000], right[:2000], categorical_feature=[0])
    booster = lightgbm.train(settings | {"verbose": -1, "num_threads": 1}, data, 12)
    forest = Forest(booster.model_to_string())
    assert forest.scores(columns).ravel() == pytest.approx(
        booster.predict(table, raw_score=True), abs=1e-12
    )
    assert forest.scores([column[:0] for column in columns]).shape == (0, 1)


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(-2, 2))))
def test_the_best_in_each_group(rows):
    rows.sort(key=lambda row: row[0])
    group, scores = np.array(rows, int).reshape(-1, 2).T
    expected = [
        max(np.flatnonzero(group == g), key=lambda at: scores[at]) for g in sorted({*group})
    ]
    assert best_in_groups(group, scores).tolist() == expected


@given(st.lists(st.booleans()))
def test_the_nearest_place_on_each_side(mask):
    places, size = [at for at, holds in enumerate(mask) if holds], len(mask)
    before = [max((p for p in places if p < at), default=0) for at in range(size)]
    after = [min((p for p in places if p >= at), default=size) for at in range(size)]
    assert last_before(np.array(mask, bool)).tolist() == before
    assert first_from(np.array(mask, bool)).tolist() == after
