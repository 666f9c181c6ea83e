"""Run a notebook with every combination of some parameters."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from discourse_core.commands import positive
from discourse_core.errors import DiscourseError


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("notebook", help="one of the book's, such as zh_coarse, or the path of your own")
    add("--vary", nargs="+", action="append", default=[], metavar=("NAME", "VALUE"),
        help="a parameter, and the values to try")  # fmt: skip
    add("-p", "--parameter", nargs=2, action="append", default=[], metavar=("NAME", "VALUE"),
        help="a parameter that is the same in every run")  # fmt: skip
    add("--out", type=Path, default=Path("runs"), metavar="DIR", help="default: runs")
    add("--jobs", type=positive, help="runs at a time (default: one a core, up to 4)")
    add("--scheduler", metavar="ADDRESS", help="send the runs to this Dask scheduler")


def run(options: Namespace) -> None:
    from discourse_book.publishing.sweep import sweep

    names = [name for name, *_ in options.vary + options.parameter]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise DiscourseError(f"Parameter {repeated[0]} is given twice. Give it once.")
    vary, fixed = {name: values for name, *values in options.vary}, dict(options.parameter)
    folders = sweep(options.notebook, vary, options.out, fixed, options.jobs, options.scheduler)
    print(*folders, sep="\n")
