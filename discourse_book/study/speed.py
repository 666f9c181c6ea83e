"""How fast each system is. ``benchmarks/systems.py`` measures that once, and every page reads it."""

import json
from typing import Any, NamedTuple

from discourse_book.study.sources import ROOT

FIGURES = ROOT / "book" / "speed.json"
LONG_TEXT = "a long text"


class Costs(NamedTuple):
    seconds: dict[str, float]  # of CPU, to parse 10,000 units of a long text, by system
    unit: str  # "tokens" or "characters"
    processor: str


def read_speed() -> dict[str, Any]:
    return json.loads(FIGURES.read_text("utf-8"))


def parsing_costs(language: str) -> Costs:
    """What each shipped system costs in a language, as the Speed page has it."""
    measured = read_speed()["systems"]
    (row,) = (r for r in measured["rows"] if (r["language"], r["input"]) == (language, LONG_TEXT))
    seconds = {system: 10_000 / rate for system, rate in row["rates"].items()}
    return Costs(seconds, row["unit"], measured["processor"])
