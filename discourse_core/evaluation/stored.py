"""Figures and tables as plain data, the form in which results are stored and drawn."""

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
