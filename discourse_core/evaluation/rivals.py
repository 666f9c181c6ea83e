"""Set a user's own predictions beside ours, with a paired test."""

from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from discourse_core.corpora.corpus import Corpus
from discourse_core.corpora.records import Record, read_records
from discourse_core.corpora.senses import spell
from discourse_core.corpora.tables import read_table
from discourse_core.document import coarse
from discourse_core.errors import DiscourseError
from discourse_core.evaluation.crossval import Task
from discourse_core.evaluation.gold import split_of
from discourse_core.evaluation.intervals import Estimate
from discourse_core.evaluation.reports import LabelReport, ParserReport
from discourse_core.files import read_lines, stream_lines

Rows = dict[str, dict[str, Any]]


def language_of(path: Path) -> str:
    """Parser output is JSON lines, and labels are a table."""
    if not (lines := read_lines(path)):
        raise DiscourseError(f"{path}: the file is empty. Write the predictions again.")
    return "en" if lines[0][1].lstrip().startswith("{") else "zh"


def match_relations(path: Path, corpus: Corpus) -> dict[str, list[Record]]:
    """A file's relations, by the held-out splits that they fall in."""
    records = read_records(path)
    split_of(corpus, records, path)
    members = {split: set(corpus.splits[split]) for split in corpus.held_out}
    for record in records:
        if not any(record.document in names for names in members.values()):
            raise DiscourseError(
                f"{path}: {record.document} is not a held-out document. Leave it out."
            )
    found = {split: [r for r in records if r.document in names] for split, names in members.items()}
    return {split: own for split, own in found.items() if own}


def match_labels(path: Path, corpus: Corpus) -> dict[tuple[str, int], str]:
    """A file's labels, by document and line."""
    known = {(instance.document, str(instance.line)) for instance in corpus.instances}
    labels: dict[tuple[str, int], str] = {}
    for line, row in read_table(
        stream_lines(path), path, ("document", "line", "predicted"), Counter()
    ):
        if (row["document"], row["line"]) not in known or (
            row["document"],
            int(row["line"]),
        ) in labels:
            raise DiscourseError(
                f"{path} line {line}: document {row['document'][:40]!r}, line {row['line'][:10]} is "
                f"repeated, or is no instance of {corpus.name}. Use the rows of predictions/zh-*.tsv."
            )
        labels[row["document"], int(row["line"])] = spell(row["predicted"]).lower()
    return labels


def _row(theirs: Estimate, ours: Estimate) -> dict[str, Any]:
    return {
        "yours": theirs,
        "ours": ours,
        "yours − ours": theirs - ours,
        "p": (theirs - ours).p_value,
    }


def compare_parsers(
    files: Iterable[str], corpus: Corpus, ours: Mapping[str, ParserReport], seed: int
) -> Rows:
    """Parser F1 on each split that a file covers."""
    rows = {}
    for path in map(Path, files):
        for split, records in match_relations(path, corpus).items():
            mine = ours[split]
            theirs = ParserReport(corpus.part(split), None, seed, mine.scorer, mine.senses, records)
            rows[f"{path.name}, {split}"] = _row(theirs.f1(), mine.f1())
    return rows


def compare_labellers(
    files: Iterable[str], corpus: Corpus, ours: Mapping[str, tuple[Task, LabelReport]]
) -> Rows:
    """Accuracy at the level that a file's labels have. An instance with no row counts as wrong."""
    rows = {}
    for path in map(Path, files):
        labels = match_labels(path, corpus)
        level = "coarse" if all(label == coarse(label) for label in labels.values()) else "fine"
        task, mine = ours[level]
        said = np.array([labels.get((i.document, i.line), "") for i in task.instances])
        rows[f"{path.name}, {level}"] = _row(task.report(said).accuracy, mine.accuracy) | {
            "instances with no row": int((said == "").sum())
        }
    return rows
