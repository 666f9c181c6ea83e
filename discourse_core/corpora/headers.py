"""Which row is a table's header. Its shape says which rows could be, and only then do names count."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from discourse_core.errors import DiscourseError

Cells = list[str]
# The names of the columns needed, or a function that picks them from a header or refuses it.
Required = Sequence[str] | Callable[[Cells], Sequence[str]]

_DATUM = re.compile(r"[-+\d][\d\s.,:/%-]*|.*[.!。！]|.{60,}", re.DOTALL)  # a number, or a sentence


class Header(NamedTuple):
    line: int
    cells: Cells
    separator: str
    titles: int  # the rows above it
    regularity: float  # the share of the top rows that have as many cells as it has


def column_name(cell: str) -> str:
    """A header cell without its case, spaces or underscores.

    >>> column_name(" Unit 1 ")
    'unit1'
    """
    return re.sub(r"[\s_\-\"]", "", cell).lower()


def is_blank(cells: Cells) -> bool:
    return not "".join(cells).strip()


def possible_headers(top: Sequence[tuple[int, Cells]], separator: str = "") -> Iterator[Header]:
    """Those of the top rows, given with their lines, that could head the rows below them.

    That is the first row that is no title, and any row of names that starts afresh: after a blank
    row, or with more columns than any row above it.
    """
    rows = [(line, cells) for line, cells in top if not is_blank(cells)]
    filled = [[at for at, cell in enumerate(cells) if cell.strip()] for _, cells in rows]
    # The table's first column does not count: a title lies in it, and an index has no name.
    margin = min((places[0] for places in filled), default=0)
    breadths = [sum(at > margin for at in places) for places in filled]
    after_blank = {below[0] for above, below in pairwise(top) if is_blank(above[1])}
    # In a single column, a title looks like a name. The header is the last before the data.
    last_name = len(list(takewhile(_are_names, (cells for _, cells in rows)))) - 1
    longest = 0  # of the rows above that are no titles
    for at, (line, cells) in enumerate(rows):
        is_title = not breadths[at] and _mostly([breadth > 0 for breadth in breadths[at + 1 :]])
        if _are_names(cells):
            opens = line in after_blank or breadths[at] > max(breadths[:at], default=-1)
            opens = opens or (at == last_name and not longest)
        else:  # a survey's questions may be its header
            opens = len(cells) > longest and not (at and _is_prose(cells))
        # In a table of one column, a stray separator splits a row or two.
        is_stray = at and len(cells) > 1 and not _mostly([len(c) > 1 for _, c in rows[at + 1 :]])
        if opens and not (is_title or is_stray):
            alike = sum(len(below) == len(cells) for _, below in rows[at:])
            yield Header(line, cells, separator, at, alike / len(rows))
        if breadths[at]:
            longest = max(longest, len(cells))


def _mostly(flags: list[bool]) -> bool:
    return 2 * sum(flags) > len(flags)


def _are_names(cells: Cells) -> bool:
    return not any(_DATUM.fullmatch(cell.strip()) for cell in cells)


def _is_prose(cells: Cells) -> bool:
    """Whether these are the pieces of a sentence, cut at its own commas."""
    return cells[-1].rstrip().endswith((".", "。")) or any(cell.startswith(" ") for cell in cells)


def choose_header(
    headers: Iterable[Header], name: object, required: Required
) -> tuple[Header, list[int]]:
    """The header that has the required columns, and where they are. Two are one too many."""
    fitting, errors = [], []
    for header in sorted(headers, key=lambda header: -header.regularity):
        try:
            fitting.append((header, find_columns(header.cells, name, required)))
        except DiscourseError as error:
            errors.append(error)
    if not fitting:
        raise (
            errors[0] if errors else DiscourseError(f"{name}: no header row. Add one, at the top.")
        )
    (best, places), *others = fitting
    names = list(map(column_name, best.cells))
    for other, _ in others:
        if other.separator != best.separator:
            raise DiscourseError(
                f"{name}: both {best.separator!r} and {other.separator!r} could be the separator. "
                "Save the table again, with its cells in quotes or as .xlsx."
            )
        if len(other.cells) == len(names) > 1 and list(map(column_name, other.cells)) != names:
            raise DiscourseError(
                f"{name}: both line {best.line} and line {other.line} could be the header. "
                "Keep one table in the file, with nothing above its header."
            )
    return best, places


def find_columns(header: Cells, name: object, required: Required) -> list[int]:
    """Where the required columns are."""
    wanted = required(header) if callable(required) else required
    names = [column_name(cell) for cell in header]
    for column in wanted:
        if column_name(column) not in names:
            raise DiscourseError(
                f"{name}: no header row with the columns {', '.join(wanted)}. "
                f"It has {list_columns(header)}. Add or mend the header, at the top."
            )
        if names.count(column_name(column)) > 1:
            raise DiscourseError(f"{name}: two columns are called {column}. Rename one.")
    return [names.index(column_name(column)) for column in wanted]


def list_columns(header: Cells) -> str:
    return ", ".join([repr(cell.strip()[:40]) for cell in header if cell.strip()][:40])
