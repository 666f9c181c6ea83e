"""Label given pairs of units, from a table with the columns unit1 and unit2."""

import csv
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice, tee
from pathlib import Path
from typing import Any

from discourse_core.commands import add_model_options, import_lightgbm_alone
from discourse_core.errors import DiscourseError

BATCH = 500  # rows


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("path", type=Path, nargs="?", default=Path("-"), metavar="PAIRS",
                        help="a TSV or CSV file (default: standard input)")  # fmt: skip
    parser.add_argument("--format", choices=("tsv", "jsonl"), default="tsv", help="default: tsv")
    add_model_options(parser)


def run(options: Namespace) -> int:
    from tqdm import tqdm

    from discourse_core.corpora.pairs import read_pair
    from discourse_core.corpora.tables import read_table
    from discourse_core.improved.labeller import Label
    from discourse_core.parallel import map_in_order
    from discourse_core.parsing.formats import cell, json_line
    from discourse_core.parsing.inputs import Faults, lines_of, name_of
    from discourse_core.parsing.models import Choice
    from discourse_core.parsing.pairs import label_batch

    choice, faults, name = (
        Choice(options.language, options.system, options.model),
        Faults(),
        name_of(options.path),
    )
    import_lightgbm_alone()
    if options.model:
        choice.model("")  # a bad model is one error, not one for each row
    skipped: Counter[str] = Counter()

    def rows() -> Iterator[tuple[int, Any, str]]:
        try:
            for line, row in read_table(
                lines_of(options.path), name, ("unit1", "unit2"), skipped, on_error=faults
            ):
                try:
                    pair = read_pair(place := f"{name} line {line}", row["unit1"], row["unit2"])
                    yield line, pair, choice.language_of(f"{pair.first} {pair.second}", place)
                except DiscourseError as error:
                    faults(error)
        except DiscourseError as error:
            faults(error)

    stream = rows()
    to_print, to_label = tee(iter(lambda: list(islice(stream, BATCH)), []))
    batches = ([row[1:] for row in batch] for batch in to_label)
    labelled = map_in_order(
        partial(label_batch, choice=choice), batches, options.jobs, options.scheduler
    )
    columns = ["line", "unit1", "unit2", *Label._fields]
    table = csv.writer(sys.stdout, delimiter="\t", lineterminator="\n")
    with tqdm(unit="pair", delay=1, disable=sys.stdout.isatty() or None) as bar:
        for at, (labels, batch) in enumerate(zip(labelled, to_print, strict=True)):
            if at == 0 and options.format == "tsv":
                table.writerow(columns)
            for (line, pair, _), label in zip(batch, labels, strict=True):
                values = line, pair.first, pair.second, *label
                if options.format == "tsv":
                    table.writerow(cell(str(value)) for value in values)
                else:
                    print(json_line(dict(zip(columns, values, strict=True))))
            bar.update(len(batch))
    for reason, count in skipped.items():
        print(f"note: {name}: passed over {count:,} {reason}.", file=sys.stderr)
    return faults.status("rows")
