"""Strings as numbers, and ranges as arrays."""

import zlib
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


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
