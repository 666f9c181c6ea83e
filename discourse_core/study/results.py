"""``results.json``: merge the notebooks' records, read it back, and compare two runs."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from discourse_core.errors import DiscourseError
from discourse_core.files import read_text, writing

FORMAT = 1
TOLERANCE = 0.02  # on a score; other processors and library builds round differently


def merge(records: Mapping[str, dict[str, Any]], not_run: Mapping[str, str]) -> dict[str, Any]:
    """One document from each notebook's record, with each corpus described once."""
    merged: dict[str, Any] = {"format": FORMAT, "versions": {}, "corpora": {}, "experiments": {}}
    for name, record in sorted(records.items()):
        corpus = record["corpus"]
        merged["versions"] |= record["versions"]
        merged["corpora"].setdefault(corpus["language"], corpus)
        merged["experiments"][name] = {
            "corpus": {key: corpus[key] for key in ("language", "name", "source", "digest")},
            **{k: v for k, v in record.items() if k not in ("format", "corpus", "versions")},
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
    try:
        results = json.loads(read_text(path))
        found = int(results["format"])
    except (json.JSONDecodeError, KeyError, TypeError):
        raise DiscourseError(f"{path}: not a results.json written by discourse book.") from None
    if found > FORMAT:
        raise DiscourseError(f"{path}: format {found} is newer than this release. Upgrade.")
    return results


def differences(
    recorded: dict[str, Any], new: dict[str, Any], tolerance: float = TOLERANCE
) -> Iterator[str]:
    """Where a new run's corpora, scores with intervals, or verdicts depart from a recorded one's."""
    for name, old in recorded["experiments"].items():
        if name in new["not_run"]:
            continue
        if name not in new["experiments"]:
            yield f"{name}: missing from the new run"
            continue
        after = dict(_figures(new["experiments"][name], name))
        for place, was in _figures(old, name):
            now = after.get(place)
            if isinstance(was, dict) and isinstance(now, dict):
                # A figure with a wide interval rests on few instances, and tips on any one.
                allowed = max(tolerance, (was["high"] - was["low"]) / 4)
                if abs(was["value"] - now["value"]) > allowed:
                    yield f"{place}: {was['value']:.3f} recorded, {now['value']:.3f} now"
            elif was != now and "inconclusive" not in (was, now):
                yield f"{place}: {was} recorded, {now} now"
    for name in new["experiments"].keys() - recorded["experiments"].keys():
        yield f"{name}: missing from the recorded run"


def _figures(value: Any, place: str) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict) and value.keys() == {"value", "low", "high"}:
        yield place, value
    elif isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            if key in ("digest", "verdict"):
                yield f"{place}/{key}", item
            else:
                yield from _figures(item, f"{place}/{key}")
