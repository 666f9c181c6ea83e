"""One text's relations, and the table that they make."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from discourse_core.corpora.tables import column_name
from discourse_core.display.text import draw_text
from discourse_core.document import Relation, Spans, coarse, quote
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
    """

    def __init__(self, text: str, relations: Iterable[Relation] = ()) -> None:
        super().__init__(relations)
        self.text = text
        self.language = ""
        self.name: Any = ""
        self.word_count = 0  # tokens, less punctuation
        self.columns: dict[str, Any] = {}  # the rest of its row, if it came from a table

    def quote(self, spans: Spans) -> str:
        """The words of an argument or a connective."""
        return quote(self.text, spans)

    def to_frame(self) -> "pd.DataFrame":
        """A pandas table with a row for each relation, as ``--format csv`` writes it."""
        import pandas as pd

        frame = pd.DataFrame(self.rows(), columns=column_names(self.columns))
        return frame if self else frame.astype({"probability": float, "start": int, "end": int})

    def rows(self) -> Iterator[dict[str, Any]]:
        carried = {carried_name(name): value for name, value in self.columns.items()}
        for relation in self:
            parts = relation.connective, relation.arg1, relation.arg2
            sense = relation.sense if relation.senses else ""
            values = (
                *(" ".join(self.quote(spans).split()) for spans in parts),
                *(relation.type, coarse(sense), sense, relation.probability, self.language),
                min(span.start for span in relation.spans),
                max(span.end for span in relation.spans),
                # As the PDTB writes them, which no spreadsheet takes for a date.
                *(";".join(f"{start}..{end}" for start, end in spans) for spans in parts),
            )
            yield {"document": self.name, **carried, **dict(zip(COLUMNS, values, strict=True))}

    def _repr_html_(self) -> str:
        return draw_text(self.text, self, self.language)._repr_html_()


def column_names(carried: Iterable[str]) -> list[str]:
    """The table's header, given the user's own columns."""
    return ["document", *map(carried_name, carried), *COLUMNS]


def carried_name(name: str) -> str:
    """The user's name for a column, unless it is one of ours, as a pupil's "class" would be."""
    return f"input_{name}" if column_name(name.removeprefix("input_")) in _TAKEN else name


def gather(results: Iterable[Result]) -> Iterator[Parsed]:
    """Each text, put together again from its windows."""
    parts: list[Parsed] = []
    for result in results:
        if parts and result.window.offset == 0:  # the text before it broke off with an error
            yield _joined(parts)
            parts = []
        parts.append(_own_part(result))
        if result.window.own.end == len(result.window.text):
            yield _joined(parts)
            parts = []
    if parts:
        yield _joined(parts)


def _own_part(result: Result) -> Parsed:
    window, document, relations = result
    part = Parsed(window.text[slice(*window.own)], map(window.in_whole, relations))
    part.name, part.language, part.columns = window.name, window.language, dict(window.columns)
    first, last = (bisect_left(document.tokens, (at, 0)) for at in window.own)
    part.word_count = sum(word[0].isalnum() for word in document.words[first:last])
    return part


def _joined(parts: list[Parsed]) -> Parsed:
    whole = parts[0]
    whole.text = "".join(part.text for part in parts)
    whole.word_count = sum(part.word_count for part in parts)
    whole += [relation for part in parts[1:] for relation in part]
    return whole
