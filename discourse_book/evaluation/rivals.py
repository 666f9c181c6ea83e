"""Set a user's own predictions beside ours, with a paired test."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from discourse_core.corpora.corpus import Corpus
from discourse_core.corpora.records import Record, holds_labels, read_located
from discourse_core.errors import DiscourseError
from discourse_core.evaluation.crossval import Task
from discourse_core.evaluation.gold import align_with
from discourse_core.evaluation.intervals import Estimate
from discourse_core.evaluation.labels import Labels, read_labels
from discourse_core.evaluation.reports import LabelReport, ParserReport
from discourse_core.files import read_lines
from discourse_core.text.languages import CHINESE, ENGLISH

Rows = dict[str, dict[str, Any]]


def language_of(path: Path) -> str:
    """The book compares English parsers, and Chinese labellers."""
    if not (lines := read_lines(path)):
        raise DiscourseError(f"{path}: the file is empty. Write the predictions again.")
    if holds_labels(path):
        return CHINESE.code
    if f'"Language": "{CHINESE.code}"' in lines[0][1]:
        raise DiscourseError(
            f"{path}: the book compares Chinese labels, not parses. Use discourse score for these."
        )
    return ENGLISH.code


def match_relations(path: Path, corpus: Corpus) -> dict[str, list[Record]]:
    """A file's relations on the corpus's tokens, by the held-out splits that they fall in."""
    split_of = {name: split for split in corpus.held_out for name in corpus.splits[split]}
    found = defaultdict(list)
    for record in align_with(corpus, read_located(path), path):
        if record.document not in split_of:
            raise DiscourseError(
                f"{path}: {record.document} is not a held-out document. Leave it out."
            )
        found[split_of[record.document]].append(record)
    return {split: found[split] for split in corpus.held_out if split in found}


def match_labels(path: Path, corpus: Corpus) -> dict[str, Labels]:
    """A file's labels, at those of the book's two levels that it has."""
    found = read_labels(path, corpus)
    if "disrpt" in found:
        raise DiscourseError(f"{path}: the book has no DISRPT labels for it. Use discourse score.")
    return {level: labels for level, labels in found.items() if labels}


def _row(theirs: Estimate, ours: Estimate) -> dict[str, Any]:
    gain = theirs - ours
    return {"yours": theirs, "improved": ours, "yours − improved": gain, "p": gain.p_value}


def compare_parsers(files: Iterable[str], corpus: Corpus, ours: Mapping[str, ParserReport]) -> Rows:
    """Parser F1 on each split that a file covers."""
    rows = {}
    for path in map(Path, files):
        for split, records in match_relations(path, corpus).items():
            mine = ours[split]
            theirs = ParserReport(
                corpus.part(split), scorer=mine.scorer, senses=mine.senses, records=records
            )
            silent = set(corpus.splits[split]) - {record.document for record in records}
            rows[f"{path.name}, {split}"] = _row(theirs.f1(), mine.f1()) | {
                "documents with no prediction": len(silent)
            }
    return rows


def compare_labellers(
    files: Iterable[str], corpus: Corpus, ours: Mapping[str, tuple[Task, LabelReport]]
) -> Rows:
    """Accuracy at each level that a file's labels have. An instance with no row counts as wrong."""
    rows = {}
    for path in map(Path, files):
        for level, labels in match_labels(path, corpus).items():
            task, mine = ours[level]
            said = np.array([labels.get((i.document, i.line), "") for i in task.instances])
            silent = {"instances with no row": int((said == "").sum())}
            rows[f"{path.name}, {level}"] = _row(task.report(said).accuracy, mine.accuracy) | silent
    return rows
