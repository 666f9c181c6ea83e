"""Execute notebooks with papermill, side by side, and keep each one's outputs under its key."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

import nbformat
import yaml
from joblib import cpu_count
from tqdm import tqdm

from discourse_core.errors import DiscourseError
from discourse_core.publishing.plan import Job
from discourse_core.study.sources import defaults, tags

EXECUTED = "executed.ipynb"
THREADS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


def folder_of(job: Job, cache: Path) -> Path:
    return cache / f"{job.name}-{job.key}"


def execute(jobs: Sequence[Job], cache: Path, workers: int | None = None) -> None:
    """Run the jobs that the cache lacks. The first failure stops the others."""
    waiting = [job for job in jobs if not (folder_of(job, cache) / EXECUTED).exists()]
    if unchanged := len(jobs) - len(waiting):
        print(f"{unchanged} of {len(jobs)} notebooks are unchanged.", file=sys.stderr)
    workers = max(1, min(workers or min(cpu_count(), 4), len(waiting)))
    running: dict[subprocess.Popen[bytes], tuple[Job, float]] = {}
    bar = tqdm(total=len(waiting), desc="Notebooks", unit="nb", disable=None if waiting else True)
    try:
        while waiting or running:
            while waiting and len(running) < workers:
                job = waiting.pop(0)
                running[_launch(job, cache, max(1, cpu_count() // workers))] = job, time.monotonic()
                bar.set_postfix_str(", ".join(job.name for job, _ in running.values()))
            time.sleep(0.1)
            for process in [process for process in running if process.poll() is not None]:
                job, began = running.pop(process)
                folder = folder_of(job, cache)
                if process.returncode:
                    raise DiscourseError(_failure(job, folder))
                (folder / "running.ipynb").rename(folder / EXECUTED)
                bar.update()
                done = f"{len(jobs) - len(waiting) - len(running)}/{len(jobs)}"
                bar.write(f"[{done}] {job.name}: {time.monotonic() - began:.0f} s", file=sys.stderr)
    finally:
        bar.close()
        for process in running:
            process.kill()  # its kernel notices, and exits
            process.wait()


def _launch(job: Job, cache: Path, threads: int) -> subprocess.Popen[bytes]:
    folder = folder_of(job, cache)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    nbformat.write(job.notebook, folder / "source.ipynb")
    parameters = job.parameters | ({"out": "."} if "out" in defaults(job.notebook) else {})
    (folder / "parameters.yml").write_text(yaml.safe_dump(parameters), "utf-8")
    environment = os.environ | dict.fromkeys(THREADS, str(threads))
    environment |= {"DISCOURSE_MEMO": str(cache / "memo"), "JUPYTER_PREFER_ENV_PATH": "1"}
    command = [sys.executable, "-m", "papermill", "source.ipynb", "running.ipynb"]
    with (folder / "log.txt").open("wb") as log:
        return subprocess.Popen(
            [
                *command,
                "-f",
                "parameters.yml",
                "--no-progress-bar",
                "--no-request-save-on-cell-execute",
            ],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )


def _failure(job: Job, folder: Path) -> str:
    """Name the notebook, the cell as its source numbers it, and the error."""
    output, log = folder / "running.ipynb", folder / "log.txt"
    cells = nbformat.read(output, 4).cells if output.exists() else []
    added = {"injected-parameters", "papermill-error-cell-tag"}
    for number, cell in enumerate((c for c in cells if added.isdisjoint(tags(c))), 1):
        errors = [o for o in cell.get("outputs", []) if o.output_type == "error"]
        if errors or cell.metadata.get("papermill", {}).get("status") in ("failed", "running"):
            problem = f"{errors[0].ename}: {errors[0].evalue}" if errors else "the kernel died"
            return (
                f"notebooks/{job.name}.ipynb failed in cell {number} "
                f"({cell.source.splitlines()[0][:60]!r}): {problem.removeprefix('DiscourseError: ')}"
                f"\nThe notebook, as far as it ran, is {output}"
            )
    return f"notebooks/{job.name}.ipynb could not run. See {log}"


def prune(jobs: Sequence[Job], cache: Path) -> None:
    """Delete the outputs of earlier builds, which may quote a corpus that this one must not."""
    kept = {folder_of(job, cache) for job in jobs} | {cache / "memo"}
    for folder in set(cache.iterdir()) - kept:
        shutil.rmtree(folder)
