"""The ``discourse`` command. Each subcommand imports what it needs only when it runs."""

import argparse
import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from discourse_core.book import has_book, refuse
from discourse_core.commands import add_encoding
from discourse_core.errors import DiscourseError
from discourse_core.files import assuming_encoding

LIBRARY_COMMANDS = ("parse", "label", "train", "check", "download", "score", "evaluate")
BOOK_COMMANDS = ("book", "sweep", "compare", "lab", "students", "mark")
READ_NO_TEXT = ("compare", "lab", "students", "mark")  # the others take --encoding
RUN_KERNELS = ("book", "sweep", "mark")


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="discourse", description="Parse discourse, and rerun the study of two papers."
    )
    subparsers = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name in LIBRARY_COMMANDS + BOOK_COMMANDS:
        if name in BOOK_COMMANDS and not has_book():
            # No option is known here, so with another prefix each is taken as a plain argument.
            absent = subparsers.add_parser(
                name, help="(needs the book's package)", prefix_chars="+", add_help=False
            )
            absent.add_argument("ignored", nargs="*")
            absent.set_defaults(
                run=lambda given: refuse(f"discourse {given.command}"), encoding=None
            )
            continue
        package = "discourse_book" if name in BOOK_COMMANDS else "discourse_core"
        module = import_module(f"{package}.commands.{name}")
        command = subparsers.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.configure(command)
        if name not in READ_NO_TEXT:
            add_encoding(command)
        command.set_defaults(run=module.run, encoding=None)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    options = make_parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    if options.command in RUN_KERNELS:  # so that those stop too
        signal.signal(signal.SIGTERM, signal.default_int_handler)
    gc.set_threshold(100_000)  # a corpus is millions of small objects, all of which stay alive
    try:
        with assuming_encoding(options.encoding):
            return options.run(options) or 0
    except BrokenPipeError:  # the reader, such as head, has all that it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (DiscourseError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return 130
