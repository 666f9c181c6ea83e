"""Spread work over the cores of this machine, or over a Dask cluster."""

import gc
import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

from discourse_core.errors import DiscourseError

Item = TypeVar("Item")
Result = TypeVar("Result")
AHEAD = 3  # items for each worker, so that none of them waits for the next


def threads() -> int:
    """How many threads a fit may use: up to four, unless ``OMP_NUM_THREADS`` says that cores are scarce."""
    from joblib import cpu_count

    allowed = os.environ.get("OMP_NUM_THREADS", "")
    return min(cpu_count(), max(int(allowed), 1) if allowed.isdecimal() else 4)


def connect(address: str) -> Any:
    """Connect to a Dask scheduler. joblib's ``dask`` backend then uses it."""
    try:
        from distributed import Client

        return Client(address, timeout=10)
    except ImportError:
        raise DiscourseError(
            'A scheduler needs Dask. Install it with pip install ".[dask]".'
        ) from None
    except (OSError, ValueError):
        raise DiscourseError(
            f"No Dask scheduler answers at {address}. Start one, or leave the option out."
        ) from None


def map_in_order(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    jobs: int = 1,
    scheduler: str | None = None,
) -> Iterator[Result]:
    """Like ``map``. Items are drawn a few at a time, so that memory stays flat."""
    if scheduler:
        with connect(scheduler) as client:  # closing it cancels whatever is left
            workers = max(sum(client.nthreads().values()), 1)
            yield from _in_order(partial(client.submit, function, pure=False), items, workers)
    elif jobs > 1:
        with _processes(jobs) as pool:
            yield from _in_order(partial(pool.submit, _interruptible, function), items, jobs)
    else:
        yield from map(function, items)


def _in_order(submit: Callable[[Item], Any], items: Iterable[Item], workers: int) -> Iterator[Any]:
    waiting: deque[Any] = deque()
    for item in items:
        waiting.append(submit(item))
        if len(waiting) > AHEAD * workers:
            yield waiting.popleft().result()
    while waiting:
        yield waiting.popleft().result()


@contextmanager
def _processes(jobs: int) -> Iterator[Any]:
    """Workers with one thread each. Where Python forks them, they start with our imports done."""
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    from threadpoolctl import threadpool_limits

    pool = ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=gc.get_threshold())
    try:
        with threadpool_limits(1):  # or our own idle threads would spin on the workers' cores
            yield pool
    except BrokenExecutor:
        raise DiscourseError(
            "A worker was stopped, perhaps for lack of memory. Use fewer --jobs."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(*gc_threshold: int) -> None:
    from multiprocessing import parent_process
    from threading import Thread

    def leave_with_parent() -> None:
        parent_process().join()  # type: ignore[union-attr]
        os._exit(1)

    Thread(target=leave_with_parent, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ |= dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
    gc.set_threshold(*gc_threshold)


def _interruptible(function: Callable[[Item], Result], item: Item) -> Result:
    """Ctrl-C ends a worker only while it works. Half an answer would leave the pool waiting."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        return function(item)
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
