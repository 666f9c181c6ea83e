"""Write the course for students: every notebook, without the solutions."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from shlex import quote


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="where to write it")


def run(options: Namespace) -> None:
    from discourse_book.publishing.prose import recorded_pages
    from discourse_book.publishing.students import START, needs_upgrade, write_course

    folder = options.folder.expanduser()
    written, kept = write_course(folder, recorded_pages())
    print(f"Wrote {len(written)} notebooks to {folder}. Begin with {START}.")
    for name in kept:
        print(
            f"Kept {folder / name}, which may hold someone's work. Move it away to get a fresh copy."
        )
    if any(needs_upgrade(folder / name) for name in kept):
        print(
            "Some of those are from an earlier release, and will not run as they are. To mend "
            f"their imports and keep your work: python -m discourse_book.upgrade {quote(str(folder))}"
        )
