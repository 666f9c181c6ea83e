"""Run a folder of hand-ins, and write a sheet of their marks and written answers."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from discourse_core.commands import positive


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, help="the hand-ins; their code runs with your rights")
    add(
        "--out", type=Path, metavar="FILE", help="a new CSV file (default: marks.csv in the folder)"
    )
    add("--timeout", type=positive, default=120, help="seconds for each cell (default: 120)")


def run(options: Namespace) -> None:
    from discourse_book.course.marking.sheet import mark_folder

    sheet = mark_folder(options.folder.expanduser(), options.out, options.timeout)
    print(f"The marks are in {sheet}")
