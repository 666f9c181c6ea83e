"""Score a table of predicted labels: a build's, or what ``discourse label`` wrote."""

from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from discourse_core.corpora.corpus import Corpus, Instance
from discourse_core.corpora.disrpt import units_of
from discourse_core.corpora.headers import Cells, column_name
from discourse_core.corpora.senses import spell
from discourse_core.corpora.sheets import open_sheet
from discourse_core.corpora.tables import Row
from discourse_core.document import coarse
from discourse_core.errors import DiscourseError
from discourse_core.evaluation.alignment import match_names
from discourse_core.evaluation.characters import visible
from discourse_core.evaluation.parts import describe_part, part_to_score
from discourse_core.evaluation.summary import Evaluation, summarise_labels

MIN_COUNT = 25  # instances that a subtype needs to be in the book's fine-grained task
BY_LINE = ("document", "line", "predicted")
BY_TEXT = ("unit1", "unit2", "coarse", "fine"), ("unit1txt", "unit2txt", "label")
Labels = dict[tuple[str, int], str]  # by document and line


def level_of(labels: Iterable[str]) -> str:
    return "coarse" if all(label == coarse(label) for label in labels) else "fine"


def gold_levels(corpus: Corpus, names: Collection[str]) -> dict[str, list[Instance]]:
    """The instances of some documents, once for each level at which the corpus labels them."""
    names = set(names)
    own = [instance for instance in corpus.instances if instance.document in names]
    levels = {
        "disrpt": [instance for instance in corpus.disrpt if instance.document in names],
        "coarse": [replace(instance, label=coarse(instance.label)) for instance in own],
        "fine": own if level_of(instance.label for instance in own) == "fine" else [],
    }
    return {level: instances for level, instances in levels.items() if instances}


def score_labels(corpus: Corpus, path: Path, split: str = "") -> Evaluation:
    """Score at the levels that the file's labels have. An instance with no row counts as wrong."""
    found = read_labels(path, corpus)
    names = {name for labels in found.values() for name, _ in labels}
    title, members = part_to_score(corpus, names, split)
    notes = describe_part(title, members, names)
    gold = {level: own for level, own in gold_levels(corpus, members).items() if level in found}
    if "fine" in gold:
        gold["fine"] = _without_rare(gold["fine"], corpus, found["fine"], notes)
    said = {
        level: [found[level].get((i.document, i.line), "") for i in gold[level]] for level in gold
    }
    if not any({i.label for i in gold[level]} & set(said[level]) for level in gold):
        example = (corpus.disrpt or corpus.instances)[0].label
        raise DiscourseError(
            f"{path}: it has none of the labels of {corpus.name} in {title}, such as {example}. "
            "Use the corpus's labels, or their classes."
        )
    if missing := max(labels.count("") for labels in said.values()):
        notes.append(f"instances with no label, which count as wrong: {missing:,}.")
    return summarise_labels(gold, said, notes)


def read_labels(path: Path, corpus: Corpus) -> dict[str, Labels]:
    """A table's labels at each level that it has, matched to the corpus's instances."""
    rows = _read(path)
    if "predicted" in rows[0][1]:
        labels = _match_lines(rows, corpus, path)
        return {level_of(labels.values()): labels}
    found = _match_texts(rows, gold_levels(corpus, corpus.documents))
    if not any(found.values()):
        raise DiscourseError(f"{path}: none of its pairs is in {corpus.name}. Check the gold.")
    return found


def _match_lines(rows: Sequence[Row], corpus: Corpus, path: Path) -> Labels:
    """The labels of a table that names each instance by its document and line."""
    known = {(i.document, str(i.line)): (i.document, i.line) for i in corpus.instances}
    names = match_names({row["document"] for _, row in rows}, {name for name, _ in known})
    labels: Labels = {}
    for line, row in rows:
        key = known.get((names.get(row["document"], ""), row["line"].removesuffix(".0")))
        if key is None or key in labels:
            raise DiscourseError(
                f"{path} line {line}: document {row['document'][:40]!r}, line {row['line'][:10]} is "
                f"{'repeated' if key else f'no instance of {corpus.name}'}. "
                "Use the rows of predictions/zh-*.tsv."
            )
        labels[key] = spell(row["predicted"]).lower()
    return labels


def _read(path: Path) -> list[Row]:
    def columns(header: Cells) -> Sequence[str]:
        names = set(map(column_name, header))
        if "arg1offsets" in names:
            raise DiscourseError(f"{path}: to score a parse, write it with --format jsonl.")
        return next((kind for kind in (BY_LINE, *BY_TEXT) if names >= set(kind)), BY_LINE)

    rows = list(open_sheet(path, columns, Counter()).by_name())
    if not rows:
        raise DiscourseError(f"{path}: the table has no rows. Write the predictions again.")
    return rows


def _match_texts(rows: Sequence[Row], gold: Mapping[str, Sequence[Instance]]) -> dict[str, Labels]:
    """The labels of a table that repeats each pair's text. Equal pairs are taken in order."""

    def key(units: Iterable[str]) -> tuple[str, ...]:
        return tuple(visible(unit).lstrip("'") for unit in units)  # we write '=x for =x

    rels = "unit1txt" in rows[0][1]
    found: dict[str, Labels] = {}
    columns = {"disrpt": "label"} if rels else {"coarse": "coarse", "fine": "fine"}
    for level, column in columns.items():
        waiting: dict[tuple[str, ...], deque[str]] = defaultdict(deque)
        for _, row in rows:
            units = units_of(row) if rels else (row["unit1"], row["unit2"])
            waiting[key(units)].append(spell(row[column]).lower())
        found[level] = {
            (instance.document, instance.line): labels.popleft()
            for instance in gold.get(level, ())
            if (labels := waiting[key((instance.pair.first, instance.pair.second))])
        }
    return found


def _without_rare(
    instances: list[Instance], corpus: Corpus, labels: Labels, notes: list[str]
) -> list[Instance]:
    """Leave out rare subtypes, as the book does, unless the file labels them."""
    counts = Counter(instance.label for instance in corpus.instances)
    labelled = [counts[i.label] for i in instances if (i.document, i.line) in labels]
    floor = min([MIN_COUNT, *labelled])
    kept = [instance for instance in instances if counts[instance.label] >= floor] or instances
    if rare := len(instances) - len(kept):
        notes.append(f"left out: {rare:,} instances of subtypes that have fewer than {floor}.")
    return kept
