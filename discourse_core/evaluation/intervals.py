"""95% intervals from resampling documents, since relations in one document are not independent."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

RESAMPLES = 2000


@dataclass(frozen=True, eq=False)
class Estimate:
    """A figure on the data as it is (first), then on each resample.

    Estimates from one ``Bootstrap`` share their resamples, so their difference is paired.
    """

    draws: NDArray[Any]

    @property
    def value(self) -> float:
        return float(self.draws[0])

    @property
    def low(self) -> float:
        return float(np.quantile(self.draws[1:], 0.025))

    @property
    def high(self) -> float:
        return float(np.quantile(self.draws[1:], 0.975))

    @property
    def p_value(self) -> float:
        """For a difference: twice the share of resamples on the far side of zero."""
        rarer = min((self.draws[1:] <= 0).sum(), (self.draws[1:] >= 0).sum())
        return float(min(1, 2 * (rarer + 1) / len(self.draws)))

    def __sub__(self, other: Estimate) -> Estimate:
        return Estimate(self.draws - other.draws)

    def __format__(self, spec: str) -> str:
        spec = spec or ".3f"
        return f"{self.value:{spec}} [{self.low:{spec}}, {self.high:{spec}}]"

    def __repr__(self) -> str:
        return format(self)


def divide(above: NDArray[Any], below: NDArray[Any], empty: float = 0.0) -> NDArray[Any]:
    """Divide, with ``empty`` where there is nothing to divide by."""
    return np.divide(above, below, out=np.full(np.shape(above), empty), where=below != 0)


def mean(estimates: Iterable[Estimate]) -> Estimate:
    return Estimate(np.mean([estimate.draws for estimate in estimates], axis=0))


class Bootstrap:
    """Resamples of some documents. They are the same each time, so any two runs can be paired.

    >>> Bootstrap("aab").share("aab", [True, False, True]).value
    0.6666666666666666
    """

    def __init__(self, documents: Iterable[str], seed: int = 0) -> None:
        self.index = {name: at for at, name in enumerate(sorted(set(documents)))}
        size = len(self.index)
        draws = np.random.default_rng(seed).multinomial(size, [1 / size] * size, RESAMPLES)
        self.weights = np.vstack([np.ones(size), draws])

    def total(self, documents: Iterable[str], values: ArrayLike) -> NDArray[Any]:
        """The sum of the values in each resample. Each value belongs to one document."""
        values = np.asarray(values, dtype=float)
        sums = np.zeros((len(self.index), *values.shape[1:]))
        np.add.at(sums, np.array([self.index[name] for name in documents], dtype=int), values)
        return np.tensordot(self.weights, sums, axes=1)

    def share(self, documents: Sequence[str], hits: ArrayLike) -> Estimate:
        """The share of items that are hits."""
        return Estimate(
            divide(self.total(documents, hits), self.total(documents, np.ones(len(documents))))
        )

    def prf(
        self, documents: Iterable[str], tallies: ArrayLike, empty: float = 0.0
    ) -> dict[str, Estimate]:
        """P, R and F from rows of (correct, predicted, gold). A share of nothing is ``empty``."""
        correct, predicted, gold = self.total(documents, np.reshape(tallies, (-1, 3))).T
        return {
            "P": Estimate(divide(correct, predicted, empty)),
            "R": Estimate(divide(correct, gold, empty)),
            "F": Estimate(divide(2 * correct, predicted + gold, empty)),
        }
