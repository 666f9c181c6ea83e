"""Find the relations in raw English or Chinese text."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path

from discourse_core.commands import add_model_options, import_lightgbm_alone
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
    add("--format", choices=("text", "jsonl", "html", "rels"), default="text", help="default: text")
    add("--connectives", action="store_true", help="find the connectives alone")
    add_model_options(parser)


def run(options: Namespace) -> int:
    from tqdm import tqdm

    from discourse_core.parallel import map_in_order
    from discourse_core.parsing.formats import WRITERS, as_text
    from discourse_core.parsing.inputs import Faults, find_texts, lines_of, name_of
    from discourse_core.parsing.models import Choice
    from discourse_core.parsing.windows import Window, batches, cut, parse_batch

    if options.connectives and options.format == "rels":
        raise DiscourseError("A .rels row needs both arguments. Choose another --format.")
    choice, faults = Choice(options.language, options.system, options.model), Faults()
    import_lightgbm_alone()
    if options.model:
        choice.model("")  # a bad model is one error, not one for each file
    paths = find_texts(options.paths, faults)
    size = sum(path.stat().st_size for path in paths if path.is_file())
    bar = tqdm(
        total=size or None, unit="B", unit_scale=True, delay=1, disable=sys.stdout.isatty() or None
    )

    def windows() -> Iterator[Window]:
        for path in paths:
            try:
                yield from cut(name_of(path), lines_of(path), choice)
            except DiscourseError as error:
                faults(error)

    work = partial(parse_batch, choice=choice, connectives=options.connectives)
    done = chain.from_iterable(
        map_in_order(work, batches(windows()), options.jobs, options.scheduler)
    )

    def results() -> Iterator:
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
