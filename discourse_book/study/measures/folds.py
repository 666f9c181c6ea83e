"""What the Chinese chapters measure on folds. Folds 0 to 2 were used for our design choices."""

from discourse_book.study.measures.classes import accuracy_by_slice
from discourse_core.corpora.corpus import Corpus, Part
from discourse_core.corpora.written import as_written
from discourse_core.document import EXPLICIT
from discourse_core.evaluation.crossval import Task
from discourse_core.evaluation.intervals import Estimate
from discourse_core.evaluation.protocols import Predicts
from discourse_core.evaluation.reports import LabelReport, ParserReport

FIRST_UNTOUCHED = 3  # the first fold that played no part in any choice


def written_fold(corpus: Corpus, fold: int = 4, folds: int = 5) -> Part:
    """One fold of a Chinese corpus, as people write it. The shipped parsers never saw fold 4."""
    fold_of = corpus.folds(folds)
    return as_written(corpus.select(name for name in corpus.documents if fold_of[name] == fold))


def score_fold(parser: Predicts, corpus: Corpus, fold: int = 4, folds: int = 5) -> ParserReport:
    """A Chinese parser on the English measure: from raw text, all relations, full senses."""
    part = written_fold(corpus, fold, folds)
    return ParserReport(part, parser.predict(part.documents))


def gains_by_slice(
    task: Task, before: LabelReport, after: LabelReport
) -> dict[str, list[Estimate]]:
    """Two labellers' accuracy on each kind of relation and group of folds, and then their macro F1."""
    slices = {
        "explicit": task.types == EXPLICIT,
        "non-explicit": task.types != EXPLICIT,
        "folds used for choices": task.folds < FIRST_UNTOUCHED,
        "the later folds": task.folds >= FIRST_UNTOUCHED,
    }
    table = accuracy_by_slice(task, {"before": before, "after": after}, slices)
    rows = {name: [row["before"], row["after"]] for name, row in table.items()}
    rows["macro F1"] = [before.macro(), after.macro()]
    return {name: [old, new, new - old] for name, (old, new) in rows.items()}
