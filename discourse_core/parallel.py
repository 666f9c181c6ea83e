"""Spread work over the cores of this machine, or over a Dask cluster, through joblib."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from discourse_core.errors import DiscourseError

Item = TypeVar("Item")
Result = TypeVar("Result")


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
    from contextlib import nullcontext
    from itertools import islice

    from joblib import Parallel, delayed, effective_n_jobs, parallel_config

    backend, jobs = ("dask", -1) if scheduler else ("loky", jobs)
    with connect(scheduler) if scheduler else nullcontext(), parallel_config(backend, n_jobs=jobs):
        items, window = iter(items), 8 * effective_n_jobs(jobs)
        with Parallel() as parallel:
            while batch := list(islice(items, window)):
                yield from parallel(delayed(function)(item) for item in batch)
