"""``discourse book``: execute, gather, render, and only then replace the last good book."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
from filelock import FileLock, Timeout

from discourse_core.corpora.locate import SAMPLE
from discourse_core.errors import DiscourseError
from discourse_core.publishing.execute import EXECUTED, execute, folder_of, prune
from discourse_core.publishing.notebooks import for_the_book, with_outputs, with_parameters
from discourse_core.publishing.plan import LANGUAGES, Options, Plan, make_plan
from discourse_core.publishing.prose import write_prose, write_settings
from discourse_core.publishing.replay import stand_in, transcribe
from discourse_core.study import sources
from discourse_core.study.notices import SAMPLE_NOTICE
from discourse_core.study.results import merge, read_results, write_results

PRODUCTS = ("html", "notebooks", "predictions", "results.json")


def build(options: Options, root: Path = sources.ROOT) -> Path:
    """Build the book under ``options.out``, and return its opening page."""
    out = options.out.expanduser().resolve()
    cache = out / ".cache"
    if not cache.exists() and (taken := [name for name in PRODUCTS if (out / name).exists()]):
        raise DiscourseError(
            f"{out / taken[0]} was not made by a build, and would be replaced. Choose another --out."
        )
    plan = make_plan(options, root)
    _announce(plan)
    cache.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(out / ".lock", timeout=0):
            execute(plan.jobs, cache, options.jobs)
            stage = out / ".stage"
            shutil.rmtree(stage, ignore_errors=True)
            _gather(plan, root, cache, stage, options.repository)
            _render(stage)
            _publish(stage, out)
            prune(plan.jobs, cache)
    except Timeout:
        raise DiscourseError(
            f"Another build is writing to {out}. Wait, or choose another --out."
        ) from None
    if SAMPLE in plan.corpora.values():
        print(f"SAMPLE DATA. {SAMPLE_NOTICE}", file=sys.stderr)
    return out / "html" / "index.html"


def _announce(plan: Plan) -> None:
    lines = [f"warning: {warning}" for warning in plan.warnings[:10]]
    if more := len(plan.warnings[10:]):
        lines.append(f"… and {more:,} more warnings; discourse check lists them.")
    for language, path in plan.corpora.items():
        where = "the bundled SAMPLE, not a real corpus" if path == SAMPLE else path
        lines.append(f"{LANGUAGES[language].capitalize()}: {where}")
    lines += [f"{name} will not run: {reason}." for name, reason in plan.not_run.items()]
    print("\n".join(lines), file=sys.stderr)


def _gather(plan: Plan, root: Path, cache: Path, stage: Path, repository: str | None) -> None:
    """Put the products in ``stage``, and the book's sources in ``stage/source``."""
    source = stage / "source"
    for folder in stage / "notebooks", stage / "predictions", source / "notebooks":
        folder.mkdir(parents=True)
    records = {}
    for job in plan.jobs:
        folder, file = folder_of(job, cache), f"{job.name}.ipynb"
        notebook = with_outputs(job.notebook, nbformat.read(folder / EXECUTED, 4))
        nbformat.write(with_parameters(notebook, job.parameters), stage / "notebooks" / file)
        nbformat.write(for_the_book(notebook), source / "notebooks" / file)
        for path in folder.glob("predictions/*"):
            shutil.copy(path, stage / "predictions")
        for path in folder.glob("results/*.json"):
            records[job.name] = record = json.loads(path.read_text("utf-8"))
            if record["corpus"]["source"] != "user":  # whose page may say more than its results do
                record["page"] = transcribe(notebook)
    results, recorded = merge(records, plan.not_run), read_results(root / "book" / "results.json")
    write_results(stage / "results.json", results)
    notebooks = sources.read_notebooks(root)
    for name, reason in plan.not_run.items():
        page = for_the_book(stand_in(name, notebooks[name], reason, recorded))
        nbformat.write(page, source / "notebooks" / f"{name}.ipynb")
    write_prose(root, source, results, recorded, notebooks)
    write_settings(root, source, repository)


def _render(stage: Path) -> None:
    print("Rendering the book.", file=sys.stderr)
    program = "from jupyter_book.cli.main import main; main()"
    command = [sys.executable, "-c", program, "build", "source", "-W", "--keep-going", "-q"]
    done = subprocess.run(
        command,
        cwd=stage,
        capture_output=True,
        text=True,
        errors="replace",
    )
    if done.returncode:
        errors = re.sub(r"\x1b\[[\d;]*m", "", done.stderr)
        lines = [line for line in errors.splitlines() if "WARNING" in line or "ERROR" in line]
        raise DiscourseError("The book did not render:\n" + ("\n".join(lines) or errors[-3000:]))
    (stage / "source" / "_build" / "html").rename(stage / "html")


def _publish(stage: Path, out: Path) -> None:
    """Swap the new products in, and swap the old ones back if that is interrupted."""
    moves = [(out / name, stage / f"old-{name}") for name in PRODUCTS if (out / name).exists()]
    moves += [(stage / name, out / name) for name in PRODUCTS]
    done = []
    try:
        for source, target in moves:
            done.append((source, target))
            source.rename(target)
    except BaseException:
        for source, target in reversed(done):
            if target.exists() and not source.exists():
                target.rename(source)
        raise
    shutil.rmtree(stage)
