"""The functions for raw text."""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from math import ceil
from pathlib import Path
from typing import Any

from tqdm import tqdm

from discourse_core.errors import DiscourseError
from discourse_core.improved.labeller import Label
from discourse_core.improved.parser import Connective
from discourse_core.parsing.inputs import check_text
from discourse_core.parsing.models import Choice
from discourse_core.parsing.pairs import Row, label_rows, to_label
from discourse_core.parsing.parsed import Parsed, gather
from discourse_core.parsing.storage import AnyParser
from discourse_core.parsing.systems import DEFAULT
from discourse_core.parsing.windows import WINDOW, Result, Window, cut, parse_windows


def parse(
    text: str,
    language: str | None = None,
    system: str = DEFAULT,
    model: str | Path | None = None,
    markdown: bool = False,
) -> Parsed:
    """Find the discourse relations in English or Chinese text, in text order.

    Spans are half-open offsets into ``text``. A relation's ``probability`` is the chance that both
    arguments and the sense are exactly right. ``language`` is ``"en"`` or ``"zh"``, and is found
    if not given. ``model`` is a file from ``discourse train``. The text is plain, unless
    ``markdown`` is true: then its markup, headings, code and tables are left out.

    >>> from discourse_core import parse
    >>> found = parse("We stayed at home because it was raining.")
    >>> [(found.quote(r.connective), r.sense, found.quote(r.arg1)) for r in found]
    [('because', 'Contingency.Cause.Reason', 'We stayed at home')]
    """
    return _parse_one(text, Choice(language, system, model), markdown, connectives=False)


def parse_many(
    texts: Iterable[str],
    language: str | None = None,
    system: str = DEFAULT,
    model: str | Path | None = None,
    on_error: Callable[[DiscourseError], None] | None = None,
    markdown: bool = False,
) -> Iterator[Parsed]:
    """What ``parse`` gives for each text, in order, and many times faster on short ones.

    ``texts`` is any iterable, and is read a little at a time. Each result's ``name`` is its label
    in a pandas column or a dict, or else its position. A bad text raises ``DiscourseError``; given
    ``on_error``, such as ``print``, that is called with the error, and the text's result is empty.

    >>> from discourse_core import parse_many
    >>> [len(found) for found in parse_many(["We left because it rained.", "Hello."])]
    [1, 0]
    """
    choice, items = Choice(language, system, model), _named(texts, "texts", "parse")
    names: deque[Any] = deque()

    def windows() -> Iterator[Window]:
        for name, text in items:
            names.append(name)
            try:
                place = f"Text {name!r}"
                yield from cut(place, [check_text(text, place)], choice, markdown=markdown)
            except DiscourseError as error:
                if on_error is None:
                    raise
                on_error(error)
                yield from cut("", [], choice)

    def results() -> Iterator[Parsed]:
        for parsed in gather(parse_windows(windows(), choice)):
            parsed.name = names.popleft()
            yield parsed

    return results()


def find_connectives(
    text: str,
    language: str | None = None,
    system: str = DEFAULT,
    model: str | Path | None = None,
    markdown: bool = False,
) -> list[Connective]:
    """Find the connectives alone, each with its spans and its probability.

    >>> from discourse_core import find_connectives
    >>> [found.spans for found in find_connectives("I bought bread and milk, and she cooked.")]
    [(Span(start=25, end=28),)]
    """
    relations = _parse_one(text, Choice(language, system, model), markdown, connectives=True)
    return [Connective(r.connective, r.probability or 0) for r in relations]


def label(
    first: str,
    second: str,
    language: str | None = None,
    system: str = DEFAULT,
    model: str | Path | None = None,
) -> Label:
    """Label the relation between two units, given in text order.

    >>> from discourse_core import label
    >>> label("因为下雨，", "所以我们没出门。").fine
    'contingency.cause.reason-first'
    """
    choice = Choice(language, system, model)
    return next(label_rows([to_label(first, second, "The pair", choice)], choice))[1]


def label_many(
    pairs: Iterable[tuple[str, str]],
    language: str | None = None,
    system: str = DEFAULT,
    model: str | Path | None = None,
) -> Iterator[Label]:
    """What ``label`` gives for each pair, in order, and many times faster.

    ``pairs`` is any iterable, read a little at a time, or a pandas table of two columns.

    >>> from discourse_core import label_many
    >>> [found.coarse for found in label_many([("If it rains,", "we stay."), ("他很累，", "但是他来了。")])]
    ['contingency', 'comparison']
    """
    choice = Choice(language, system, model)
    if hasattr(pairs, "itertuples"):
        pairs = pairs.itertuples(index=False)
    items = _named(pairs, "pairs", "label")

    def rows() -> Iterator[Row]:
        for name, pair in items:
            if isinstance(pair, str) or not isinstance(pair, Collection) or len(pair) != 2:
                raise DiscourseError(f"Pair {name!r} is not two units. Give (first, second).")
            first, second = pair
            yield to_label(first, second, f"Pair {name!r}", choice)

    return (found for _, found in label_rows(rows(), choice))


def load_parser(language: str, system: str = DEFAULT, model: str | Path | None = None) -> AnyParser:
    """The parser behind ``parse``, to run one stage at a time on documents from ``read_document``.

    >>> from discourse_core import load_parser
    >>> from discourse_core.document import Span
    >>> from discourse_core.text import read_document
    >>> document = read_document("We left because it rained.", "en")
    >>> load_parser("en").find_arguments([document], [[(Span(8, 15),)]])[0][0].arg1
    (Span(start=0, end=7),)
    """
    return Choice(language, system, model).parser(language)


def _parse_one(text: str, choice: Choice, markdown: bool, connectives: bool) -> Parsed:
    windows = cut("The text", [check_text(text, "The text")], choice, markdown=markdown)
    results: Iterable[Result] = parse_windows(windows, choice, connectives)
    if (count := ceil(len(text) / WINDOW)) > 1:
        results = tqdm(results, total=count, unit="part", delay=2, disable=None, leave=False)
    [parsed] = gather(results)
    parsed.name = ""
    return parsed


def _named(items: Any, things: str, single: str) -> Iterable[tuple[Any, Any]]:
    """Each item with its label, if it is in a pandas column or a dict, or else its position."""
    if hasattr(items, "columns"):
        raise DiscourseError('Expected one column, not a whole table. Give, say, table["text"].')
    if isinstance(items, str | bytes) or not isinstance(items, Iterable):
        raise DiscourseError(
            f"Expected many {things}, not one {type(items).__name__}. Give a list, or call {single}."
        )
    return items.items() if hasattr(items, "items") else enumerate(items)
