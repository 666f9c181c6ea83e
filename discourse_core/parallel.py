"""Spread work over the cores of this machine, or over a Dask cluster."""

import gc
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from discourse_core.errors import DiscourseError

Item = TypeVar("Item")
Result = TypeVar("Result")
AHEAD = 3  # items for each worker, so that none of them waits for the next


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
    if jobs == 1 and not scheduler:
        yield from map(function, items)
        return
    with connect(scheduler) if scheduler else _processes(jobs) as pool:
        options = {"pure": False} if scheduler else {}
        workers = max(sum(pool.nthreads().values()), 1) if scheduler else jobs
        waiting: deque[Any] = deque()
        try:
            for item in items:
                waiting.append(pool.submit(function, item, **options))
                if len(waiting) > AHEAD * workers:
                    yield waiting.popleft().result()
            while waiting:
                yield waiting.popleft().result()
        finally:
            for future in waiting:
                future.cancel()


def _processes(jobs: int) -> Any:
    from joblib.externals.loky import ProcessPoolExecutor

    one_thread = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
    return ProcessPoolExecutor(
        jobs, initializer=gc.set_threshold, initargs=gc.get_threshold(), env=one_thread
    )
