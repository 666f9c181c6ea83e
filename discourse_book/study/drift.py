"""The drift check: does a new run still give every number that a recorded one reported?

Another processor rounds differently, which tips a few predictions. ``allowance`` is the one rule
for how far that may move a number. Words, printed figures and corpora may not change at all.
"""

import math
import re
from collections.abc import Iterator, Mapping
from typing import Any

from discourse_book.evaluation.stored import is_estimate, table_rows

TOLERANCE = 0.02  # on a score
ROUNDING = 1e-9  # of floating point
WORDING = {"caption", "alt", "xlabel", "ylabel", "kind", "name", "format", "source"}
NUMBER = re.compile(r"[-+]?\d[\d,]*(?:\.\d+)?")

Place = tuple[str, ...]


def differences(
    recorded: Mapping[str, Any], new: Mapping[str, Any], tolerance: float = TOLERANCE
) -> Iterator[str]:
    """Where a new run's corpora, figures or verdicts depart from a recorded one's.

    A single notebook's results are held against that notebook's alone.
    """
    before, after = recorded["experiments"], new["experiments"]
    single = "not_run" not in recorded or "not_run" not in new
    if not before.keys() & after.keys():
        yield "The two runs have no notebook in common."
    for language in recorded["corpora"].keys() & new["corpora"].keys():
        corpora = (side["corpora"][language] for side in (recorded, new))
        if not single:  # a notebook's own parameters may narrow its corpus
            yield from _Comparison(0, set()).walk(("corpora", language), *corpora)
    for name in before | after:
        if name in before and name in after:
            timings = {*before[name]["timings"], *after[name]["timings"]}
            figures = (_reported(side[name], bool(timings)) for side in (before, after))
            yield from _Comparison(tolerance, timings).experiment(name, *figures)
        elif not single and name not in new["not_run"]:
            yield f"{name}: missing from the {'new' if name in before else 'recorded'} run"


def allowance(recorded: Any, tolerance: float) -> float:
    """The tolerance, or the figure's own standard error if it has one and that is more.

    >>> allowance(0.5, 0.02), allowance(9, 0.02), allowance(9, 0)
    (0.02, 3.0, 0)
    """
    if is_estimate(recorded):
        size, error = abs(recorded["value"]), (recorded["high"] - recorded["low"]) / 4
    else:  # a count's is about its root
        size, error = abs(recorded), math.sqrt(abs(recorded)) if isinstance(recorded, int) else 0
    share = min(1, tolerance / TOLERANCE)  # so that a tolerance of 0 allows nothing
    return max(tolerance * max(1, size), share * error)


def _reported(experiment: Mapping[str, Any], timed: bool) -> dict[str, Any]:
    """A notebook's figures as nested dictionaries, with what its page alone shows."""
    figures = {k: experiment[k] for k in ("corpus", "values", "headlines", "charts", "claims")}
    figures["tables"] = {name: table_rows(table) for name, table in experiment["tables"].items()}
    figures["page"] = {}
    for cell, outputs in experiment.get("page", {}).items():
        for output in outputs:
            if "figure" in output:
                figures["page"].setdefault(f"{cell} figure", []).append(_by_name(output["figure"]))
            elif "say" in output and not timed:  # a timing cannot be told apart in a sentence
                wording = NUMBER.sub("#", output["say"])
                figures["page"][f"{cell} {wording!r}"] = _numbers_in(output["say"])
    return figures


def _by_name(figure: Mapping[str, Any]) -> dict[str, Any]:
    """A plot's points under their names, whether they were stored as pairs or as a mapping."""
    series = dict(figure["data"]).items()
    data = {name: {str(x): y for x, y in dict(points).items()} for name, points in series}
    return {**figure, "data": data}


def _numbers_in(text: str) -> list[float]:
    """A percentage as the share that it is, and a count as an integer.

    >>> _numbers_in("It finds 1,200 of them, or 45%, and gains -0.013.")
    [1200, 0.45, -0.013]
    """
    numbers: list[float] = []
    for found in NUMBER.finditer(text):
        digits = found[0].replace(",", "")
        if text.startswith("%", found.end()):
            numbers.append(float(digits) / 100)
        else:
            numbers.append(float(digits) if "." in digits else int(digits))
    return numbers


class _Comparison:
    def __init__(self, tolerance: float, timings: set[str]) -> None:
        self.tolerance, self.timings = tolerance, timings

    def experiment(self, name: str, old: dict[str, Any], new: dict[str, Any]) -> Iterator[str]:
        # Wording may tip with a figure, so only what both pages show is compared.
        shared = old["page"].keys() & new["page"].keys()
        for side in old, new:
            side["page"] = {key: item for key, item in side["page"].items() if key in shared}
        for section in old:
            yield from self.walk((name, section), old[section], new[section])

    def walk(self, place: Place, old: Any, new: Any) -> Iterator[str]:
        """Compare two values and all that they hold."""
        if isinstance(old, list) and isinstance(new, list):
            old, new = dict(enumerate(old)), dict(enumerate(new))
        if not (isinstance(old, dict) and isinstance(new, dict)) or is_estimate(old):
            if not self.agree(place, old, new):
                yield f"{'/'.join(place)}: {_show(old)} recorded, {_show(new)} now"
            return
        for key in old | new:
            inner = (*place, str(key))
            if (key in WORDING and isinstance(old.get(key), str)) or self.is_timing(str(key)):
                continue
            if key not in old or key not in new:
                side = "new" if key in old else "recorded"
                yield f"{'/'.join(inner)}: missing from the {side} run"
            elif key != "verdict" or not _may_tip(old, new):
                yield from self.walk(inner, old[key], new[key])

    def is_timing(self, key: str) -> bool:
        return not self.timings.isdisjoint([key, *key.split(" · ")])

    def agree(self, place: Place, old: Any, new: Any) -> bool:
        if is_estimate(old) and is_estimate(new) and None not in (*old.values(), *new.values()):
            moved = max(abs(new[part] - old[part]) for part in ("value", "low", "high"))
            return moved <= allowance(old, self.tolerance) + ROUNDING
        if re.search(r"\b(printed|paper)$", place[-1]) and isinstance(old, str):
            return old == new
        if isinstance(old, str) and isinstance(new, str):
            if NUMBER.sub("#", old) != NUMBER.sub("#", new) or place[-1] == "digest":
                return old == new or (place[-1] == "outcome" and "inconclusive" in (old, new))
            numbers = zip(_numbers_in(old), _numbers_in(new), strict=True)
            return all(self.agree(place, *pair) for pair in numbers)
        if type(old) not in (int, float) or type(new) not in (int, float):
            return old == new
        return abs(new - old) <= allowance(old, self.tolerance) + ROUNDING


def _may_tip(old: dict[str, Any], new: dict[str, Any]) -> bool:
    """Whether a verdict may differ because a check is on the edge of being conclusive."""

    def outcomes(judged: dict[str, Any]) -> list[str]:
        readings = [judged, *judged.get("readings", {}).values()]
        return [check["outcome"] for reading in readings for check in reading.get("checks", [])]

    return outcomes(old) != outcomes(new)  # each outcome is compared too


def _show(value: Any) -> str:
    if is_estimate(value):
        return f"{_show(value['value'])} [{_show(value['low'])}, {_show(value['high'])}]"
    return f"{value:.6g}" if isinstance(value, float) else str(value)[:80]
