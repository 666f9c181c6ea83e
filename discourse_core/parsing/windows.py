"""Cut a long text into overlapping windows, so that memory stays flat and workers can share it."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeVar

from discourse_core.document import Document, Relation, Span
from discourse_core.errors import DiscourseError
from discourse_core.parallel import map_in_order
from discourse_core.parsing.models import Choice
from discourse_core.parsing.omissions import around_omissions, count_omissions
from discourse_core.text import read_document
from discourse_core.text.markup import markdown_prose, open_fence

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
    markdown: bool = False


# What is kept of a relation, whose offsets are into its window. Workers call it, so that they share
# the formatting too, and send back no Document, which would cost a tenth of the work.
Describe = Callable[[Window, Document, Relation], Any]


class Result(NamedTuple):
    window: Window
    rows: list[Any]  # each relation, as it was described
    tokens: range  # the window's own
    word_count: int
    left_out: Counter[str]  # what is in no sentence, by kind


def in_whole(window: Window, _document: Document, relation: Relation) -> Relation:
    """The relation with offsets into the whole text."""
    if not (shift := window.offset):
        return relation
    return relation.with_spans(lambda spans: (Span(a + shift, b + shift) for a, b in spans))


def cut(
    name: str, lines: Iterable[str], choice: Choice, columns: Columns = (), markdown: bool = False
) -> Iterator[Window]:
    """The windows of one text, which has at least one."""
    held: list[str] = []
    size = offset = start = 0
    language = ""

    def window(text: str, end: int) -> Window:
        nonlocal language
        if not language:
            language = choice.language_of(markdown_prose(text).text if markdown else text, name)
        own = Span(start, end)
        return Window(name, language, text[: end + MARGIN], offset, own, columns, markdown)

    for line in lines:
        for at in range(0, len(line), WINDOW):
            held.append(line[at : at + WINDOW])
            size += len(held[-1])
            if size >= (end := start + WINDOW) + MARGIN:
                text = "".join(held)
                yield window(text, end)
                held, start = [text[end - MARGIN :]], MARGIN
                if markdown and (fence := open_fence(text[: end - MARGIN])):
                    held = [f"{fence}\n{held[0][len(fence) + 1 :]}"]  # so that code stays code
                size, offset = len(held[0]), offset + end - MARGIN
    yield window("".join(held), size)


def map_batches(
    work: Callable[[str, list[Item]], Iterable[Any]],
    items: Iterable[Item],
    length: Callable[[Item], int],
    jobs: int = 1,
    scheduler: str | None = None,
) -> Iterator[Any]:
    """An answer for each item, in order. ``work`` is given a language, and many items in it."""
    batches = _batches(items, length)
    for answers in map_in_order(partial(_by_language, work), batches, jobs, scheduler):
        yield from answers


def _by_language(work: Callable[[str, list[Any]], Iterable[Any]], batch: list[Any]) -> list[Any]:
    answers = {
        language: iter(work(language, [item for item in batch if item.language == language]))
        for language in {item.language for item in batch}
    }
    return [next(answers[item.language]) for item in batch]


def _batches(items: Iterable[Item], length: Callable[[Item], int]) -> Iterator[list[Item]]:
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
        if batch:
            yield batch
        raise
    if batch:
        yield batch


def parse_windows(
    windows: Iterable[Window],
    choice: Choice,
    connectives: bool = False,
    describe: Describe = in_whole,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Iterator[Result]:
    """A result for each window, in order."""
    work = partial(_parse_batch, choice=choice, connectives=connectives, describe=describe)
    return map_batches(work, windows, lambda window: len(window.text), jobs, scheduler)


def _parse_batch(
    language: str, windows: Sequence[Window], choice: Choice, connectives: bool, describe: Describe
) -> Iterator[Result]:
    """With ``connectives``, each relation has only its connective and that one's probability."""
    parser = choice.parser(language)
    documents = [read_document(w.text, language, w.name, w.markdown) for w in windows]
    if connectives:
        found = [
            [Relation("Explicit", (), (), (), spans, 0, chance) for spans, chance in each]
            for each in parser.find_connectives(documents)
        ]
    else:
        found = parser.predict(documents)
    for window, document, relations in zip(windows, documents, found, strict=True):
        kept = [r for r in relations if (r.connective or r.arg2)[0].start in range(*window.own)]
        rows = [describe(window, document, r) for r in around_omissions(document, kept)]
        first, last = (bisect_left(document.tokens, (at, 0)) for at in window.own)
        words = sum(word[0].isalnum() for word in document.words[first:last])
        yield Result(window, rows, range(first, last), words, count_omissions(document, window.own))
