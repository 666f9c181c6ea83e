"""Run one notebook with papermill, in a kernel of its own."""

import os
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryFile
from threading import Event
from typing import Any

import psutil
from jupyter_client.kernelspec import KernelSpecManager
from nbclient.exceptions import DeadKernelError
from papermill.clientwrap import PapermillNotebookClient
from papermill.engines import NotebookExecutionManager

from discourse_book.publishing.notebooks import own_cells


def run_notebook(notebook: Any, folder: Path, variables: Mapping[str, str], stop: Event) -> str:
    """Fill in the notebook's outputs, and return what went wrong, if anything.

    The kernel runs in ``folder``, with these environment ``variables``, until ``stop`` is set.
    Papermill itself runs in this process, since starting it costs more than a short chapter does.
    """
    notebook.metadata.papermill = {}
    progress = NotebookExecutionManager(notebook, progress_bar=False)
    progress.notebook_start()
    client = PapermillNotebookClient(progress, kernel_name="python3", startup_timeout=120)
    kernel = client.create_kernel_manager()
    kernel.kernel_spec_manager = KernelSpecManager(kernel_dirs=[])  # this Python, and no other
    with TemporaryFile() as log, ThreadPoolExecutor(1) as thread:
        streams = {"stdin": DEVNULL, "stdout": log, "stderr": log}
        running = thread.submit(
            client.execute, cwd=folder, env={**os.environ, **variables}, **streams
        )
        while wait([running], timeout=0.1).not_done:
            if stop.is_set() and (pid := getattr(kernel.provisioner, "pid", None)):
                _kill(pid)
        error = running.exception()
        if error and not isinstance(error, DeadKernelError):
            log.seek(0)
            last_words = log.read().decode(errors="replace").strip().rpartition("\n")[2]
            return f"could not run: {error}. {last_words}"
    return _failure(notebook) if error or notebook.metadata.papermill.exception else ""


def _kill(pid: int) -> None:
    """End a kernel, and whatever its notebook started, such as a sweep of its own."""
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        for process in parent, *parent.children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                process.kill()


def _failure(notebook: Any) -> str:
    """Name the last cell that started, as the notebook's source numbers it, and its error."""
    started = [cell for cell in own_cells(notebook) if cell.metadata.papermill.start_time]
    if not started:
        return "could not run: its parameters were not accepted"
    cell, problem = started[-1], "the kernel died"
    for output in cell.get("outputs", []):
        if output.output_type == "error":
            kind = "" if output.ename == "DiscourseError" else f"{output.ename}: "
            problem = kind + output.evalue
    first_line = cell.source.partition("\n")[0][:60]
    return f"failed in cell {len(started)} ({first_line!r}): {problem}"
