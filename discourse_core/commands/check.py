"""Report what a corpus holds, what will be left out, and any damage."""

import json
from argparse import ArgumentParser, Namespace

from discourse_core.commands import add_corpus, add_splits, read_corpus, read_splits


def configure(parser: ArgumentParser) -> None:
    add_corpus(parser)
    add_splits(parser)
    parser.add_argument("--json", action="store_true", help="print the report as JSON")


def run(options: Namespace) -> None:
    from discourse_core.corpora.damage import inspect
    from discourse_core.corpora.schemes import restrict_instances, sense_inventory
    from discourse_core.corpora.summary import report, summarise

    corpus = read_corpus(options, read_splits(options))
    if corpus.source != "user":  # any other is inspected as it loads
        corpus = inspect(corpus)
    corpus = restrict_instances(corpus, sense_inventory(corpus, "auto"))
    if options.json:
        print(json.dumps(summarise(corpus) | {"warnings": corpus.cautions}, ensure_ascii=False))
    else:
        print(report(corpus))
