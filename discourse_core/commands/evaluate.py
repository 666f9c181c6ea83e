"""Score a shipped or trained model on a corpus, with intervals."""

import json
import sys
import warnings
from argparse import ArgumentParser, Namespace
from pathlib import Path

from discourse_core.commands import add_system
from discourse_core.text.languages import LANGUAGES


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("corpus", help='a corpus in any known format, "open" or "sample"')
    add_system(parser)
    add("--model", type=Path, metavar="FILE", help="a model from discourse train")
    add(
        "--split", metavar="NAME",
        help="a split, fold0 to fold4, all, or a pattern for documents "
        "(default: test, or else the documents that the model was not trained on)",
    )  # fmt: skip
    add("--pairs", action="store_true", help="label a Chinese corpus's pairs, and do not parse it")
    add("--language", choices=LANGUAGES, help="default: the corpus's")
    add("--column", metavar="NAME", help="for corrected output: the --column that parse was given")
    add("--json", action="store_true", help="print the figures as JSON")


def run(options: Namespace) -> None:
    from discourse_core.parsing.corrections import load_any
    from discourse_core.parsing.evaluating import evaluate

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        found = evaluate(
            load_any(options.corpus, options.language, column=options.column),
            options.system,
            options.model,
            options.split,
            options.language,
            options.pairs,
        )
    for note in found.notes:
        print(f"note: {note}", file=sys.stderr)
    for warning in caught:
        print(f"warning: {warning.message}", file=sys.stderr)
    print(json.dumps(found.to_json()) if options.json else found)
