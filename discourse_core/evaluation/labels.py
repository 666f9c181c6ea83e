"""Score a table of predicted labels, such as a build's ``zh-improved-coarse.tsv``."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from discourse_core.corpora.corpus import Corpus, Instance
from discourse_core.corpora.senses import spell
from discourse_core.corpora.tables import read_table
from discourse_core.document import coarse
from discourse_core.errors import DiscourseError
from discourse_core.evaluation.alignment import match_names
from discourse_core.evaluation.parts import describe_part, part_to_score
from discourse_core.evaluation.reports import LabelReport
from discourse_core.evaluation.summary import Evaluation, label_figures
from discourse_core.files import stream_lines

MIN_COUNT = 25  # instances that a subtype needs to be in the book's fine-grained task


def level_of(labels: Iterable[str]) -> str:
    return "coarse" if all(label == coarse(label) for label in labels) else "fine"


def match_labels(path: Path, corpus: Corpus) -> dict[tuple[str, int], str]:
    """A file's labels, by document and line."""
    known = {(i.document, str(i.line)): (i.document, i.line) for i in corpus.instances}
    rows = list(read_table(stream_lines(path), path, ("document", "line", "predicted"), Counter()))
    names = match_names({row["document"] for _, row in rows}, {name for name, _ in known})
    labels: dict[tuple[str, int], str] = {}
    for line, row in rows:
        key = known.get((names.get(row["document"], ""), row["line"].removesuffix(".0")))
        if key is None or key in labels:
            raise DiscourseError(
                f"{path} line {line}: document {row['document'][:40]!r}, line {row['line'][:10]} is "
                f"{'repeated' if key else f'no instance of {corpus.name}'}. "
                "Use the rows of predictions/zh-*.tsv."
            )
        labels[key] = spell(row["predicted"]).lower()
    if not labels:
        raise DiscourseError(f"{path}: the table has no rows. Write the predictions again.")
    return labels


def report_labels(
    instances: Sequence[Instance], gold: Sequence[str], said: Sequence[str]
) -> tuple[LabelReport, NDArray[np.str_]]:
    """A report, and the instances' types, as ``label_figures`` takes them."""
    report = LabelReport(gold, said, [instance.document for instance in instances])
    return report, np.array([instance.type for instance in instances])


def score_labels(corpus: Corpus, path: Path, split: str = "") -> Evaluation:
    """Score at the level that the file's labels have. An instance with no row counts as wrong."""
    labels = match_labels(path, corpus)
    level, names = level_of(labels.values()), {name for name, _ in labels}
    title, members = part_to_score(corpus, names, split)
    notes, chosen = describe_part(title, members, names), set(members)
    instances = [instance for instance in corpus.instances if instance.document in chosen]
    if level == "fine":  # leave out rare subtypes, as the book does, unless the file labels them
        counts = Counter(instance.label for instance in corpus.instances)
        floor = min(
            MIN_COUNT,
            *(counts[i.label] for i in corpus.instances if (i.document, i.line) in labels),
        )
        if rare := sum(counts[instance.label] < floor for instance in instances):
            notes.append(f"left out: {rare:,} instances of subtypes that have fewer than {floor}.")
        instances = [instance for instance in instances if counts[instance.label] >= floor]
    if not instances:
        raise DiscourseError(
            f"{corpus.name} has no labelled pairs in {title}. Choose another split."
        )
    gold = [coarse(i.label) if level == "coarse" else i.label for i in instances]
    said = [labels.get((i.document, i.line), "") for i in instances]
    if not set(said) & set(gold):
        raise DiscourseError(
            f"{path}: none of its labels is one of the corpus's, such as {gold[0]}. Use those names."
        )
    if missing := said.count(""):
        notes.append(f"{missing:,} of {len(said):,} instances have no label, and count as wrong.")
    return Evaluation(label_figures({level: report_labels(instances, gold, said)}), notes)
