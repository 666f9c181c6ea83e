"""Find the relations in English or Chinese texts: plain, Markdown, Word, HTML, or a table of them."""

import os
import re
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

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
        choices=("text", "jsonl", "csv", "html", "rels", "annotator"),
        default="text",
        help="default: text",
    )
    add("--out", type=Path, metavar="DIR", help="the folder for --format annotator")
    add("--markdown", action="store_true", help="read every text as a .md file is read")
    add("--connectives", action="store_true", help="find the connectives alone")
    add_model_options(parser)


def run(options: Namespace) -> int:
    from tqdm import tqdm

    from discourse_core.parsing import formats
    from discourse_core.parsing.annotator import write_project
    from discourse_core.parsing.disrpt import as_rels, rels_row
    from discourse_core.parsing.inputs import Faults, note_skipped
    from discourse_core.parsing.models import Choice
    from discourse_core.parsing.parsed import gather
    from discourse_core.parsing.texts import find_inputs, read_inputs
    from discourse_core.parsing.windows import Result, Window, cut, in_whole, parse_windows

    if options.connectives and options.format in ("rels", "annotator"):
        raise DiscourseError("That format needs both arguments. Choose another --format.")
    if (options.format == "annotator") != bool(options.out):
        raise DiscourseError(
            "--format annotator writes a folder, and goes with --out DIR. "
            "The other formats print: save them with > FILE."
        )
    choice, faults = Choice(options.language, options.system, options.model), Faults()
    if options.model:
        choice.model("")  # a bad model is one error, not one for each file
    paths = find_inputs(options.paths, options.column, faults)
    size = sum(path.stat().st_size for path in paths if path.is_file())
    bar = tqdm(
        total=size or None, unit="B", unit_scale=True, delay=1, disable=sys.stdout.isatty() or None
    )

    def windows() -> Iterator[Window]:
        for name, pieces, columns, markdown in read_inputs(paths, options.column, faults):
            with faults:
                yield from cut(name, pieces, choice, columns, markdown or options.markdown)

    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")

    def as_project(results: Iterable[Result]) -> Iterator[str]:
        yield f"Texts written to {options.out}: {write_project(gather(results), options.out):,}."

    halves: dict[str, Any] = {
        "text": (partial(formats.text_row, colour=colour), formats.as_text),
        "jsonl": (formats.json_row, formats.as_jsonl),
        "csv": (formats.csv_row, formats.as_csv),
        "html": (in_whole, formats.as_html),
        "rels": (rels_row, as_rels),
        "annotator": (in_whole, as_project),
    }
    describe, write = halves[options.format]

    left_out: dict[str, Counter[str]] = defaultdict(Counter)  # by file

    def results() -> Iterator[Result]:
        for result in parse_windows(
            windows(), choice, options.connectives, describe, options.jobs, options.scheduler
        ):
            bar.update(len(result.window.text[slice(*result.window.own)].encode()))
            if result.left_out:
                left_out[re.sub(r":\d+$", "", result.window.name)] += result.left_out
            yield result

    with bar:
        for line in write(results()):
            print(line)
    for name, counts in left_out.items():
        note_skipped(name, counts)
    return faults.status("inputs")
