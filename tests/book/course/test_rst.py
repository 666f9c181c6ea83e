import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from discourse_book.course.rst import Join, brackets, build, chance_score, nuclei, parseval
from discourse_book.course.rst_drawing import draw_rst, draw_steps
from discourse_core import DiscourseError

GOLD = Join(Join(1, 2, "SN", "cause"), Join(3, 4, "NS", "cause"), "NN", "contrast")


@st.composite
def trees(draw, first=1, last=7):
    if first == last:
        return first
    cut = draw(st.integers(first, last - 1))
    label = draw(st.sampled_from(["NS", "SN", "NN"])), draw(st.sampled_from(["cause", "list"]))
    return Join(draw(trees(first, cut)), draw(trees(cut + 1, last)), *label)


def actions(tree):
    if isinstance(tree, int):
        return ["shift"]
    return [*actions(tree.left), *actions(tree.right), f"reduce {tree.nuclearity} {tree.relation}"]


@given(trees(), trees())
def test_any_tree_can_be_built_and_each_level_is_stricter(one, other):
    assert build(actions(one), 7) == one and len(brackets(one)) == 6
    scores = parseval(one, other)
    assert scores == parseval(other, one)
    assert 1 >= scores["span"] >= scores["nuclearity"] >= scores["full"] >= 0
    assert (scores["full"] == 1) == (one == other)


def test_parseval_by_hand():
    predicted = Join(Join(1, 2, "SN", "list"), Join(3, 4, "SN", "cause"), "NN", "contrast")
    assert list(parseval(GOLD, predicted).values()) == pytest.approx([1, 2 / 3, 1 / 3])
    assert nuclei(GOLD) == [2, 3]
    three = Join(GOLD.left, 3, "NN", "list")  # the root always matches, and the other half the time
    assert chance_score(three, random.Random(0)) == pytest.approx(0.75, abs=0.02)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (["shift", "reduce NS cause"], "Action 2 cannot reduce"),
        (["shift"] * 3, "queue is empty"),
        (["shift", "shift", "reduce"], "is no action"),
        (["shift", "shift"], "not finished"),
    ],
)
def test_impossible_actions_are_explained(given, message):
    with pytest.raises(DiscourseError, match=message):
        build(given, 2)
    assert ("Stuck" in draw_steps(given, ["a", "b"]).markup) == (message != "not finished")


def test_a_drawing_keeps_text_as_text():
    assert "&lt;b&gt;" in draw_rst(GOLD.left, ["<b>", "x"]).markup
