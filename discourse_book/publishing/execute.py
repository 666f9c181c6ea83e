"""Execute notebooks with papermill, side by side, and keep each one's outputs in its folder."""

import os
import subprocess
import sys
import time
from collections.abc import Generator, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import Any, NamedTuple

import nbformat
import psutil
import yaml
from joblib import cpu_count
from tqdm import tqdm

from discourse_book.publishing.notebooks import own_cells, with_outputs, with_parameters
from discourse_book.study.folders import NOTEBOOK, RESULTS, clear
from discourse_book.study.sources import defaults
from discourse_core.owned import LIST, OwnedFolder, everything_under
from discourse_core.parallel import connect

KEY, FAILED = ".fingerprint", "failed.ipynb"
THREADS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


@dataclass
class Job:
    name: str
    notebook: Any
    parameters: dict[str, Any]
    key: str  # changes whenever the outputs could
    home: Path | None = None  # where it runs, if it may need files that lie beside it


class Outcome(NamedTuple):
    files: dict[str, bytes]  # by name, so that they can travel from another machine
    seconds: float
    problem: str = ""


def execute(
    jobs: Mapping[Path, Job], memo: Path, workers: int | None = None, scheduler: str | None = None
) -> Generator[str, None, None]:
    """Run each job whose folder lacks its outputs, and yield a message for each that fails.

    Closing the iterator stops the others.
    """
    waiting = {folder: job for folder, job in jobs.items() if not _is_done(job, folder)}
    if unchanged := len(jobs) - len(waiting):
        print(f"{unchanged} of {len(jobs)} notebooks are unchanged.", file=sys.stderr)
    if not waiting:
        return
    with ExitStack() as stack:
        if scheduler:
            pool = stack.enter_context(connect(scheduler)).get_executor(pure=False)
            futures = {pool.submit(_run, job): folder for folder, job in waiting.items()}
        else:
            workers, stop = min(workers or min(cpu_count(), 4), len(waiting)), Event()
            pool = ThreadPoolExecutor(workers)
            stack.callback(pool.shutdown, cancel_futures=True)
            stack.callback(stop.set)
            given = max(1, cpu_count() // workers), memo, stop
            futures = {pool.submit(_run, job, *given): folder for folder, job in waiting.items()}
        bar = stack.enter_context(tqdm(total=len(waiting), unit="notebook", disable=None))
        for done, future in enumerate(as_completed(futures), unchanged + 1):
            folder, error = futures.pop(future), future.exception()
            outcome = Outcome({}, 0, f"could not run: {error}") if error else future.result()
            _keep(outcome, folder, waiting[folder])
            bar.update()
            name = waiting[folder].name
            took = "failed" if outcome.problem else f"{outcome.seconds:.0f} s"
            bar.write(f"[{done}/{len(jobs)}] {name}: {took}", file=sys.stderr)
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
        source, output = scratch / "in.ipynb", scratch / "out.ipynb"
        given, log = scratch / "parameters.yml", scratch / "log"
        nbformat.write(job.notebook, source)
        out = {"out": name if job.home else "."} if "out" in defaults(job.notebook) else {}
        given.write_text(yaml.safe_dump(job.parameters | out), "utf-8")
        environment = os.environ | dict.fromkeys(THREADS, str(threads))
        environment |= {"DISCOURSE_MEMO": str(memo or scratch), "JUPYTER_PREFER_ENV_PATH": "1"}
        command = [sys.executable, "-m", "papermill", str(source), str(output), "-f", str(given)]
        command += ["--no-progress-bar", "--no-request-save-on-cell-execute"]
        with log.open("wb") as file:
            process = subprocess.Popen(
                command, cwd=job.home or scratch, env=environment,
                stdin=subprocess.DEVNULL, stdout=file, stderr=file,
            )  # fmt: skip
        while process.poll() is None:
            time.sleep(0.1)
            if stop and stop.is_set():
                _kill(process.pid)
        seconds = time.monotonic() - began
        if process.returncode:
            files = {FAILED: output.read_bytes()} if output.exists() else {}
            return Outcome(files, seconds, _problem(output, log))
        ran = with_outputs(job.notebook, nbformat.read(output, 4))
        files = {NOTEBOOK: nbformat.writes(with_parameters(ran, job.parameters)).encode()}
        for results in scratch.glob(f"*/{RESULTS}"):  # the run's own folder
            found = everything_under(results.parent)
            files |= {name: path.read_bytes() for name, path in found.items() if name != LIST}
        return Outcome(files, seconds)


def _kill(pid: int) -> None:
    """End papermill, its kernel, and whatever the notebook started, such as a sweep of its own."""
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        for process in parent, *parent.children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                process.kill()


def _problem(output: Path, log: Path) -> str:
    """Name the cell as the notebook's source numbers it, and the error."""
    cells = own_cells(nbformat.read(output, 4)) if output.exists() else []
    for number, cell in enumerate(cells, 1):
        errors = [o for o in cell.get("outputs", []) if o.output_type == "error"]
        if errors or cell.metadata.get("papermill", {}).get("status") in ("failed", "running"):
            error = errors[0] if errors else {"ename": "", "evalue": "the kernel died"}
            kind = "" if error["ename"] in ("", "DiscourseError") else f"{error['ename']}: "
            first = cell.source.partition("\n")[0][:60]
            return f"failed in cell {number} ({first!r}): {kind}{error['evalue']}"
    last = log.read_text("utf-8", "replace").strip().rpartition("\n")[2]
    return f"could not run: {last}"
