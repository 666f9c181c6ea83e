"""Run a command, and answer for every process that it starts: for their memory, and their end.

This is a program of its own, so that it tidies up even if the marker is killed:
``python -m discourse_book.course.marking.warden BYTES COMMAND...``
"""

import ctypes
import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress

import psutil

TOO_MUCH_MEMORY = 3  # the exit status that says so
PR_SET_CHILD_SUBREAPER = 36  # from Linux's prctl.h
POLL_SECONDS = 0.2


def memory_of(process: psutil.Process) -> int:
    """In bytes. On Linux, a page that forked processes share is divided among them."""
    try:
        return process.memory_full_info().pss if psutil.LINUX else process.memory_info().rss
    except psutil.Error:  # it has just ended
        return 0


def descendants(known: set[psutil.Process]) -> set[psutil.Process]:
    """Ours now. Outside Linux, we know a process whose parent has ended only if we saw it before."""
    return {*psutil.Process().children(recursive=True), *filter(psutil.Process.is_running, known)}


def end_all(known: set[psutil.Process]) -> None:
    """A process may start another as it is killed, so go on until there is none."""
    while known := descendants(known):
        for process in known:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        psutil.wait_procs(known, timeout=POLL_SECONDS)


def watch(command: list[str], most_memory: int) -> int:
    if psutil.LINUX:  # a process whose parent ends becomes our child, so none can slip away
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    stopped = threading.Event()
    for request in (signal.SIGTERM, signal.SIGINT):
        signal.signal(request, lambda *_: stopped.set())
    marker = os.getppid()
    child = subprocess.Popen(command, start_new_session=True)  # its signals must not reach us
    processes: set[psutil.Process] = set()
    try:
        while child.poll() is None and os.getppid() == marker and not stopped.wait(POLL_SECONDS):
            processes = descendants(processes)
            if sum(map(memory_of, processes)) > most_memory:
                return TOO_MUCH_MEMORY
        return 0
    finally:
        end_all(processes)


if __name__ == "__main__":
    sys.exit(watch(sys.argv[2:], int(sys.argv[1])))
