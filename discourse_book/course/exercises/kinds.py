"""The two kinds of exercise, and what their cases are drawn from."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any

from discourse_book.course.answers import Reader

GENERATED = 60  # cases for each function


@dataclass(frozen=True)
class Value:
    """A question with one answer. ``mistakes`` gives a hint for each wrong answer that we expect."""

    expected: Any
    read: Reader
    hint: str  # for any other answer, so it must not guess at the mistake
    mistakes: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Function:
    """A function to write. It must agree with ``solve`` on the examples, and on drawn cases.

    ``mistakes`` gives a hint for each wrong function that we expect.
    """

    solve: Callable[..., Any]
    read: Reader
    examples: Sequence[tuple[Any, ...]]  # small ones first, since the first failure is shown
    draw: Callable[[Random], tuple[Any, ...]] | None = None
    mistakes: Mapping[str, Any] = field(default_factory=dict)

    def cases(self) -> list[tuple[Any, ...]]:
        chance = Random(0)
        drawn = [self.draw(chance) for _ in range(GENERATED)] if self.draw else []
        return [*self.examples, *sorted(drawn, key=lambda case: len(repr(case)))]


def labels(chance: Random, size: int) -> list[str]:
    """Labels in uneven shares, and often with some missing."""
    names = chance.sample(["tem", "con", "com", "exp"], chance.randint(2, 4))
    return chance.choices(names, range(1, len(names) + 1), k=size)


def two_labellings(chance: Random) -> tuple[list[str], list[str]]:
    first = labels(chance, chance.randint(3, 12))
    other = labels(chance, len(first))
    return first, [chance.choice(both) for both in zip(first, other, strict=True)]


def class_totals(
    probabilities: dict[str, float], class_of: Callable[[str], str]
) -> list[tuple[str, int]]:
    """Each class with its percentage, the likeliest first."""
    totals: Counter[str] = Counter()
    for label, probability in probabilities.items():
        totals[class_of(label)] += round(100 * probability)
    return totals.most_common()


def shares(chance: Random, fewest: int = 1) -> list[float]:
    return [chance.randint(5, 99) / 100 for _ in range(chance.randint(fewest, 6))]
