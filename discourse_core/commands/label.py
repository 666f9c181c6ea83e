"""Label given pairs of units, from a table with the columns unit1 and unit2, or a .rels file."""

import csv
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from discourse_core.commands import add_model_options
from discourse_core.errors import DiscourseError
from discourse_core.files import STDIN, name_of

UNITS = ("unit1", "unit2")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("path", type=Path, nargs="?", default=STDIN, metavar="PAIRS",
                        help="a CSV, TSV, Excel or .rels file (default: standard input)")  # fmt: skip
    parser.add_argument(
        "--format", choices=("tsv", "jsonl", "rels"), help="default: tsv, or rels for a .rels file"
    )
    add_model_options(parser)


def run(options: Namespace) -> int:
    from tqdm import tqdm

    from discourse_core.corpora.sheets import open_sheet
    from discourse_core.improved.labeller import Label
    from discourse_core.parsing.formats import cell, json_line
    from discourse_core.parsing.inputs import Faults, note_skipped
    from discourse_core.parsing.kinds import refuse_unread
    from discourse_core.parsing.models import Choice
    from discourse_core.parsing.pairs import Row, label_rows, to_label

    choice, faults = Choice(options.language, options.system, options.model), Faults()
    if options.model:
        choice.model("")  # a bad model is one error, not one for each row
    is_rels = options.path.suffix.lower() == ".rels"
    form = options.format or ("rels" if is_rels else "tsv")
    if form == "rels":
        from discourse_core.parsing.disrpt import relabel

        print(*relabel(options.path, choice, options.jobs, options.scheduler), sep="\n")
        return 0
    if is_rels:
        raise DiscourseError("A .rels file is labelled in its own format. Leave --format out.")
    refuse_unread(options.path)
    skipped: Counter[str] = Counter()
    name, sheet = name_of(options.path), open_sheet(options.path, UNITS, skipped, faults)

    def rows() -> Iterator[Row]:
        with faults:
            for line, row in sheet.by_name():
                with faults:
                    yield to_label(row["unit1"], row["unit2"], f"{name} line {line}", choice, line)

    labelled = label_rows(rows(), choice, options.jobs, options.scheduler)
    columns = ["line", *UNITS, *Label._fields, "language"]
    table = csv.writer(sys.stdout, delimiter="\t", lineterminator="\n")
    if form == "tsv":
        table.writerow(columns)
    for row, label in tqdm(labelled, unit="pair", delay=1, disable=sys.stdout.isatty() or None):
        values = row.line, row.pair.first, row.pair.second, *label, row.language
        if form == "tsv":
            table.writerow(cell(str(value)) for value in values)
        else:
            print(json_line(dict(zip(columns, values, strict=True))))
    note_skipped(name, skipped)
    return faults.status("rows")
