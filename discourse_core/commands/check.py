"""Report what a corpus holds, what will be left out, and any damage."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from discourse_core.commands import add_splits, read_splits
from discourse_core.text.languages import LANGUAGES


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("path", help='a corpus in any known format, "open" or "sample"')
    parser.add_argument("--language", choices=LANGUAGES, help='of "open" or "sample"')
    add_splits(parser)
    parser.add_argument("--column", metavar="NAME", help="for corrected output: as given to parse")
    parser.add_argument("--json", action="store_true", help="print the report as JSON")


def run(options: Namespace) -> None:
    from discourse_core.corpora.damage import inspect
    from discourse_core.corpora.summary import report, summarise
    from discourse_core.parsing.corrections import load_any
    from discourse_core.study.papers import ZH_SUBTYPE_SIZES
    from discourse_core.study.settings import restrict_instances, sense_inventory

    path = Path(options.path) if Path(options.path).exists() else options.path
    corpus = load_any(path, options.language, read_splits(options), options.column)
    if corpus.source != "user":  # any other is inspected as it loads
        inspect(corpus)
    restrict_instances(corpus, sense_inventory(corpus, "auto"))
    if options.json:
        print(json.dumps(summarise(corpus) | {"warnings": corpus.warnings}, ensure_ascii=False))
    else:
        print(report(corpus, ZH_SUBTYPE_SIZES))
