"""Features by name. A model stores the names that it was trained on, and asks for just those.

So a feature can be added or moved with no harm to saved models. To change what one means, give it
a new name.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import NamedTuple, TypeVar

import numpy as np

from discourse_core.errors import DiscourseError
from discourse_core.learning.arrays import Array, Columns, code
from discourse_core.learning.probe import Dense

T = TypeVar("T")
_ODD = np.uint64(0x9E3779B97F4A7C15)  # multiplying by it, with overflow, scatters the bits


def listed(names: str) -> list[str]:
    """Names, from a text that has commas between them.

    >>> listed("word, word & tag,  ")
    ['word', 'word & tag']
    """
    return [" ".join(name.split()) for name in names.split(",") if name.strip()]


def pick(available: Mapping[str, T], names: Iterable[str]) -> list[T]:
    """What a model asks for, in its own order."""
    try:
        return [available[name] for name in names]
    except KeyError as name:
        raise DiscourseError(
            f"The model needs the feature {name}, which this release lacks. Upgrade, or retrain."
        ) from None


class Bag(NamedTuple):
    rows: Array
    keys: Array
    values: Array


class Features:
    """What is known of some rows.

    A template, such as ``"word & tag"``, names columns of whole numbers that count together, and
    gives each row one feature. A bag gives a row any number of them.
    """

    def __init__(
        self, size: int, columns: Columns | None = None, templates: Sequence[str] = ()
    ) -> None:
        self.size, self.columns = size, columns or {}
        self.templates = templates  # those that a new model will learn
        self.bags: dict[str, Bag] = {}
        self.dense: Dense | None = None  # an encoder's vectors, if there are any

    def add_values(self, name: str, rows: Array, items: Array, values: Array) -> None:
        self.bags[name] = Bag(rows, _hash(name, [items]), values.astype("f4"))

    def add_bag(self, name: str, rows: Array, *columns: Array, length: float) -> None:
        """Each row's bag is scaled to ``length``, however much it holds."""
        values = length / np.sqrt(np.bincount(rows)[rows])
        self.bags[name] = Bag(rows, _hash(name, columns), values.astype("f4"))

    def add_lists(self, name: str, bags: Sequence[Sequence[int]], length: float) -> None:
        rows = np.repeat(np.arange(self.size), [len(bag) for bag in bags])
        self.add_bag(name, rows, np.fromiter(chain.from_iterable(bags), np.int64), length=length)

    def template_keys(self, templates: Sequence[str]) -> Array:
        """Templates × rows. A template is told from the others by its place in the model's list."""
        keys = np.empty((len(templates), self.size), np.uint32)
        for at, template in enumerate(templates):
            keys[at] = _hash(str(at), pick(self.columns, template.split(" & ")))
        return keys

    def bag_entries(self, names: Sequence[str]) -> Bag:
        empty = Bag(np.zeros(0, int), np.zeros(0, np.uint32), np.zeros(0, "f4"))
        return Bag(*map(np.concatenate, zip(empty, *pick(self.bags, names), strict=True)))


def _hash(name: str, columns: Sequence[Array]) -> Array:
    """32 bits for each row, from a name and the row's values."""
    state = np.full(len(columns[0]), code(name) << 20, np.int64)
    bits = state.view(np.uint64)
    for column in columns:
        state += column
        bits *= _ODD
    bits ^= bits >> 29
    bits *= _ODD
    bits >>= 32
    return bits.astype(np.uint32)
