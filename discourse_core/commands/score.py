"""Score predicted relations, or predicted labels, against a corpus or a CoNLL relations file."""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from discourse_core.commands import add_corpus, read_corpus
from discourse_core.errors import DiscourseError


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add_corpus(parser, "GOLD")
    add("predicted", type=Path, help="relations as JSON lines, or a table of labels")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--official", action="store_true", help="the shared task's figures")
    mode.add_argument("--partial", action="store_true", help="match arguments at token F1 0.7")
    add(
        "--split", default="", metavar="NAME",
        help="a split, fold0 to fold4, all, a pattern for documents, or predicted "
        "(default: the part that holds the predicted documents)",
    )  # fmt: skip
    add("--json", action="store_true", help="print the figures as JSON")


def run(options: Namespace) -> None:
    from discourse_core.corpora.records import holds_labels

    if options.predicted.is_dir():
        raise DiscourseError(f"{options.predicted} is a folder. Give the gold, then one file.")
    scorer = _score_labels if holds_labels(options.predicted) else _score_relations
    notes, figures, text = scorer(options)
    for note in notes:
        print(f"note: {note}", file=sys.stderr)
    print(json.dumps(figures) if options.json else text)


def _score_relations(options: Namespace) -> tuple[list[str], object, str]:
    from discourse_core.corpora.records import holds_labels
    from discourse_core.evaluation.gold import read_sides
    from discourse_core.evaluation.official import score_official
    from discourse_core.evaluation.scorer import score

    path = Path(options.corpus)  # a file of CoNLL relations needs no text
    source = path if path.is_file() and not holds_labels(path) else read_corpus(options)
    gold, predicted, punctuation, notes = read_sides(
        source, options.predicted, options.official, options.split
    )
    if options.official:
        scores = score_official(gold, predicted)
    else:
        scores = score(gold, predicted, punctuation, options.partial)
    lines = []
    for subset, measures in scores.items():
        lines.append(f"{subset:<14}{'P':>8}{'R':>8}{'F1':>8}")
        for measure, figures in measures.items():
            lines.append(f"  {measure:<12}" + "".join(f"{figure:8.4f}" for figure in figures))
    return notes, scores, "\n".join(lines)


def _score_labels(options: Namespace) -> tuple[list[str], object, str]:
    from discourse_core.evaluation.labels import score_labels

    if options.official or options.partial:
        raise DiscourseError(
            f"{options.predicted} is not JSON lines, so it is read as a table of labels. "
            "--official and --partial are for relations, as parse --format jsonl writes them."
        )
    found = score_labels(read_corpus(options), options.predicted, options.split)
    return found.notes, found.to_json(), str(found)
