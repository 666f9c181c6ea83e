"""``discourse book``: execute, gather, render, and only then replace the last good book."""

import json
import re
import shutil
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from filelock import FileLock, Timeout

from discourse_book.publishing.execute import Job, execute
from discourse_book.publishing.notebooks import for_the_book, with_outputs, with_parameters
from discourse_book.publishing.plan import Options, Plan, make_plan
from discourse_book.publishing.prose import prose_pages, write_prose, write_settings
from discourse_book.publishing.replay import stand_in, transcribe
from discourse_book.publishing.signposts import add_signposts
from discourse_book.study import sources
from discourse_book.study.folders import NOTEBOOK, RESULTS
from discourse_book.study.notices import SAMPLE_NOTICE
from discourse_book.study.results import merge, read_results, write_results
from discourse_core.corpora.locate import SAMPLE
from discourse_core.errors import DiscourseError
from discourse_core.owned import OwnedFolder, everything_under
from discourse_core.text.languages import LANGUAGES

PRODUCTS = ("html", "notebooks", "predictions", RESULTS)
RENDERING = 20  # seconds, on the machine that timed the experiments


def build(options: Options, root: Path = sources.ROOT) -> Path:
    """Build the book under ``options.out``, and return its opening page."""
    out = options.out.expanduser().resolve()
    if (taken := [name for name in PRODUCTS if (out / name).exists()]) and not _is_build(out):
        raise DiscourseError(
            f"{out / taken[0]} was not made by a build, and would be replaced. Choose another --out."
        )
    plan = make_plan(options, root)
    _announce(plan)
    cache = out / ".cache" / "discourse-book"
    cache.mkdir(parents=True, exist_ok=True)
    jobs = {cache / f"{job.name}-{job.key}": job for job in plan.jobs}
    try:
        with FileLock(cache / "lock", timeout=0):
            with (
                TemporaryDirectory(prefix="memo-", dir=cache) as memo,
                closing(execute(jobs, Path(memo), options.jobs, afterwards=RENDERING)) as failures,
            ):
                if failure := next(failures, None):
                    raise DiscourseError(f"notebooks/{failure.replace(' ', '.ipynb ', 1)}")
            with TemporaryDirectory(prefix="stage-", dir=cache) as stage:
                _gather(plan, jobs, root, Path(stage), options.repository)
                _render(Path(stage))
                _publish(Path(stage), out)
            # Earlier builds' outputs may quote a corpus that this one must not.
            for folder in set(cache.iterdir()) - jobs.keys():
                OwnedFolder(folder).remove()
    except Timeout:
        raise DiscourseError(
            f"Another build is writing to {out}. Wait, or choose another --out."
        ) from None
    if SAMPLE in plan.corpora.values():
        print(f"SAMPLE DATA. {SAMPLE_NOTICE}", file=sys.stderr)
    return out / "html" / "index.html"


def _is_build(out: Path) -> bool:
    """Whether a build wrote here, even one that left no list of its files."""
    if "html/index.html" in OwnedFolder(out).listed:
        return True
    with suppress(DiscourseError):
        return "not_run" in read_results(out / RESULTS) and (out / "html" / ".buildinfo").exists()
    return False


def _announce(plan: Plan) -> None:
    lines = [f"warning: {warning}" for warning in plan.warnings[:10]]
    if more := len(plan.warnings[10:]):
        lines.append(f"… and {more:,} more warnings; discourse check lists them.")
    for language, path in plan.corpora.items():
        where = "the bundled SAMPLE, not a real corpus" if path == SAMPLE else path
        lines.append(f"{LANGUAGES[language].name}: {where}")
    lines += [f"{name} will not run: {reason}." for name, reason in plan.not_run.items()]
    print("\n".join(lines), file=sys.stderr)


def _gather(
    plan: Plan, jobs: dict[Path, Job], root: Path, stage: Path, repository: str | None
) -> None:
    """Put the products in ``stage``, and the book's sources in ``stage/source``."""
    source = stage / "source"
    for folder in stage / "notebooks", stage / "predictions", source / "notebooks":
        folder.mkdir(parents=True)
    records = {}
    for folder, job in jobs.items():
        file = f"{job.name}.ipynb"
        notebook = with_outputs(job.notebook, nbformat.read(folder / NOTEBOOK, 4))
        nbformat.write(with_parameters(notebook, job.parameters), stage / "notebooks" / file)
        nbformat.write(for_the_book(notebook), source / "notebooks" / file)
        for path in folder.glob("predictions/[!.]*"):
            shutil.copy(path, stage / "predictions")
        for path in folder.glob(RESULTS):
            records[job.name] = record = json.loads(path.read_text("utf-8"))
            if record["corpus"]["source"] != "user":  # whose page may say more than its results do
                record["page"] = transcribe(notebook)
    results, recorded = merge(records, plan.not_run), read_results(root / "book" / "results.json")
    write_results(stage / "results.json", results)
    notebooks = sources.read_notebooks(root)
    for name, reason in plan.not_run.items():
        page = for_the_book(stand_in(name, notebooks[name], reason, recorded))
        nbformat.write(page, source / "notebooks" / f"{name}.ipynb")
    add_signposts(source / "notebooks", results, recorded)
    write_prose(root, source, prose_pages(root, results, recorded, notebooks))
    write_settings(root, source, repository)


def _render(stage: Path) -> None:
    print("Rendering the book.", file=sys.stderr)
    program = "from jupyter_book.cli.main import main; main()"
    command = [sys.executable, "-c", program, "build", "source", "-W", "--keep-going", "-q"]
    done = subprocess.run(
        command, cwd=stage, capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode:
        errors = re.sub(r"\x1b\[[\d;]*m", "", done.stderr)
        lines = [line for line in errors.splitlines() if "WARNING" in line or "ERROR" in line]
        raise DiscourseError("The book did not render:\n" + ("\n".join(lines) or errors[-3000:]))
    (stage / "source" / "_build" / "html").rename(stage / "html")


def _publish(stage: Path, out: Path) -> None:
    """Swap the new products in for the old. Files that someone added stay where they are."""
    files = {n: path for n, path in everything_under(stage).items() if n.split("/")[0] in PRODUCTS}
    folder = OwnedFolder(out)
    folder.set_aside(files)
    folder.move_in(files, outdated=[n for n in folder.listed if n.split("/")[0] in PRODUCTS])
