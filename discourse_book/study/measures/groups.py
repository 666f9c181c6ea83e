"""Whether groups of texts differ in their rates by more than chance would make them."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from discourse_core.errors import DiscourseError
from discourse_core.evaluation.intervals import divide

SHUFFLES = 9_999
FEWEST = 5  # relations, found or expected, without which a group's gap means nothing
LEVEL = 0.05  # the chance that any group stands out on any measure, if none really differs


def rates_by_group(counts: pd.DataFrame, words: pd.Series, groups: pd.Series) -> pd.DataFrame:
    """Measures × groups: relations per 1,000 words."""
    return 1000 * counts.groupby(groups).sum().T / words.groupby(groups).sum()


def compare_groups(
    counts: pd.DataFrame, words: pd.Series, groups: pd.Series, pairs: pd.Series, seed: int = 0
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Measures × groups: each group's gap from the rest in standard errors, and its p-value.

    A text is compared only with those that share its value in ``pairs``. The p-values allow for
    the number of groups, and of measures.
    """
    if groups.groupby(pairs).nunique().max() < 2:
        raise DiscourseError(
            "No pair has texts in two groups, so there is nothing to compare. Pair by what the "
            "groups share, such as the article or the writer, or leave pair out."
        )
    gaps = Gaps(counts, words, groups, pairs)
    observed = gaps.measure(np.arange(len(counts)))
    random = np.random.default_rng(seed)
    as_large = np.zeros(observed.shape)
    for _ in range(SHUFFLES):
        # The largest gap of any group: a real one must beat the luckiest that shuffling makes.
        largest = abs(gaps.measure(gaps.shuffle(random))).max(axis=0)
        as_large += largest >= abs(observed) - 1e-9
    p = (as_large + 1) / (SHUFFLES + 1) * len(counts.columns)  # Bonferroni's correction
    labels = {"index": counts.columns, "columns": gaps.names}
    return pd.DataFrame(observed.T, **labels), pd.DataFrame(p.T, **labels).clip(upper=1)


class Gaps:
    """How far each group's counts are from what the lengths of its texts predict."""

    def __init__(
        self, counts: pd.DataFrame, words: pd.Series, groups: pd.Series, pairs: pd.Series
    ) -> None:
        share = words / words.groupby(pairs).transform("sum")
        expected = counts.groupby(pairs).transform("sum").mul(share, axis=0).to_numpy()
        excess = counts.to_numpy() - expected
        # A count varies by chance, and also because writers differ, which shows in long texts.
        beyond_chance = (excess**2 - expected).sum(axis=0).clip(min=0)
        variance = expected + expected**2 * divide(beyond_chance, (expected**2).sum(axis=0))
        self.parts = np.stack([excess, expected, variance], axis=1)  # texts × 3 × measures
        group, self.names = pd.factorize(groups, sort=True)
        self.by_group = np.argsort(group, kind="stable")
        self.starts = np.searchsorted(group[self.by_group], range(len(self.names)))
        self.pair = pd.factorize(pairs)[0]
        self.by_pair = np.argsort(self.pair, kind="stable")

    def shuffle(self, random: np.random.Generator) -> NDArray[Any]:
        """For each text's place, a text of the same pair to put there."""
        order = np.empty_like(self.by_pair)
        order[self.by_pair] = np.argsort(self.pair + random.random(len(order)))
        return order

    def measure(self, order: NDArray[Any]) -> NDArray[Any]:
        """Groups × measures, when the texts take the places in this order."""
        sums = np.add.reduceat(self.parts[order[self.by_group]], self.starts)
        excess, expected, own = sums.swapaxes(0, 1)
        share, others = divide(expected, expected.sum(axis=0)), own.sum(axis=0) - own
        # What is expected comes from every text, so the other groups' luck moves the excess too.
        gaps = divide(excess, np.sqrt((1 - share) ** 2 * own + share**2 * others))
        found = (expected + excess).round()
        return np.where(np.maximum(found, expected) >= FEWEST, gaps, 0)


def standing_out(gaps: pd.DataFrame, p: pd.DataFrame) -> pd.DataFrame:
    """▲ where a group is clearly above the rest, ▼ where it is below, and otherwise nothing."""
    return gaps.map(lambda gap: "▲" if gap > 0 else "▼").where(p < LEVEL, "")
