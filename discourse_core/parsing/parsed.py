"""One text's relations, and the table that they make."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from discourse_core.corpora.headers import column_name
from discourse_core.display.text import draw_text
from discourse_core.document import Relation, Spans, coarse, quote, single_spaced
from discourse_core.parsing.windows import Result

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = (
    *("connective", "arg1", "arg2", "type", "class", "sense", "probability", "language"),
    *("start", "end", "connective_offsets", "arg1_offsets", "arg2_offsets"),
)
_TAKEN = frozenset(map(column_name, ("document", "text", *COLUMNS)))


class Parsed(list[Relation]):
    """A list of relations that knows its ``text``, and draws itself in a notebook.

    It also has the text's ``language``, its ``name`` among many, and its ``word_count``.
    ``left_out`` counts what was taken to be part of no sentence, such as footnote marks.
    """

    def __init__(self, text: str, relations: Iterable[Relation] = ()) -> None:
        super().__init__(relation.in_text(text) for relation in relations)
        self.text = text
        self.language = ""
        self.name: Any = ""
        self.word_count = 0  # tokens, less punctuation
        self.left_out: Counter[str] = Counter()
        self.columns: dict[str, Any] = {}  # the rest of its row, if it came from a table

    def __getitem__(self, at: Any) -> Any:
        """A relation; or for a slice, a ``Parsed`` of the same text with those relations."""
        if not isinstance(at, slice):
            return super().__getitem__(at)
        part = Parsed(self.text, super().__getitem__(at))
        vars(part).update(vars(self))
        return part

    def quote(self, spans: Spans) -> str:
        """The words of an argument or a connective.

        >>> from discourse_core import parse
        >>> first = parse("We stayed in because it rained.")[:1]
        >>> first.quote(first[0].connective)
        'because'
        """
        return quote(self.text, spans)

    def to_frame(self) -> "pd.DataFrame":
        """A pandas table with a row for each relation, as ``--format csv`` writes it."""
        import pandas as pd

        own = self.name, *self.columns.values()
        rows = [(*own, *table_row(self.text, relation, self.language)) for relation in self]
        frame = pd.DataFrame(rows, columns=column_names(self.columns))
        return frame if self else frame.astype({"probability": float, "start": int, "end": int})

    def _repr_html_(self) -> str:
        return draw_text(self.text, self, self.language)._repr_html_()


def table_row(text: str, relation: Relation, language: str, offset: int = 0) -> tuple[Any, ...]:
    """A relation's values under ``COLUMNS``. ``offset`` is that of ``text`` in the whole."""
    parts = relation.connective, relation.arg1, relation.arg2
    sense = relation.sense if relation.senses else ""
    return (
        *(single_spaced(quote(text, spans)) for spans in parts),
        *(relation.type, coarse(sense), sense, relation.probability, language),
        offset + min(span.start for span in relation.spans),
        offset + max(span.end for span in relation.spans),
        # As the PDTB writes them, which no spreadsheet takes for a date.
        *(";".join(f"{offset + a}..{offset + b}" for a, b in spans) for spans in parts),
    )


def column_names(carried: Iterable[str]) -> list[str]:
    """The table's header, given the user's own columns."""
    return ["document", *map(carried_name, carried), *COLUMNS]


def carried_name(name: str) -> str:
    """The user's name for a column, unless it is one of ours, as a pupil's "class" would be."""
    return f"input_{name}" if column_name(name.removeprefix("input_")) in _TAKEN else name


def gather(results: Iterable[Result]) -> Iterator[Parsed]:
    """Each text, put together again from its windows."""
    parts: list[Result] = []
    for result in results:
        if parts and result.window.offset == 0:  # the text before it broke off with an error
            yield _joined(parts)
            parts = []
        parts.append(result)
        if result.window.own.end == len(result.window.text):
            yield _joined(parts)
            parts = []
    if parts:
        yield _joined(parts)


def _joined(parts: list[Result]) -> Parsed:
    text = "".join(part.window.text[slice(*part.window.own)] for part in parts)
    whole, first = Parsed(text, (row for part in parts for row in part.rows)), parts[0].window
    whole.name, whole.language, whole.columns = first.name, first.language, dict(first.columns)
    whole.word_count = sum(part.word_count for part in parts)
    whole.left_out = sum((part.left_out for part in parts), Counter())
    return whole
