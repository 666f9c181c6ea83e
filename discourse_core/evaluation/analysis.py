"""What became of each gold relation, and whether probabilities can be believed."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from discourse_core.corpora.records import Record
from discourse_core.evaluation.reports import ParserReport

FATES = ("right", "wrong sense", "Arg1 wrong", "Arg2 wrong", "both arguments wrong", "not found")


def _words(report: ParserReport, record: Record) -> tuple[frozenset[int], ...]:
    return tuple(
        frozenset(a) - report.punctuation[record.document] for a in (record.arg1, record.arg2)
    )


def fates(report: ParserReport) -> list[tuple[str, int | None]]:
    """Each gold relation's fate, and the index of the prediction that was aimed at it.

    That is one with its connective or, if it is not explicit, one whose Arg2 starts at its own.
    """

    def aim(record: Record) -> object:
        start = min(_words(report, record)[1], default=-1)
        return record.document, record.explicit, record.connective if record.explicit else start

    aimed = {aim(record): at for at, record in enumerate(report.predicted)}
    found: list[tuple[str, int | None]] = []
    for gold in report.gold:
        if (at := aimed.get(aim(gold))) is None:
            found.append(("not found", None))
            continue
        guess = report.predicted[at]
        first, second = (
            a != b for a, b in zip(_words(report, gold), _words(report, guess), strict=True)
        )
        wrong = 1 + first + 2 * second
        found.append((FATES[0 if wrong == 1 and guess.senses[0] in gold.senses else wrong], at))
    return found


def reliability(
    report: ParserReport, probabilities: Sequence[Any], bins: int = 5
) -> dict[str, dict[str, Any]]:
    """For each band of stated probability, how often the prediction was in fact right."""
    truth: dict[object, set[str]] = defaultdict(set)
    for gold in report.gold:
        truth[gold.document, _words(report, gold)].update(gold.senses)
    right = np.array(
        [r.senses[0] in truth[r.document, _words(report, r)] for r in report.predicted]
    )
    stated, owners = np.array(probabilities), np.array([r.document for r in report.predicted])
    band = np.minimum((stated * bins).astype(int), bins - 1)
    return {
        f"{at / bins:.1f} to {(at + 1) / bins:.1f}": {
            "predictions": int((band == at).sum()),
            "mean stated": float(stated[band == at].mean()),
            "share right": report.bootstrap.share(owners[band == at].tolist(), right[band == at]),
        }
        for at in np.unique(band).tolist()
    }
