"""Figures and tables as plain data, the form in which results are stored and drawn."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from discourse_core.evaluation.intervals import Estimate


def to_json(value: Any) -> Any:
    """Plain data from estimates, NumPy values and containers of them."""
    if isinstance(value, Estimate):
        return to_json({"value": value.value, "low": value.low, "high": value.high})
    if isinstance(value, dict):
        return {str(key): to_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple | np.ndarray):
        return [to_json(item) for item in value]
    if isinstance(value, np.generic):
        value = value.item()
    if value is pd.NA or isinstance(value, float):
        return None if pd.isna(value) else round(value, 6)
    return value


def table_data(frame: pd.DataFrame, caption: str) -> dict[str, Any]:
    def labels(index: pd.Index) -> list[list[str]]:
        return [[str(x) for x in (item if isinstance(item, tuple) else [item])] for item in index]

    return {
        "caption": caption,
        "columns": labels(frame.columns),
        "rows": [" · ".join(label) for label in labels(frame.index)],
        "cells": to_json(frame.astype(object).to_numpy()),
    }


def table_rows(table: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """A stored table's cells, by row and then by column. A repeated label gets a number.

    >>> table_rows({"rows": ["x", "x"], "columns": [["F", "printed"]], "cells": [[1], [2]]})
    {'x': {'F · printed': 1}, 'x (2)': {'F · printed': 2}}
    """
    columns = _distinct(" · ".join(filter(None, levels)) for levels in table["columns"])
    rows = zip(_distinct(table["rows"]), table["cells"], strict=True)
    return {name: dict(zip(columns, cells, strict=True)) for name, cells in rows}


def _distinct(labels: Iterable[str]) -> list[str]:
    seen: Counter[str] = Counter()
    names = []
    for label in labels:
        seen[label] += 1
        names.append(label if seen[label] == 1 else f"{label} ({seen[label]})")
    return names


def is_estimate(value: Any) -> bool:
    return isinstance(value, dict) and value.keys() == {"value", "low", "high"}


def leaves(nested: Mapping[Any, Any], above: str = "") -> Iterator[tuple[str, Any]]:
    """Each figure in nested dictionaries, with its keys joined by ``/``.

    >>> dict(leaves({"parser": {"dev": 0.4}, "errors": 3}))
    {'parser/dev': 0.4, 'errors': 3}
    """
    for key, value in nested.items():
        if isinstance(value, dict) and not is_estimate(value):
            yield from leaves(value, f"{above}{key}/")
        else:
            yield f"{above}{key}", value
