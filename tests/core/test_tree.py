"""Reading bracketed trees."""

import pytest

from discourse_core import DiscourseError
from discourse_core.tree import read_tree


def test_the_treebanks_bare_root_and_line_breaks():
    tree = read_tree("( (S\n  (NP-SBJ=2 (-LRB- -LRB-) (NN a\\(b))\n  ( VP (VB go))) )", range(3))
    assert [(node.label, *node.tokens) for node in tree.level_order()][:4] == [
        ("ROOT", 0, 1, 2), ("S", 0, 1, 2), ("NP", 0, 1), ("VP", 2),
    ]  # fmt: skip


@pytest.mark.parametrize("brackets", ["(S (NN x)", "(S (NN x)))", "x", "(S x) (S)", "(S x) y"])
def test_what_is_not_one_whole_tree_is_refused(brackets):
    with pytest.raises(DiscourseError, match="bad tree"):
        read_tree(brackets, range(1))
