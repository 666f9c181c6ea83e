"""Run a student's cells, whatever they do."""

import os
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from queue import Empty
from subprocess import DEVNULL
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager

from discourse_book.course.marking import warden
from discourse_core.errors import DiscourseError

MAX_MEMORY = 4 * 2**30  # bytes, for a hand-in and every process that it starts
MAX_LOST = 3  # cells that may hang or crash before we leave out all the later ones
START_SECONDS = 120


class Lost(Exception):
    """The kernel can do no more."""


class Kernel:
    """It listens for replies alone, so a cell that prints without end costs us nothing."""

    def __init__(self, manager: Any) -> None:
        self.warden, self.client = manager.provisioner.process, manager.client()
        self.client.start_channels(iopub=False, stdin=False, hb=False, control=False)

    def run(self, code: str, seconds: float, expression: str = "None") -> dict[str, Any]:
        """Jupyter's reply to the code, with the value of the expression."""
        self.client.execute(
            code, user_expressions={"value": expression}, allow_stdin=False, stop_on_error=False
        )
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            with suppress(Empty):
                return self.client.get_shell_msg(timeout=0.2)["content"]
            if (status := self.warden.poll()) == warden.TOO_MUCH_MEMORY:
                raise Lost(f"took over {MAX_MEMORY / 2**30:g} GiB of memory")
            if status is not None:
                raise Lost("crashed Python")
        raise Lost(f"timed out after {seconds} seconds")

    def stop(self) -> None:
        """End the kernel, and every process that it started."""
        self.client.stop_channels()
        self.warden.terminate()
        self.warden.wait()


@contextmanager
def fresh_kernel(folder: Path) -> Iterator[Kernel]:
    # With no folders to search, the kernel is this Python, whatever the student's was called.
    manager: Any = KernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    watched = [sys.executable, "-P", "-m", warden.__name__, str(MAX_MEMORY)]
    manager.kernel_spec.argv = [*watched, *manager.kernel_spec.argv]
    # A shell keeps the teacher's folder in these two.
    environment = os.environ | {"PWD": str(folder), "OLDPWD": str(folder)}
    manager.start_kernel(
        cwd=str(folder), env=environment, stdout=DEVNULL, stderr=DEVNULL,
        extra_arguments=["--HistoryManager.enabled=False"],
    )  # fmt: skip
    with ExitStack() as stack:
        stack.callback(manager.shutdown_kernel, now=True)
        kernel = Kernel(manager)
        stack.callback(kernel.stop)
        try:
            # Before the clock starts, and before a student's file can stand in for a module.
            kernel.run("import discourse_book.course.marking.handin", START_SECONDS)
        except Lost as lost:
            raise DiscourseError(f"Jupyter's kernel {lost} as it started. Reinstall it.") from None
        yield kernel


def run_steps(
    cells: Mapping[str, str], questions: Mapping[str, str], folder: Path, seconds: int
) -> tuple[dict[str, dict[str, Any]], dict[str, str]]:
    """Run the cells, then evaluate the questions. Returns the replies, and why any step was lost.

    When a step hangs or crashes, we start again without it, so that the rest can earn marks.
    """
    steps = {name: (code, "None") for name, code in cells.items()}
    steps |= {name: ("", expression) for name, expression in questions.items()}
    lost: dict[str, str] = {}
    while True:
        replies = {}
        with fresh_kernel(folder) as kernel:
            try:
                for name, (code, expression) in steps.items():
                    replies[name] = kernel.run(code, seconds, expression)
                return replies, lost
            except Lost as reason:
                lost[name] = str(reason)
        del steps[name]
        if len(lost) >= MAX_LOST and name in cells:
            lost[name] += ", so no later cell was run"
            steps = {key: step for key, step in steps.items() if key in replies or key in questions}
