"""What became of each gold relation, and whether probabilities can be believed."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from discourse_core.corpora.records import Record
from discourse_core.evaluation.reports import ParserReport
from discourse_core.evaluation.scorer import what_counts

FATES = ("right", "wrong sense", "Arg1 wrong", "Arg2 wrong", "both arguments wrong", "not found")


def _words(report: ParserReport, record: Record) -> tuple[frozenset[int], ...]:
    return what_counts("arg12", record, report.punctuation)[1]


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
        truth, said = _words(report, gold), _words(report, guess)
        fate = {
            (True, True): "right" if guess.senses[0] in gold.senses else "wrong sense",
            (False, True): "Arg1 wrong",
            (True, False): "Arg2 wrong",
            (False, False): "both arguments wrong",
        }[truth[0] == said[0], truth[1] == said[1]]
        found.append((fate, at))
    return found


def count_fates(report: ParserReport) -> dict[str, dict[str, int]]:
    """How many explicit and non-explicit gold relations met each fate."""
    explicit = (gold.explicit for gold in report.gold)
    counts = Counter(zip((fate for fate, _ in fates(report)), explicit, strict=True))
    return {f: {"explicit": counts[f, True], "non-explicit": counts[f, False]} for f in FATES}


def funnel(report: ParserReport) -> dict[str, dict[str, Any]]:
    """The share of the gold explicit relations that clears each of a pipeline's hurdles in turn."""
    hurdles = {
        "connective found": set(FATES) - {"not found"},
        "+ both arguments right": {"right", "wrong sense"},
        "+ sense right": {"right"},
    }
    met = zip(report.gold, fates(report), strict=True)
    outcomes = [(gold.document, fate) for gold, (fate, _) in met if gold.explicit]
    documents, rows, before = [name for name, _ in outcomes], {}, 1.0
    for hurdle, cleared in hurdles.items():
        share = report.bootstrap.share(documents, [fate in cleared for _, fate in outcomes])
        passed = share.value / before if before else None
        rows[hurdle], before = {"of those that got this far": passed, "of all": share}, share.value
    return rows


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
