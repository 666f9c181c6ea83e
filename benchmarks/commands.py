"""Whole processes: growth in time and memory at ten times the input. Linux only."""

import csv
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import record

from discourse_core import load_corpus


def run(*arguments: object, cores: int = 1) -> dict[str, float]:
    start = time.monotonic()
    # A small process starts the command, because a child's peak memory includes its parent's.
    launch = "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], check=True, stdout=s.DEVNULL); print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"  # noqa: E501
    command = [
        sys.executable,
        "-c",
        launch,
        sys.executable,
        "-m",
        "discourse_core",
        *map(str, arguments),
        "--system=improved",
    ]
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    done = subprocess.run(
        command,
        check=True,
        capture_output=True,
        preexec_fn=lambda: os.sched_setaffinity(0, allowed),
    )
    kilobytes = int(done.stdout)
    return {"seconds": round(time.monotonic() - start, 2), "megabytes": round(kilobytes / 1024)}


def main(folder: Path) -> None:
    english, chinese = load_corpus("open", "en"), load_corpus("open", "zh")
    texts = [document.text for document in english.select(english.splits["train"][::2]).documents]
    pairs = [i.pair for i in chinese.instances if i.pair.first.strip() and i.pair.second.strip()]
    rows = "".join(f"{pair.first}\t{pair.second}\n" for pair in pairs[:3000])
    growth: dict[str, list[dict[str, float]]] = {}
    for times in 1, 10:
        (many := folder / f"many{times}").mkdir()
        for number, text in enumerate(texts * times):
            (many / f"{number}.txt").write_text(text, "utf-8")
        contents = {
            "parse, one long document": "\n\n".join(texts * times),
            "parse, one long paragraph": " ".join(" ".join(texts * times).split()),
            "label, a table of Chinese pairs": "unit1\tunit2\n"
            + "".join(rows.replace("\n", f"{n}\n") for n in range(times)),
        }
        for name, content in contents.items():
            (path := folder / "input.txt").write_text(content, "utf-8")
            growth.setdefault(name, []).append(run(name.split(",")[0], path, "--format", "jsonl"))
        with (path := folder / "input.csv").open("w", encoding="utf-8", newline="") as file:
            paragraphs = "\n\n".join(texts * times).split("\n\n")
            csv.writer(file).writerows([("id", "text"), *enumerate(paragraphs)])
        growth.setdefault("parse, a table of paragraphs", []).append(
            run("parse", path, "--format", "csv", "--language", "en")
        )
        for name, jobs in ("parse, many files", 1), ("parse, many files, --jobs 2", 2):
            growth.setdefault(name, []).append(
                run("parse", many, "--format", "jsonl", "--jobs", jobs, cores=jobs)
            )
    record(
        "commands",
        {
            "growth": growth,
            "words": len(" ".join(texts).split()),
            "pairs": 3000,
        },
    )


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
