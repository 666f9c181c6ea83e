"""Score a trained model on a corpus, and notice if it was trained on that corpus."""

import warnings
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path

from tqdm import tqdm

from discourse_core.corpora.corpus import Corpus, Part
from discourse_core.corpora.disrpt import LABELS
from discourse_core.corpora.written import as_written
from discourse_core.document import UnitPair
from discourse_core.errors import DiscourseError
from discourse_core.evaluation.gold import foreign_senses
from discourse_core.evaluation.labels import gold_levels
from discourse_core.evaluation.parts import choose_part, describe_part
from discourse_core.evaluation.reports import ParserReport
from discourse_core.evaluation.summary import Evaluation, parser_figures, summarise_labels
from discourse_core.improved.labeller import Label
from discourse_core.parsing.api import parse_many
from discourse_core.parsing.corrections import load_any
from discourse_core.parsing.disrpt import choose_label
from discourse_core.parsing.models import Choice
from discourse_core.parsing.pairs import Row, label_rows
from discourse_core.parsing.storage import Model, text_digest
from discourse_core.parsing.systems import DEFAULT
from discourse_core.text.languages import LANGUAGES

_AT_LEVEL: dict[str, Callable[[UnitPair, Label], str]] = {
    "coarse": lambda _, label: label.coarse,
    "fine": lambda _, label: label.fine,
    "disrpt": lambda pair, label: choose_label(pair, label.fine),
}
_progress = partial(tqdm, delay=2, disable=None, leave=False)


def evaluate(
    corpus: str | Path | Corpus,
    system: str = DEFAULT,
    model: str | Path | None = None,
    split: str | None = None,
    language: str | None = None,
    pairs: bool = False,
) -> Evaluation:
    """Score a shipped ``system``, or a ``model`` file, on a corpus in any format that we read.

    Running text is parsed from the raw text. Pairs of units are labelled, and ``pairs`` asks for
    that on a Chinese corpus that has both. ``split`` is a split's name, ``fold0`` to ``fold4``,
    ``all``, or a pattern for documents. The default is the corpus's test split or, if it has none,
    the documents that the model was not trained on. Scoring on training documents gives a warning.

    >>> from discourse_core import evaluate
    >>> evaluate("sample", language="en").table().columns.tolist()
    ['P', 'R', 'F1', 'low', 'high']
    """
    if not isinstance(corpus, Corpus):
        corpus = load_any(corpus, language)
    choice = Choice(corpus.language, system, model)
    trained = choice.model(corpus.language)
    if trained.language != corpus.language:
        raise DiscourseError(
            f"{corpus.name} is in {LANGUAGES[corpus.language].name}, but {model} is a model for "
            f"{LANGUAGES[trained.language].name}."
        )
    parsing = corpus.running_text and not pairs and trained.parser is not None
    seen, notes = training_documents(trained, corpus, parsing)
    title, names = _choose(corpus, split, seen)
    if overlap := seen & set(names):
        warnings.warn(
            f"the model was trained on {len(overlap):,} of these {len(names):,} documents, such as "
            f"{min(overlap)}, so the scores are too high. Score it on others.",
            stacklevel=2,
        )
    elif seen and not split and title == "unseen":
        notes.append(f"the model was trained on {len(seen):,} other documents, which are left out.")
    found = _parse(corpus.select(names), choice) if parsing else _label(corpus, set(names), choice)
    notes += [f"the corpus's reader left out {n:,} {why}." for why, n in corpus.skipped.items()]
    if damaged := len(corpus.warnings):
        notes.append(f"the corpus has {damaged:,} warnings, which discourse check lists.")
    found.notes[:0] = [*describe_part(title, names, names), *notes]
    return found


def training_documents(model: Model, corpus: Corpus, parsing: bool) -> tuple[set[str], list[str]]:
    """The corpus's documents that the model was trained on, and a note if it cannot be told."""
    texts = set(model.parser_texts if parsing or not model.labeller else model.labeller_texts)
    if texts:
        # Pairs cut from a document do not make up its text, but they keep its name.
        return {
            name
            for name, document in corpus.documents.items()
            if text_digest(document.text) in texts
            or (not corpus.running_text and text_digest(name) in texts)
        }, []
    # Format 1 names only the corpus. Training took its train split, or all of a Chinese one.
    if model.corpus == corpus.name:
        return set(corpus.documents if model.labeller else corpus.splits.get("train", ())), []
    return set(), [f"the model was trained on {model.corpus}, and does not record which texts."]


def _choose(corpus: Corpus, split: str | None, seen: Collection[str]) -> tuple[str, list[str]]:
    if split is not None:
        return str(split), choose_part(corpus, str(split))
    if corpus.held_out and not corpus.dealt:
        name = "test" if "test" in corpus.held_out else corpus.held_out[0]
        return name, corpus.splits[name]
    unseen = [name for name in corpus.documents if name not in seen]
    return ("unseen", unseen) if seen and unseen else ("all", list(corpus.documents))


def _parse(part: Part, choice: Choice) -> Evaluation:
    if not LANGUAGES[str(choice.language)].spaced:
        part = as_written(part)
    texts = (document.text for document in part.documents)
    parsed = parse_many(texts, choice.language, choice.system, choice.path)
    said = list(_progress(parsed, total=len(part.documents), unit="document"))
    report = ParserReport(part, said)
    if not report.gold:
        raise DiscourseError("These documents have no gold relations. Choose another split.")
    return Evaluation(
        parser_figures(report), len(said), foreign_senses(report.gold, report.predicted)
    )


def _label(corpus: Corpus, names: Collection[str], choice: Choice) -> Evaluation:
    gold, notes = gold_levels(corpus, names), []
    strays = [instance.label not in LABELS for instance in gold.get("disrpt", ())]
    if sum(strays) > 0.05 * len(strays):  # DISRPT's own files have a few, which count as wrong
        del gold["disrpt"]
        notes.append("there is no DISRPT accuracy, because the labels are not those of 2025.")
    if not gold:
        raise DiscourseError(f"{corpus.name} has no labelled pairs of units there to score.")
    pairs = dict.fromkeys(instance.pair for instances in gold.values() for instance in instances)
    labelled = label_rows((Row(pair, corpus.language) for pair in pairs), choice)
    labels = {row.pair: label for row, label in _progress(labelled, total=len(pairs), unit="pair")}
    said = {
        level: [_AT_LEVEL[level](i.pair, labels[i.pair]) for i in gold[level]] for level in gold
    }
    if not any({i.label for i in gold[level]} & set(said[level]) for level in gold):
        level = next(iter(gold))
        raise DiscourseError(
            f"{corpus.name} has labels such as {gold[level][0].label!r}, and the model gives "
            f"{said[level][0]!r}. Train a model on these labels with discourse train."
        )
    return summarise_labels(gold, said, notes)
