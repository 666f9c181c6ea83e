"""Find the relations in English or Chinese texts: plain, Markdown, Word, HTML, or a table of them."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from discourse_core.commands import add_model_options
from discourse_core.errors import DiscourseError


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "paths",
        type=Path,
        nargs="*",
        metavar="FILE",
        help="files or folders (default: standard input)",
    )
    add("--column", metavar="NAME", help="a table's column of texts (default: the obvious one)")
    add(
        "--format",
        choices=("text", "jsonl", "csv", "html", "rels"),
        default="text",
        help="default: text",
    )
    add("--connectives", action="store_true", help="find the connectives alone")
    add_model_options(parser)


def run(options: Namespace) -> int:
    from tqdm import tqdm

    from discourse_core.parsing.formats import WRITERS, as_text
    from discourse_core.parsing.inputs import Faults
    from discourse_core.parsing.models import Choice
    from discourse_core.parsing.texts import find_inputs, read_inputs
    from discourse_core.parsing.windows import Result, Window, cut, parse_windows

    if options.connectives and options.format == "rels":
        raise DiscourseError("A .rels row needs both arguments. Choose another --format.")
    choice, faults = Choice(options.language, options.system, options.model), Faults()
    if options.model:
        choice.model("")  # a bad model is one error, not one for each file
    paths = find_inputs(options.paths, options.column, faults)
    size = sum(path.stat().st_size for path in paths if path.is_file())
    bar = tqdm(
        total=size or None, unit="B", unit_scale=True, delay=1, disable=sys.stdout.isatty() or None
    )

    def windows() -> Iterator[Window]:
        for name, pieces, columns in read_inputs(paths, options.column, faults):
            with faults:
                yield from cut(name, pieces, choice, columns)

    done = parse_windows(windows(), choice, options.connectives, options.jobs, options.scheduler)

    def results() -> Iterator[Result]:
        for result in done:
            bar.update(len(result.window.text[slice(*result.window.own)].encode()))
            yield result

    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    writer = (
        partial(as_text, colour=colour) if options.format == "text" else WRITERS[options.format]
    )
    with bar:
        for line in writer(results()):
            print(line)
    return faults.status("inputs")
