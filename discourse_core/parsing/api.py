"""The functions for raw text."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from discourse_core.corpora.pairs import read_pair
from discourse_core.display.text import draw_text
from discourse_core.document import Relation, Spans, quote
from discourse_core.errors import DiscourseError
from discourse_core.improved.labeller import Label
from discourse_core.improved.parser import Connective, Parser
from discourse_core.parsing.models import Choice
from discourse_core.parsing.pairs import label_batch
from discourse_core.parsing.windows import cut, parse_batch


class Parsed(list[Relation]):
    """A list of relations that knows its ``text``, and draws itself in a notebook."""

    def __init__(self, text: str, relations: Iterable[Relation] = ()) -> None:
        super().__init__(relations)
        self.text = text

    def quote(self, spans: Spans) -> str:
        """The words of an argument or a connective."""
        return quote(self.text, spans)

    def _repr_html_(self) -> str:
        return draw_text(self.text, self)._repr_html_()


def parse(
    text: str,
    language: str | None = None,
    system: str = "improved",
    model: str | Path | None = None,
) -> Parsed:
    """Find the discourse relations in English or Chinese text, in text order.

    Spans are half-open offsets into ``text``. A relation's ``probability`` is the chance that both
    arguments and the sense are exactly right. ``language`` is ``"en"`` or ``"zh"``, and is found
    if not given. ``model`` is a file from ``discourse train``.

    >>> found = parse("We stayed at home because it was raining.")
    >>> [(found.quote(r.connective), r.sense, found.quote(r.arg1)) for r in found]
    [('because', 'Contingency.Cause.Reason', 'We stayed at home')]
    """
    return Parsed(text, _relations(text, Choice(language, system, model), False))


def find_connectives(
    text: str,
    language: str | None = None,
    system: str = "improved",
    model: str | Path | None = None,
) -> list[Connective]:
    """Find the connectives alone, each with its spans and its probability.

    >>> [found.spans for found in find_connectives("I bought bread and milk, and she cooked.")]
    [(Span(start=25, end=28),)]
    """
    relations = _relations(text, Choice(language, system, model), True)
    return [Connective(r.connective, r.probability or 0) for r in relations]


def label(
    first: str,
    second: str,
    language: str | None = None,
    system: str = "improved",
    model: str | Path | None = None,
) -> Label:
    """Label the relation between two units, given in text order.

    >>> label("因为下雨，", "所以我们没出门。").fine
    'contingency.cause.reason-first'
    """
    choice, pair = Choice(language, system, model), read_pair("The pair", first, second)
    return label_batch([(pair, choice.language_of(f"{first} {second}"))], choice)[0]


def load_parser(language: str, system: str = "improved", model: str | Path | None = None) -> Parser:
    """The parser behind ``parse``, to run one stage at a time on documents from ``read_document``.

    >>> from discourse_core.text import read_document
    >>> document = read_document("We left because it rained.", "en")
    >>> load_parser("en").find_arguments([document], [[(Span(8, 15),)]])[0][0].arg1
    (Span(start=0, end=7),)
    """
    return Choice(language, system, model).parser(language)


def _relations(text: str, choice: Choice, connectives: bool) -> Iterator[Relation]:
    if not isinstance(text, str):
        raise DiscourseError(
            f"Expected the text as a str, not {type(text).__name__}. Read it first."
        )
    for window in cut("The text", [text], choice):
        yield from map(window.in_whole, parse_batch([window], choice, connectives)[0].relations)
