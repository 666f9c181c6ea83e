"""``results.json``: merge the notebooks' records, write them, and read them back."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from discourse_core.errors import DiscourseError
from discourse_core.files import read_text, writing

FORMAT = 1
_SHARED = ("format", "notebook", "corpus", "versions")  # what a merged document says only once


def merge(records: Mapping[str, dict[str, Any]], not_run: Mapping[str, str]) -> dict[str, Any]:
    """One document from each notebook's record, with each corpus described once."""
    merged: dict[str, Any] = {"format": FORMAT, "versions": {}, "corpora": {}, "experiments": {}}
    for name, record in sorted(records.items()):
        corpus = record["corpus"]
        merged["versions"] |= record["versions"]
        merged["corpora"].setdefault(corpus["language"], corpus)
        merged["experiments"][name] = {
            "corpus": {key: corpus[key] for key in ("language", "name", "source", "digest")},
            **{k: v for k, v in record.items() if k not in _SHARED},
        }
    return merged | {"not_run": dict(not_run)}


def write_results(path: Path, results: dict[str, Any]) -> None:
    with writing(path) as file:
        file.write(_layout(results) + "\n")


def _layout(value: Any, indent: str = "") -> str:
    """JSON with each small thing on a line of its own, so that a diff of two runs reads well."""
    flat, inner = json.dumps(value, ensure_ascii=False), indent + " "
    if isinstance(value, dict) and len(flat) > 100:
        items = (f"{inner}{_layout(key)}: {_layout(item, inner)}" for key, item in value.items())
        return "{\n" + ",\n".join(items) + f"\n{indent}}}"
    if isinstance(value, list) and len(flat) > 100:
        items = (inner + json.dumps(item, ensure_ascii=False) for item in value)
        return "[\n" + ",\n".join(items) + f"\n{indent}]"
    return flat


def read_results(path: Path) -> dict[str, Any]:
    """A build's results, or one notebook's in the same shape but with no ``not_run``."""
    try:
        results = json.loads(read_text(path))
        if (found := int(results["format"])) <= FORMAT:
            if "experiments" not in results:
                results = merge({results.get("notebook", path.stem): results}, {})
                del results["not_run"]
            for experiment in results["experiments"].values():
                # Before notebooks named their timings, the only ones were the charts' costs.
                experiment.setdefault("timings", ["cost"] if "cost" in experiment["charts"] else [])
            return results
    except DiscourseError:
        raise
    except (AttributeError, KeyError, TypeError, ValueError):
        raise DiscourseError(f"{path}: not the results of a build or of a notebook.") from None
    raise DiscourseError(f"{path}: format {found} is newer than this release. Upgrade.")
