"""Strings as numbers, ranges as arrays, and tables whose columns have names."""

import zlib
from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Columns = dict[str, Array]


class ParallelArrays:
    """A base for dataclasses whose fields are columns of one length, or tables themselves."""

    def __len__(self) -> int:
        return len(next(iter(vars(self).values())))

    def __getitem__(self, rows: Array) -> Self:
        return type(self)(*(column[rows] for column in vars(self).values()))

    @classmethod
    def join(cls, tables: Sequence[Self]) -> Self:
        columns = zip(*(vars(table).values() for table in tables), strict=True)
        return cls(
            *(c[0].join(c) if isinstance(c[0], ParallelArrays) else np.hstack(c) for c in columns)
        )


def take(columns: Columns, rows: Array) -> Columns:
    return {name: column[rows] for name, column in columns.items()}


def code(text: str) -> int:
    """A number for a string, the same in every process. 0 is kept for "nothing there"."""
    return zlib.crc32(text.encode(errors="replace")) + 1


def codes(strings: Iterable[str]) -> Array:
    index: dict[str, int] = {}
    at = [index.setdefault(string, len(index)) for string in strings]
    return np.array([code(string) for string in index], dtype=np.int64)[at]


def spread(starts: Array, stops: Array) -> tuple[Array, Array]:
    """The members of many ranges, and which range each is from.

    >>> spread(np.array([3, 8]), np.array([5, 9]))
    (array([0, 0, 1]), array([3, 4, 8]))
    """
    sizes = np.maximum(stops - starts, 0)
    owner = np.repeat(np.arange(len(sizes)), sizes)
    return owner, np.arange(len(owner)) + (starts - (np.cumsum(sizes) - sizes))[owner]


def running_total(values: Array) -> Array:
    """The sum before each place, so that ``total[stop] - total[start]`` is that of a range."""
    return np.concatenate([[0], np.cumsum(values)])


def rough(length: Array) -> Array:
    """Lengths in bands, each about 1.4 times as wide as the last."""
    return (2 * np.log2(length + 1)).astype(int)


def last_before(mask: Array) -> Array:
    """For each place, the nearest earlier one where the mask holds; else 0.

    >>> last_before(np.array([False, True, False, True, False]))
    array([0, 0, 1, 1, 3])
    """
    return np.maximum.accumulate(np.concatenate([[0], np.arange(len(mask)) * mask]))[:-1]


def first_from(mask: Array) -> Array:
    """For each place, the first from it on where the mask holds; else the mask's length."""
    return np.minimum.accumulate(np.where(mask, np.arange(len(mask)), len(mask))[::-1])[::-1]


def best_in_groups(group: Array, scores: Array) -> Array:
    """The index of each group's first best score. A group's members are side by side.

    >>> best_in_groups(np.array([0, 0, 4, 4, 4]), np.array([1, 2, 7, 3, 7]))
    array([1, 2])
    """
    opens = np.diff(group, prepend=-1) != 0
    highest = np.maximum.reduceat(scores, np.flatnonzero(opens))[np.cumsum(opens) - 1]
    best = np.flatnonzero(scores == highest)
    return best[np.diff(group[best], prepend=-1) != 0]
