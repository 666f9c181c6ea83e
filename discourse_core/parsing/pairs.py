"""Label given pairs of units, in either language."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, NamedTuple

from discourse_core.corpora.pairs import read_pair
from discourse_core.corpora.senses import in_text_order
from discourse_core.document import EXPLICIT, Relation, Span, Spans, UnitPair, coarse
from discourse_core.errors import DiscourseError
from discourse_core.improved.labeller import Label
from discourse_core.parsing.inputs import check_text
from discourse_core.parsing.models import Choice
from discourse_core.parsing.storage import AnyParser
from discourse_core.parsing.windows import map_batches
from discourse_core.text import normalise, read_document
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
        if not any(map(str.isalnum, units[-1])):
            lack = "has no words" if units[-1] else "is empty"
            raise DiscourseError(f"{place}: the {order} unit {lack}. A relation needs two.")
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
        pairs = [UnitPair(_clean(p.first, language), _clean(p.second, language)) for p in pairs]
    return zip(rows, labeller.label(pairs), strict=True)


def _clean(unit: str, language: str) -> str:
    return widen_marks(normalise(unit, language).text.strip() or unit)


def _with_parser(parser: AnyParser, pairs: Sequence[UnitPair]) -> list[Label]:
    """The parser finds any connective that joins the units, and its sense stage does the rest."""
    documents = [read_document(f"{pair.first} {pair.second}", parser.language) for pair in pairs]
    words: Any = parser.read(documents)  # each parser has a form of its own
    found, possible = parser.predict(words, threshold=1), parser.possible_connectives(words)
    relations = list(map(_relation_between, pairs, found, possible))
    chances = parser.sense_probabilities(words, [[relation] for relation in relations])
    return [_as_label(r, table) for r, [table] in zip(relations, chances, strict=True)]


def _relation_between(
    pair: UnitPair, found: Sequence[Relation], possible: Sequence[Spans]
) -> Relation:
    """A relation whose arguments are the two units, with the connective that joins them, if any."""
    cut = len(pair.first) + 1  # where the second unit starts
    first, second = Span(0, cut - 1), Span(cut, cut + len(pair.second))
    if joining := [r for r in found if (r.arg1[-1].start < cut) != (r.arg2[-1].start < cut)]:
        best = max(joining, key=lambda r: r.probability or 0)
        arg1, arg2 = (first, second) if best.arg1[-1].start < cut else (second, first)
        return replace(best, arg1=(arg1,), arg2=(arg2,))
    # The parser doubts "or" in "chasing prey | or fleeing", but we were told of a relation there.
    # A word that opens a new sentence, such as "For" or "With", too often has another job.
    opening = [span for span, *later in possible if not later and span.start == cut]
    if opening and pair.second[0].islower() and (connective := max(opening)).end < second.end:
        return Relation(EXPLICIT, (), (first,), (Span(connective.end, second.end),), (connective,))
    return Relation("Implicit", (), (first,), (second,))


def _as_label(relation: Relation, chances: Mapping[str, float]) -> Label:
    """The likeliest class, and then the likeliest of its subtypes."""
    subtypes = {_in_text_order(s, relation.arg1 < relation.arg2): p for s, p in chances.items()}
    classes: dict[str, float] = defaultdict(float)
    for subtype, chance in subtypes.items():
        classes[coarse(subtype)] += chance
    top = max(classes, key=classes.__getitem__)
    fine = max((name for name in subtypes if coarse(name) == top), key=subtypes.__getitem__)
    return Label(top, round(classes[top], 4), fine, round(subtypes[fine], 4))
