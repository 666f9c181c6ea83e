"""Score predicted relations against gold."""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("gold", type=Path, help="a CoNLL relations file, or a corpus folder")
    parser.add_argument("predicted", type=Path, help="CoNLL system output, one relation a line")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--official", action="store_true", help="the shared task's figures")
    mode.add_argument("--partial", action="store_true", help="match arguments at token F1 0.7")
    parser.add_argument("--json", action="store_true", help="print [P, R, F1] as JSON")


def run(options: Namespace) -> None:
    from discourse_core.evaluation.gold import read_sides
    from discourse_core.evaluation.official import score_official
    from discourse_core.evaluation.scorer import score

    gold, predicted, punctuation, notes = read_sides(
        options.gold, options.predicted, options.official
    )
    for note in notes:
        print(f"note: {note}", file=sys.stderr)
    if options.official:
        scores = score_official(gold, predicted)
    else:
        scores = score(gold, predicted, punctuation, options.partial)
    if options.json:
        print(json.dumps(scores))
        return
    for subset, measures in scores.items():
        print(f"{subset:<14}{'P':>8}{'R':>8}{'F1':>8}")
        for measure, figures in measures.items():
            print(f"  {measure:<12}" + "".join(f"{figure:8.4f}" for figure in figures))
