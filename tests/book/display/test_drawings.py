"""What the book's drawings say, apart from how they look in a browser."""

import json
import re

from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib import pyplot as plt

from discourse_book.display import plots
from discourse_book.display.chinese import draw_with_marker, gloss_marker
from discourse_book.display.decisions import draw_confusions
from discourse_book.display.links import explain_rules, step_through_rules
from discourse_book.display.trees import MarkedTree
from discourse_core.chinese.lexicon import lexicon
from discourse_core.chinese.linking import S1, find_links, resolve
from discourse_core.display.html import Html, unquoted
from discourse_core.display.relations import draw_relation
from discourse_core.document import Relation, Span, UnitPair
from discourse_core.english.pruning import connective_node
from discourse_core.english.toy import from_trees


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


def test_every_word_of_the_lexicon_has_a_gloss():
    assert all(gloss_marker(words) for words in lexicon())


def test_an_example_glosses_each_of_its_markers():
    glosses = re.findall(r"<i>([^<]+)</i>", draw_with_marker(S1, "talk").markup)
    assert glosses == ["although", "is", "and not", "but", "also"]


def test_a_matrix_invites_a_click_only_where_there_is_an_example():
    with_examples = draw_confusions(["a"], ["a"], [Html("text")]).markup
    assert "Click" in with_examples
    assert unquoted(with_examples) == draw_confusions(["a"], ["a"], [None]).markup


def test_the_thick_line_of_an_outline_ends_at_the_connective():
    toy = from_trees("(ROOT (S (S (VB Go)) (CC and) (S (VB look)) (. .)))")
    path = connective_node(toy, (1,)).path_to_root()
    shapes = "".join(MarkedTree(toy.words, [1], path, []).outline().shapes)
    ends = [int(y) for y in re.findall(r'V(\d+)H[^>]*stroke-width="4"', shapes)]
    line = int(re.search(r'y="(\d+)"[^>]*>CC<', shapes)[1])
    assert len(ends) == len(path) - 1 and max(ends) == line - 5
