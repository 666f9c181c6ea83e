"""Timing, and the file that the book's pages read."""

import json
import platform
import time
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

from cpuinfo import get_cpu_info

from discourse_book.study.speed import FIGURES, read_speed


def cpu_seconds(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def processor() -> str:
    """Its name, and what matters most to a network, since a cloud's processors share one name."""
    found = get_cpu_info()
    has_bfloat16 = {"avx512_bf16", "amx_bf16"} & set(found.get("flags", ()))
    return f"{found['brand_raw']} {'with' if has_bfloat16 else 'without'} bfloat16"


def record(section: str, figures: dict[str, Any]) -> None:
    """Replace one section of the figures. Only those within a section can be compared."""
    figures |= {
        "processor": processor(),
        "python": platform.python_version(),
        "release": version("discourse-core"),
    }
    stored = read_speed() | {section: figures}
    FIGURES.write_text(json.dumps(stored, indent=1) + "\n", "utf-8")
    print(json.dumps(figures, indent=1))
