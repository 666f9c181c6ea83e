"""Score LightGBM's trees with NumPy, since importing LightGBM takes longer than most parsing does.

No tree is walked. Each test that a row fails rules out the leaves to that test's left, and the row
ends at the leftmost leaf that remains. So a table for each column can say which leaves each value
leaves open, one bit a leaf, and a row's tables are joined by "and".
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from discourse_core.learning.arrays import Array

CATEGORIES = 64  # the values of a categorical column lie under this
ROWS = 16  # scored at a time, so that their bits stay in the processor's cache


class Test(NamedTuple):
    tree: int
    left_leaves: int  # as bits
    passes: float | int  # the highest number that goes left, or the bits of the categories that do


class Forest:
    """Trees of up to 64 leaves, from LightGBM's text format. No value may be missing."""

    def __init__(self, text: str) -> None:
        self._tests: dict[int, list[Test]] = defaultdict(list)  # by column
        blocks = text.partition("end of trees")[0].split("\nTree=")[1:]
        leaves = [self._read(number, block) for number, block in enumerate(blocks)]
        width = max(map(len, leaves))
        self._leaves = np.array([row + [0.0] * (width - len(row)) for row in leaves])
        self._bits = np.min_scalar_type(2**width - 1)
        self._tables = {column: self._tabulate(tests) for column, tests in self._tests.items()}
        self._open = np.vstack([self._all_open(1), *(t for _, t in self._tables.values())])

    def _read(self, number: int, block: str) -> list[float]:
        """Note a tree's tests, and return the values of its leaves from left to right."""
        lines = (line.partition("=") for line in block.splitlines())
        tree, leaves = {key: values.split() for key, _, values in lines}, []

        def walk(node: int) -> int:
            if node < 0:
                leaves.append(float(tree["leaf_value"][~node]))
                return 1 << (len(leaves) - 1)
            left, passes = walk(int(tree["left_child"][node])), float(tree["threshold"][node])
            if int(tree["decision_type"][node]) & 1:  # a category: it names a set of 32-bit words
                start, stop = map(int, tree["cat_boundaries"][int(passes) : int(passes) + 2])
                passes = sum(
                    int(w) << 32 * n for n, w in enumerate(tree["cat_threshold"][start:stop])
                )
            self._tests[int(tree["split_feature"][node])].append(Test(number, left, passes))
            return left | walk(int(tree["right_child"][node]))

        walk(0 if tree["split_feature"] else -1)
        return leaves

    def _all_open(self, rows: int) -> Array:
        return ~np.zeros((rows, len(self._leaves)), self._bits)

    def _tabulate(self, tests: list[Test]) -> tuple[Array, Array]:
        """Where a column's values are cut, and for each stretch × tree the leaves still open."""
        trees, left_leaves, passes = zip(*tests, strict=True)
        if isinstance(passes[0], int):
            cuts = np.arange(CATEGORIES, dtype=np.uint64)
            fails = (np.array(passes, np.uint64)[:, None] >> cuts) & 1 == 0
        else:
            cuts = np.append(np.unique(passes), np.inf)
            fails = np.array(passes)[:, None] < cuts
        table = self._all_open(len(cuts))
        np.bitwise_and.at(
            table.T, list(trees), ~(fails * np.array(left_leaves, self._bits)[:, None])
        )
        return cuts.astype(float), table

    def scores(self, columns: Sequence[Array], outputs: int = 1) -> Array:
        """Rows × outputs: the sum of the leaves reached. The trees serve the outputs in turn."""
        size, first = len(columns[0]), 1
        stretches = np.zeros((1 + len(self._tables), size), np.intp)
        for row, (column, (cuts, _)) in enumerate(self._tables.items(), 1):
            stretches[row] = first + cuts.searchsorted(columns[column].astype(np.float32))
            first += len(cuts)
        total, trees = np.zeros((size, outputs)), np.arange(len(self._leaves))
        for at in range(0, size, ROWS):
            still_open = np.bitwise_and.reduce(self._open.take(stretches[:, at : at + ROWS], 0))
            leftmost = np.bitwise_count(~still_open & (still_open - 1))
            reached = self._leaves[trees, leftmost].reshape(len(leftmost), -1, outputs)
            total[at : at + ROWS] = reached.sum(axis=1)
        return total
