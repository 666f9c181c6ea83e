"""Write the students' notebooks, without the solutions."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="where to write them")


def run(options: Namespace) -> None:
    from discourse_core.course.students import write_student_notebooks

    print(f"Wrote {len(write_student_notebooks(options.folder))} notebooks to {options.folder}")
