"""Tables that set figures side by side."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from discourse_core.evaluation.intervals import Estimate


def beside_paper(
    ours: pd.DataFrame, paper: Mapping[str, Sequence[Any]], nearest: Mapping[str, str] | None = None
) -> pd.DataFrame:
    """Each of our columns with the paper's next to it. ``nearest`` maps our rows to the paper's."""
    blank = [None] * len(ours.columns)
    theirs = [
        paper.get(row) or paper.get((nearest or {}).get(row, ""), blank) for row in ours.index
    ]
    columns = {}
    for at, column in enumerate(ours.columns):
        columns[column, "ours"] = ours[column].astype(object)
        columns[column, "paper"] = pd.Series(
            [_printed(row[at]) for row in theirs], ours.index, object
        )
    return pd.DataFrame(columns)


def _printed(value: Any) -> Any:
    """A paper's figure keeps the digits that it was printed with."""
    return f"{value:.4f}".removesuffix("0").removesuffix("0") if isinstance(value, float) else value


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
