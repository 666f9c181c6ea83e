"""The ``discourse`` command. Each subcommand imports what it needs only when it runs."""

import argparse
import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from discourse_core.commands import add_encoding
from discourse_core.errors import DiscourseError
from discourse_core.files import assuming_encoding

COMMANDS = {
    "discourse_core": ("parse", "label", "train", "check", "download", "score", "evaluate"),
    "discourse_book": ("book", "sweep", "compare", "lab", "students", "mark"),
}
READ_NO_TEXT = ("compare", "lab", "students", "mark")  # the others take --encoding
RUN_KERNELS = ("book", "sweep", "mark")


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="discourse", description="Parse discourse, and rerun the study of two papers."
    )
    subparsers = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for package, name in ((p, name) for p, names in COMMANDS.items() for name in names):
        module = import_module(f"{package}.commands.{name}")
        command = subparsers.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.configure(command)
        if name not in READ_NO_TEXT:
            add_encoding(command)
        command.set_defaults(run=module.run, encoding=None)
    options = parser.parse_args(arguments)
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
