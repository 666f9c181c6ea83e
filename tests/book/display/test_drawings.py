"""What the book's drawings say, apart from how they look in a browser."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib import pyplot as plt

from discourse_book.display import plots
from discourse_book.display.links import explain_rules, step_through_rules
from discourse_core.chinese.linking import S1, find_links, resolve
from discourse_core.display.relations import draw_relation
from discourse_core.document import Relation, Span, UnitPair


def test_the_rules_decide_s1_as_the_paper_says():
    _, once, across, paired = explain_rules(S1)
    assert "雖然…而 ‘although … yet’ and 雖然…但 ‘although … but’ is ruled out" in once.reasons[0]
    assert [link.marker.name for link in across.removed] == ["虽然…而"]
    assert [link.marker.name for link in paired.removed] == ["虽然", "而", "而非", "但"]
    assert "虽" not in step_through_rules(S1).markup  # S1 is in traditional script


units = st.lists(
    st.sampled_from("虽然 但 但是 是 而 非 因为 所以 如果 就 也 天 ，".split()),
    min_size=1,
    max_size=6,
).map(" ".join)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(units, units)
def test_every_dropped_link_has_one_reason(first, second):
    pair = UnitPair(f"天 冷 {first} ", second)
    removed = [link for step in explain_rules(pair) for link in step.removed]
    assert sorted(removed + resolve(find_links(pair))) == sorted(find_links(pair))
    assert step_through_rules(pair).markup.count("is removed") == len(removed)


def test_a_recorded_plot_keeps_its_order_though_a_notebook_sorts_keys():
    plots.use_theme()
    point = {"value": 0.5, "low": 0.4, "high": 0.6}
    for axes in (
        plots.dots({"z": {"start": 1, "+ b": 2}, "a": {"+ a": point}}, "x", "y", ("floor", 0.1)),
        plots.curve({"z": {2: point, 10: point}, "a": {2: point, 10: point}}, "x", "y"),
    ):
        chart = plots.chart_of(axes) | {"caption": "c", "alt": "a"}
        stored = json.loads(json.dumps(chart, sort_keys=True))
        assert plots.draw_chart(stored) == plots.figure(axes, "c", "a")


def test_an_argument_around_its_connective_is_named_once():
    relation = Relation("Explicit", ("x",), (Span(0, 1),), (Span(2, 7),), (Span(4, 5),))
    assert draw_relation("a b c d", relation).markup.count("Arg2") == 1


def test_a_system_has_one_colour_in_every_plot():
    point = {"value": 0.5, "low": 0.4, "high": 0.6}
    drawn = [
        plots.dots({"count": {"a": 1}, "encoder": {"a": 1}, "improved": {"a": 1}}, "x", "y"),
        plots.curve({"improved": {1: point}, "our rerun": {1: point}}, "x", "y"),
        plots.tradeoff(
            {n: {"cost": 1, "score": point} for n in ("encoder", "our rerun")}, "x", "y"
        ),
    ]
    seen = {(line.get_label(), line.get_color()) for axes in drawn for line in axes.lines}
    plt.close("all")
    assert len(seen) == len({colour for _, colour in seen}) == len(dict(seen)) == 4
