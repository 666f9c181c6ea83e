"""Tables that set figures side by side."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from discourse_core.evaluation.intervals import Estimate


def by_row(rows: Mapping[Any, Mapping[Any, Any]]) -> pd.DataFrame:
    """A table from a dictionary of rows, with integers left as integers."""
    return pd.DataFrame([dict(row) for row in rows.values()], index=list(rows), dtype=object)


def ladder(steps: Mapping[str, Estimate], measure: str) -> dict[str, dict[str, Any]]:
    """Each step's score, and its paired gain over the step before."""
    before = [None, *steps.values()]
    return {
        name: {measure: score, "gain over the step before": score - earlier if earlier else None}
        for (name, score), earlier in zip(steps.items(), before, strict=False)
    }


def describe_gain(gain: Estimate) -> str:
    """A difference in words that its interval supports."""
    if gain.low > 0:
        return f"gains {gain}"
    return (
        f"changes the score by {gain}, a loss"
        if gain.high < 0
        else f"makes no clear difference, {gain:+.3f}"
    )
