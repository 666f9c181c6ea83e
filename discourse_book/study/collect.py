"""Runs as a DataFrame, side by side."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import nbformat
import pandas as pd

from discourse_book.evaluation.stored import is_estimate, leaves, table_rows
from discourse_book.study import sources
from discourse_book.study.fingerprint import short_digest
from discourse_book.study.folders import (
    DRAWS,
    FAILED,
    FINISHED,
    RESULTS,
    UNFINISHED,
    as_text,
    recorded,
    was_cut_short,
)
from discourse_book.study.results import read_results
from discourse_core.errors import DiscourseError
from discourse_core.files import files_under
from discourse_core.owned import OwnedFolder

FAILED_NOTEBOOK = "failed.ipynb"  # all that a sweep keeps of a run that failed


def load_runs(folder: str | os.PathLike[str], table: str | None = None) -> pd.DataFrame:
    """Every run below a folder, one to a row.

    The columns are ``notebook``, ``corpus``, each parameter, each recorded figure, and ``run``,
    the run's folder. A figure such as ``accuracy`` has its 95% interval in ``accuracy_low`` and
    ``accuracy_high``. A list of values, such as ``F5,F7``, is text, so that it can be grouped by.
    ``status`` is ``finished``, ``failed`` or ``unfinished``. ``code`` is a digest of the code that
    ran, and ``changes`` says where its system departs from the paper's.

    With ``table``, the rows are instead those of the table of that name, from every run.
    """
    settings, figures, places, tables = [], [], [], set()
    root = Path(folder).expanduser()
    for path, results in _find(root):
        for notebook, run in results["experiments"].items():
            tables |= run["tables"].keys()
            given = {key: _plain(value) for key, value in run["parameters"].items()}
            for row in [_figures(run)] if table is None else _rows(run["tables"].get(table)):
                settings.append({"notebook": notebook, "corpus": run["corpus"]["name"], **given})
                figures.append(row)
                place = path.parent if path.name == RESULTS else path
                digest = run["corpus"]["digest"][:8]
                places.append({**_origin(run, path.parent), "digest": digest, "run": str(place)})
    if table is None and root.is_dir():
        for path, given in _failed_runs(root):
            settings.append(given)
            figures.append({})
            places.append({"status": FAILED, "run": str(path)})
    if not figures and table is not None and tables:
        raise DiscourseError(
            f"{folder}: no table {table!r}. Choose from {', '.join(sorted(tables))}."
        )
    if not figures:
        raise DiscourseError(f"{folder}: no run's results are there. Give the --out of a sweep.")
    left, middle, right = map(pd.DataFrame, (settings, figures, places))
    middle.columns = [f"{c}_" if c in left or c in right else c for c in middle.columns]
    return pd.concat([left, middle, right], axis="columns")


def locate_results(path: Path) -> Path:
    """The results file of one run or one build, given that file or a folder."""
    path = path.expanduser()
    if (path / RESULTS).is_file() or not path.is_dir():
        return path / RESULTS if path.is_dir() else path
    if (path / FAILED_NOTEBOOK).exists():
        raise DiscourseError(f"{path}: this run failed. Its {FAILED_NOTEBOOK} shows why.")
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


def _failed_runs(folder: Path) -> Iterator[tuple[Path, dict[str, Any]]]:
    """The runs of a sweep that left no results, with their parameters."""
    for path in files_under(folder):
        ours = path.name == FAILED_NOTEBOOK and path.name in OwnedFolder(path.parent).listed
        if ours and not path.with_name(RESULTS).exists():
            notebook = nbformat.read(path, 4)
            given = sources.defaults(notebook) | sources.defaults(notebook, "injected-parameters")
            corpus = given.get("corpus") and Path(given["corpus"]).name
            named = {"notebook": sources.experiment_of(notebook), "corpus": corpus}
            yield path.parent, named | {k: _plain(v) for k, v in recorded(given).items()}


def status_of(run: Mapping[str, Any], folder: Path) -> str:
    if (folder / FAILED_NOTEBOOK).exists():
        return FAILED
    if was_cut_short(folder) or not (run["values"] or run["tables"] or "status" in run):
        return UNFINISHED
    return run.get("status", FINISHED)


def _origin(run: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """A run of release 0.3 or before does not say what its code was."""
    code = run.get("code")
    return {
        "status": status_of(run, folder),
        "code": code and short_digest(code),
        "edited": code and code["edited"],
        "changes": "; ".join(run.get("parts", {}).get("departures", [])),
    }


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
