"""Runs as DataFrames: many side by side, and the paired difference between two."""

import os
import re
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd

from discourse_book.evaluation.stored import is_estimate, leaves, table_rows
from discourse_book.study.folders import DRAWS, RESULTS, as_text, read_estimates
from discourse_book.study.results import read_results
from discourse_core.errors import DiscourseError
from discourse_core.evaluation.intervals import Estimate
from discourse_core.files import files_under


def load_runs(folder: str | os.PathLike[str], table: str | None = None) -> pd.DataFrame:
    """Every run below a folder, one to a row.

    The columns are ``notebook``, ``corpus``, each parameter, each recorded figure, and ``run``,
    the run's folder. A figure such as ``accuracy`` has its 95% interval in ``accuracy_low`` and
    ``accuracy_high``. A list of values, such as ``F5,F7``, is text, so that it can be grouped by.

    With ``table``, the rows are instead those of the table of that name, from every run.
    """
    settings, figures, places, tables = [], [], [], set()
    for path, results in _find(Path(folder).expanduser()):
        for notebook, run in results["experiments"].items():
            tables |= run["tables"].keys()
            given = {key: _plain(value) for key, value in run["parameters"].items()}
            for row in [_figures(run)] if table is None else _rows(run["tables"].get(table)):
                settings.append({"notebook": notebook, "corpus": run["corpus"]["name"], **given})
                figures.append(row)
                place = path.parent if path.name == RESULTS else path
                places.append({"digest": run["corpus"]["digest"][:8], "run": str(place)})
    if not figures and table is not None and tables:
        raise DiscourseError(
            f"{folder}: no table {table!r}. Choose from {', '.join(sorted(tables))}."
        )
    if not figures:
        raise DiscourseError(f"{folder}: no run's results are there. Give the --out of a sweep.")
    left, middle, right = map(pd.DataFrame, (settings, figures, places))
    middle.columns = [f"{c}_" if c in left or c in right else c for c in middle.columns]
    return pd.concat([left, middle, right], axis="columns")


def compare_runs(a: Any, b: Any) -> pd.DataFrame:
    """The paired difference ``b − a`` in each figure that two runs share.

    Each run is its folder, or its row of ``load_runs``. The columns are ``a``, ``b``,
    ``difference``, its 95% interval from ``low`` to ``high``, and ``p``. Both runs are scored on
    the same resamples of the documents, so a document that is hard for both cancels out.
    """
    (first, data, before), (second, other_data, after) = _read_run(a), _read_run(b)
    if data != other_data:
        raise DiscourseError(
            f"{first} and {second} were scored on different corpora or splits, so they "
            "cannot be paired. load_runs shows them side by side."
        )
    rows = {}
    for name in filter(after.__contains__, before):
        gain = after[name] - before[name]
        scores = before[name].value, after[name].value
        rows[name] = *scores, gain.value, gain.low, gain.high, gain.p_value
    if not rows:
        raise DiscourseError("These runs share no figure. Compare two runs of one notebook.")
    columns = ["a", "b", "difference", "low", "high", "p"]
    frame = pd.DataFrame.from_dict(rows, orient="index", columns=columns)
    # What a notebook records comes before the cells of its tables.
    return frame.sort_index(key=lambda names: names.str.count("/"), kind="stable").round(6)


def locate_results(path: Path) -> Path:
    """The results file of one run or one build, given that file or a folder."""
    path = path.expanduser()
    if (path / RESULTS).is_file() or not path.is_dir():
        return path / RESULTS if path.is_dir() else path
    if len(found := _find(path)) != 1:
        raise DiscourseError(f"{path} holds {len(found)} runs. Give one run's folder.")
    return found[0][0]


def _find(folder: Path) -> list[tuple[Path, dict[str, Any]]]:
    """The results below a folder, but not other programs' files of the same name."""
    if not folder.is_dir():
        return [(folder, read_results(folder))]
    found = []
    for path in files_under(folder):
        named = path.name == RESULTS or (path.parent.name, path.suffix) == ("results", ".json")
        aside = any(re.fullmatch(r"kept-\d+", part) for part in path.relative_to(folder).parts)
        if named and not aside and (path.with_name(DRAWS).exists() or _looks_ours(path)):
            found.append((path, read_results(path)))
    return found


def _looks_ours(path: Path) -> bool:
    with path.open("rb") as file:
        return bool(re.match(rb'{\s*"format": \d+,', file.read(100)))


def _plain(value: Any) -> Any:
    return value if isinstance(value, int | float | str) else as_text(value)


def _columns(figures: Mapping[str, Any]) -> dict[str, Any]:
    columns: dict[str, Any] = {}
    for name, figure in figures.items():
        if is_estimate(figure):
            columns |= {name: figure["value"]}
            columns |= {f"{name}_{end}": figure[end] for end in ("low", "high")}
        else:
            columns[name] = as_text(figure) if isinstance(figure, list) else figure
    return columns


def _figures(run: Mapping[str, Any]) -> dict[str, Any]:
    """What a run recorded. If none of that has an interval, the table cells that have one too."""
    figures = dict(leaves(run["values"]))
    if not any(map(is_estimate, figures.values())):
        cells = leaves({name: table_rows(table) for name, table in run["tables"].items()})
        figures |= {name: cell for name, cell in cells if is_estimate(cell)}
    return _columns(figures)


def _rows(table: Mapping[str, Any] | None) -> Iterator[dict[str, Any]]:
    for name, row in table_rows(table).items() if table else ():
        for column, cell in row.items():
            if isinstance(cell, str):  # a printed figure is stored as text, to keep its digits
                with suppress(ValueError):
                    row[column] = float(cell)
        yield {"row": name, **_columns(row)}


def _read_run(run: Any) -> tuple[Path, Any, dict[str, Estimate]]:
    """A run's folder, the data that it was scored on, and its figures with their resamples."""
    if isinstance(run, pd.DataFrame):
        if (count := run["run"].nunique()) != 1:
            raise DiscourseError(f"Give one run on each side, not {count}.")
        run = run.iloc[0]
    path = locate_results(Path(run["run"] if isinstance(run, pd.Series) else run))
    results, draws = read_results(path), path.with_name(DRAWS)
    if not draws.exists():
        raise DiscourseError(
            f"{path} has no {DRAWS} beside it, which a paired difference needs. Run the notebook with "
            "discourse sweep or papermill, and give that run's folder."
        )
    (own,) = results["experiments"].values()
    data = own["corpus"]["digest"], own["parameters"].get("splits"), own["parameters"].get("path")
    try:
        return path.parent, data, read_estimates(draws)
    except (KeyError, ValueError, EOFError, zipfile.BadZipFile):
        raise DiscourseError(f"{draws} is damaged. Run the notebook again.") from None
