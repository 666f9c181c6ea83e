"""Execute notebooks with papermill, side by side, and keep each one's outputs in its folder."""

import sys
import time
from collections.abc import Generator, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import Any, NamedTuple

import nbformat
from joblib import cpu_count

from discourse_book.publishing.forecast import Forecast, roughly
from discourse_book.publishing.kernel import run_notebook
from discourse_book.publishing.notebooks import with_outputs, with_parameters
from discourse_book.study.experiments import BRIEF
from discourse_book.study.folders import NOTEBOOK, RESULTS, clear
from discourse_book.study.sources import defaults
from discourse_core.owned import LIST, OwnedFolder, everything_under
from discourse_core.parallel import connect

KEY, FAILED = ".fingerprint", "failed.ipynb"


@dataclass
class Job:
    name: str
    notebook: Any
    parameters: dict[str, Any]
    key: str  # changes whenever the outputs could
    home: Path | None = None  # where it runs, if it may need files that lie beside it
    seconds: float = BRIEF  # that it is expected to take


class Outcome(NamedTuple):
    files: dict[str, bytes]  # by name, so that they can travel from another machine
    seconds: float
    problem: str = ""


def execute(
    jobs: Mapping[Path, Job],
    memo: Path | None,
    workers: int | None = None,
    scheduler: str | None = None,
    afterwards: float = 0,
) -> Generator[str, None, None]:
    """Run each job whose folder lacks its outputs, and yield a message for each that fails.

    They start in the order given. ``afterwards`` is the seconds of work that will follow, for the
    forecast. Closing the iterator stops the other jobs.
    """
    waiting = {folder: job for folder, job in jobs.items() if not _is_done(job, folder)}
    if unchanged := len(jobs) - len(waiting):
        print(f"{unchanged} of {len(jobs)} notebooks are unchanged.", file=sys.stderr)
    if not waiting:
        return
    workers = min(workers or min(cpu_count(), 4), len(waiting))
    forecast = Forecast({f: job.seconds for f, job in waiting.items()}, workers, afterwards)
    with ExitStack() as stack:
        if scheduler:
            client = stack.enter_context(connect(scheduler))
            pool = client.get_executor(pure=False)
            forecast.workers = max(sum(client.nthreads().values()), 1)
            futures = {pool.submit(_run, job): folder for folder, job in waiting.items()}
        else:
            pool, stop = ThreadPoolExecutor(workers), Event()
            stack.callback(pool.shutdown, cancel_futures=True)
            stack.callback(stop.set)

            def run_here(folder: Path) -> Outcome:
                forecast.started[folder] = time.monotonic()
                return _run(waiting[folder], max(1, cpu_count() // workers), memo, stop)

            futures = {pool.submit(run_here, folder): folder for folder in waiting}
        if afterwards:  # a sweep's notebook may be anyone's, so it has no forecast at first
            usual = roughly(forecast.seconds_left(time.monotonic()))
            print(f"Running {len(waiting)} notebooks. Expect {usual}.", file=sys.stderr)
        for done, future in enumerate(as_completed(futures), unchanged + 1):
            folder, error = futures.pop(future), future.exception()
            outcome = Outcome({}, 0, f"could not run: {error}") if error else future.result()
            _keep(outcome, folder, waiting[folder])
            forecast.took[folder] = outcome.seconds
            name = waiting[folder].name
            news = "failed" if outcome.problem else f"{outcome.seconds:.0f} s"
            if futures:
                news += f"; {roughly(forecast.seconds_left(time.monotonic()))} left"
            print(f"[{done}/{len(jobs)}] {name}: {news}", file=sys.stderr)
            if outcome.problem:
                where = f"\nThe notebook, as far as it ran, is {folder / FAILED}"
                yield f"{name} {outcome.problem}{where if outcome.files else ''}"


def _is_done(job: Job, folder: Path) -> bool:
    owned = OwnedFolder(folder)
    whole = KEY in owned.listed and all(map(owned.is_ours, owned.listed.keys() - {FAILED}))
    return whole and (folder / KEY).read_bytes() == job.key.encode()


def _keep(outcome: Outcome, folder: Path, job: Job) -> None:
    """Only a success replaces the outputs that are there."""
    owned = OwnedFolder(folder) if outcome.problem else clear(folder)
    owned.set_aside(outcome.files)
    owned.write(outcome.files | ({} if outcome.problem else {KEY: job.key.encode()}))


def _run(
    job: Job, threads: int = 1, memo: Path | None = None, stop: Event | None = None
) -> Outcome:
    """Run one notebook in a scratch folder, and return what it wrote."""
    began = time.monotonic()
    with TemporaryDirectory(prefix="discourse-", ignore_cleanup_errors=True) as name:
        scratch = Path(name)
        out = {"out": name if job.home else "."} if "out" in defaults(job.notebook) else {}
        notebook = with_parameters(job.notebook, job.parameters | out)
        variables = _thread_settings(threads) | {"DISCOURSE_MEMO": str(memo or scratch)}
        problem = run_notebook(notebook, job.home or scratch, variables, stop or Event())
        seconds = time.monotonic() - began
        if problem:
            return Outcome({FAILED: nbformat.writes(notebook).encode()}, seconds, problem)
        ran = with_outputs(job.notebook, notebook)
        files = {NOTEBOOK: nbformat.writes(with_parameters(ran, job.parameters)).encode()}
        # A notebook that was edited near its end leaves the unedited run behind, on its way.
        runs = sorted(scratch.glob(f"*/{RESULTS}"), key=lambda path: path.stat().st_mtime_ns)
        for results in runs[-1:]:
            found = everything_under(results.parent)
            files |= {name: path.read_bytes() for name, path in found.items() if name != LIST}
        return Outcome(files, seconds)


def _thread_settings(threads: int) -> dict[str, str]:
    """Only PyTorch gains from threads. One that waits must sleep, or it spins on a busy machine."""
    return {
        "OMP_NUM_THREADS": str(threads),
        "MKL_NUM_THREADS": str(threads),
        "OPENBLAS_NUM_THREADS": "1",
        "OMP_WAIT_POLICY": "passive",
    }
