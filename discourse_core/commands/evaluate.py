"""Score a shipped or trained model on a corpus, with intervals."""

import json
import sys
import warnings
from argparse import ArgumentParser, Namespace
from pathlib import Path

from discourse_core.commands import add_corpus, add_system, read_corpus


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add_corpus(parser)
    add_system(parser)
    add("--model", type=Path, metavar="FILE", help="a model from discourse train")
    add(
        "--split", metavar="NAME",
        help="a split, fold0 to fold4, all, or a pattern for documents "
        "(default: test, or else the documents that the model was not trained on)",
    )  # fmt: skip
    add("--pairs", action="store_true", help="label a Chinese corpus's pairs, and do not parse it")
    add("--json", action="store_true", help="print the figures as JSON")


def run(options: Namespace) -> None:
    from discourse_core.parsing.evaluating import evaluate

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        found = evaluate(
            read_corpus(options),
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
