"""Timing, and the file that the book's speed page reads."""

import json
import platform
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

FIGURES = Path(__file__).parents[1] / "book" / "speed.json"


def cpu_seconds(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def record(section: str, figures: dict[str, Any]) -> None:
    """Replace one section of the figures."""
    stored = json.loads(FIGURES.read_text("utf-8")) if FIGURES.exists() else {}
    stored[section] = figures | {"python": platform.python_version()}
    FIGURES.write_text(json.dumps(stored, indent=1, sort_keys=True) + "\n", "utf-8")
    print(json.dumps(figures, indent=1))
