"""The whole book without the encoder chapters: from cold, and again with only the prose to redo.

It leaves the build in the folder given.
"""

import resource
import subprocess
import sys
import time
from pathlib import Path

import psutil
from harness import record

from discourse_core.corpora.locate import obtain


def _cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def build(out: Path) -> dict[str, int]:
    start, cpu_before, peak = time.monotonic(), _cpu_of_children(), 0
    process = psutil.Popen(
        [sys.executable, "-m", "discourse_core", "book", "--no-encoder", "--out", out]
    )
    while process.poll() is None:
        try:
            peak = max(
                peak, sum(p.memory_info().rss for p in [process, *process.children(recursive=True)])
            )
        except psutil.NoSuchProcess:
            continue
        time.sleep(0.5)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, "discourse book")
    return {
        "seconds": round(time.monotonic() - start),
        "CPU-seconds": round(_cpu_of_children() - cpu_before),
        "megabytes": peak // 2**20,
    }


if __name__ == "__main__":
    if (folder := Path(sys.argv[1])).exists():
        raise SystemExit(f"{folder} exists, so the build would not be cold.")
    for language in "en", "zh":  # or else, with no network, we would time the sample's book
        obtain(language)
    record("book", {"from cold": build(folder), "after an edit to its prose": build(folder)})
