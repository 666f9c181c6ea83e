"""Cut a long text into overlapping windows, so that memory stays flat and workers can share it."""

from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any, NamedTuple, TypeVar

from discourse_core.document import Document, Relation, Span
from discourse_core.errors import DiscourseError
from discourse_core.parallel import map_in_order
from discourse_core.parsing.models import Choice
from discourse_core.text import read_document
from discourse_core.text.markup import FENCE, without_markup

WINDOW = 100_000  # characters
MARGIN = 5_000  # of context on each side, which is more than a relation reaches

Item = TypeVar("Item")
Columns = tuple[tuple[str, Any], ...]  # names and values


class Window(NamedTuple):
    name: str
    language: str
    text: str
    offset: int  # of ``text`` in the whole
    own: Span  # the part of ``text`` whose relations this window reports
    columns: Columns = ()  # the rest of its row, if the text is a cell of a table

    def in_whole(self, relation: Relation) -> Relation:
        """A relation of this window, with offsets into the whole text."""
        if not self.offset:
            return relation
        arg1, arg2, connective = (
            tuple(Span(start + self.offset, end + self.offset) for start, end in spans)
            for spans in (relation.arg1, relation.arg2, relation.connective)
        )
        return replace(relation, arg1=arg1, arg2=arg2, connective=connective)


class Result(NamedTuple):
    window: Window
    document: Document
    relations: list[Relation]  # with offsets into the window

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker sends its tokens as one array. As objects they would cost a tenth of the work."""
        edges = array("i", chain.from_iterable(self.document.tokens))
        return _unpack, (self.window, replace(self.document, tokens=()), edges, self.relations)


def _unpack(window: Window, bare: Document, edges: Sequence[int], found: list[Relation]) -> Result:
    tokens = tuple(map(partial(tuple.__new__, Span), zip(edges[::2], edges[1::2], strict=True)))
    return Result(window, replace(bare, tokens=tokens), found)


def cut(name: str, lines: Iterable[str], choice: Choice, columns: Columns = ()) -> Iterator[Window]:
    """The windows of one text, which has at least one."""
    held: list[str] = []
    size = offset = start = 0
    language = ""
    for line in lines:
        for at in range(0, len(line), WINDOW):
            held.append(line[at : at + WINDOW])
            size += len(held[-1])
            if size >= (end := start + WINDOW) + MARGIN:
                text = "".join(held)
                language = language or choice.language_of(text, name)
                yield Window(
                    name, language, text[: end + MARGIN], offset, Span(start, end), columns
                )
                held, start = [text[end - MARGIN :]], MARGIN
                if len(FENCE.findall(text, 0, end - MARGIN)) % 2:  # it starts in a block of code
                    held = ["```\n" + held[0][4:]]
                size, offset = len(held[0]), offset + end - MARGIN
    text = "".join(held)
    yield Window(
        name, language or choice.language_of(text, name), text, offset, Span(start, size), columns
    )


def batches(items: Iterable[Item], length: Callable[[Item], int]) -> Iterator[list[Item]]:
    """Short texts travel together, because each call to a model has a fixed cost."""
    batch: list[Item] = []
    size = 0
    try:
        for item in items:
            batch.append(item)
            if (size := size + length(item) + 100) >= WINDOW:
                yield batch
                batch, size = [], 0
    except DiscourseError:  # what came before a bad input is still good
        yield from [batch] * bool(batch)
        raise
    yield from [batch] * bool(batch)


def parse_windows(
    windows: Iterable[Window],
    choice: Choice,
    connectives: bool = False,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Iterator[Result]:
    """A result for each window, in order."""
    work = partial(parse_batch, choice=choice, connectives=connectives)
    for results in map_in_order(work, batches(windows, lambda w: len(w.text)), jobs, scheduler):
        yield from results


def parse_batch(batch: Sequence[Window], choice: Choice, connectives: bool = False) -> list[Result]:
    """With ``connectives``, each relation has only its connective and that one's probability."""
    results = {}
    for language in {window.language for window in batch}:
        parser = choice.parser(language)
        members = [at for at, window in enumerate(batch) if window.language == language]
        documents = [read_document(batch[at].text, language, batch[at].name) for at in members]
        if connectives:
            found = [
                [Relation("Explicit", (), (), (), spans, 0, chance) for spans, chance in each]
                for each in parser.find_connectives(documents)
            ]
        else:
            found = parser.predict(documents)
        for at, document, relations in zip(members, documents, found, strict=True):
            own = range(*batch[at].own)
            kept = [r for r in relations if (r.connective or r.arg2)[0].start in own]
            results[at] = Result(batch[at], document, without_markup(document, kept))
    return [results[at] for at in range(len(batch))]
