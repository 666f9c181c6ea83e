"""Label given pairs of units, in either language."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, NamedTuple

from discourse_core.corpora.pairs import read_pair
from discourse_core.corpora.senses import in_text_order
from discourse_core.document import Relation, Span, UnitPair, coarse
from discourse_core.errors import DiscourseError
from discourse_core.improved.labeller import Label
from discourse_core.parsing.inputs import check_text
from discourse_core.parsing.models import Choice
from discourse_core.parsing.storage import AnyParser
from discourse_core.parsing.windows import map_batches
from discourse_core.text import read_document
from discourse_core.text.chinese import widen_marks
from discourse_core.text.languages import LANGUAGES

_in_text_order = lru_cache(1024)(in_text_order)  # every pair asks about every sense


class Row(NamedTuple):
    pair: UnitPair
    language: str
    line: int = 0  # in the user's table


def to_label(first: object, second: object, place: str, choice: Choice, line: int = 0) -> Row:
    """A user's pair, checked, with its language."""
    units = []
    for order, unit in ("first", first), ("second", second):
        units.append(check_text(unit, f"{place}: the {order} unit").replace("\ufeff", "").strip())
        if not units[-1]:
            raise DiscourseError(f"{place}: the {order} unit is empty. A relation needs two.")
    return Row(read_pair(place, *units), choice.language_of(" ".join(units), place), line)


def label_rows(
    rows: Iterable[Row], choice: Choice, jobs: int = 1, scheduler: str | None = None
) -> Iterator[tuple[Row, Label]]:
    """Each row with its label, in order."""
    work = partial(_label_batch, choice=choice)
    return map_batches(work, rows, lambda r: len(r.pair.first + r.pair.second), jobs, scheduler)


def _label_batch(language: str, rows: Sequence[Row], choice: Choice) -> Iterator[tuple[Row, Label]]:
    labeller, pairs = choice.model(language).labeller, [row.pair for row in rows]
    if not labeller:
        return zip(rows, _with_parser(choice.parser(language), pairs), strict=True)
    if not LANGUAGES[language].spaced:
        pairs = [UnitPair(widen_marks(pair.first), widen_marks(pair.second)) for pair in pairs]
    return zip(rows, labeller.label(pairs), strict=True)


def _with_parser(parser: AnyParser, pairs: Sequence[UnitPair]) -> list[Label]:
    """The parser finds any connective that joins the units, and its sense stage does the rest."""
    documents = [read_document(f"{pair.first} {pair.second}", parser.language) for pair in pairs]
    words: Any = parser.read(documents)  # each parser has a form of its own
    relations = []
    for pair, document, found in zip(pairs, documents, parser.predict(words, 1), strict=True):
        cut = len(pair.first)
        first, second = (Span(0, cut),), (Span(cut + 1, len(document.text)),)
        joining = [r for r in found if (r.arg1[-1].start < cut) != (r.arg2[-1].start < cut)]
        relation = Relation("Implicit", (), first, second)
        if joining:
            best = max(joining, key=lambda r: r.probability or 0)
            arg1, arg2 = (first, second) if best.arg1[-1].start < cut else (second, first)
            relation = replace(best, arg1=arg1, arg2=arg2)
        relations.append([relation])
    labels = []
    for [relation], [chances] in zip(
        relations, parser.sense_probabilities(words, relations), strict=True
    ):
        subtypes = {_in_text_order(s, relation.arg1 < relation.arg2): p for s, p in chances.items()}
        classes: Counter[str] = Counter()
        for subtype, chance in subtypes.items():
            classes[coarse(subtype)] += chance  # type: ignore[assignment]
        top = classes.most_common(1)[0][0]
        fine = max((name for name in subtypes if coarse(name) == top), key=subtypes.__getitem__)
        labels.append(Label(top, round(classes[top], 4), fine, round(subtypes[fine], 4)))
    return labels
