"""Take part in DISRPT: label its pairs, and write its ``.rels`` files."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from discourse_core.corpora.disrpt import UNMASK, direction, disrpt_label, is_masked, units_of
from discourse_core.corpora.headers import column_name
from discourse_core.corpora.pairs import MAX_UNIT
from discourse_core.corpora.sheets import open_sheet
from discourse_core.document import Document, Relation, UnitPair, unbroken
from discourse_core.errors import DiscourseError
from discourse_core.files import name_of
from discourse_core.parsing.formats import cell, numbered
from discourse_core.parsing.inputs import note_skipped
from discourse_core.parsing.models import Choice
from discourse_core.parsing.pairs import Row, label_rows
from discourse_core.parsing.windows import Result, Window

COLUMNS = (
    "doc unit1_toks unit2_toks unit1_txt unit2_txt u1_raw u2_raw s1_toks s2_toks "
    "unit1_sent unit2_sent dir rel_type orig_label label"
).split()
FILLER = "conjunction"  # for a row with no text, which the scorer still needs: the commonest label


def choose_label(pair: UnitPair, subtype: str) -> str:
    """DISRPT's label for our subtype. Our models have no sense for a question and its answer.

    >>> choose_label(UnitPair("Why ?", "It rained ."), "contingency.cause.reason-after")
    'query'
    """
    asks = [unit.rstrip("\"'”’) ").endswith(("?", "？")) for unit in (pair.first, pair.second)]
    return "query" if asks == [True, False] else disrpt_label(subtype)


def predict(
    pairs: Iterable[UnitPair],
    language: str,
    choice: Choice,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Iterator[str]:
    """A label for each pair, from its two units alone: not its direction, type or context."""
    for row, label in label_rows((Row(pair, language) for pair in pairs), choice, jobs, scheduler):
        yield choose_label(row.pair, label.fine)


def relabel(path: Path, choice: Choice, jobs: int, scheduler: str | None) -> Iterator[str]:
    """A ``.rels`` file with our labels in place of its own. The scorer needs every row, in order."""
    name = name_of(path)
    skipped: Counter[str] = Counter()
    table = open_sheet(path, ("unit1_txt", "unit2_txt"), skipped)
    header = list(table.header)
    if "label" not in map(column_name, header):
        header.append("label")
    names = [column_name(title) for title in header]
    rows = [(cells + [""] * len(names))[: len(names)] for _, cells in table.rows]
    pairs = {}
    for at, cells in enumerate(rows):
        units = units_of(dict(zip(names, cells, strict=True)))
        if all(units) and not is_masked(units):
            pairs[at] = UnitPair(units[0][-MAX_UNIT:], units[1][:MAX_UNIT])
    if not pairs:
        raise DiscourseError(f"{name}: the text is missing, or masked by underscores. {UNMASK}")
    sample = list(pairs.values())[:: len(pairs) // 100 + 1]
    language = choice.language_of(" ".join(f"{p.first} {p.second}" for p in sample), name)
    said = dict(zip(pairs, predict(pairs.values(), language, choice, jobs, scheduler), strict=True))
    yield "\t".join(header)
    for at, cells in enumerate(rows):
        ours = {"origlabel": "_", "label": said.get(at, FILLER)}  # no gold label stays behind
        yield "\t".join(map(ours.get, names, cells))
    note_skipped(name, skipped)
    if blank := len(rows) - len(pairs):
        print(
            f"note: {name}: {blank:,} rows have masked or missing text, and are labelled {FILLER}.",
            file=sys.stderr,
        )


def as_rels(results: Iterable[Result]) -> Iterator[str]:
    """A parser's relations as DISRPT's rows."""
    yield "\t".join(COLUMNS)
    skipped: Counter[str] = Counter()
    for window, rows, first_token in numbered(results):
        for _, row in rows:
            if row is None:
                skipped["EntRel relations, for which DISRPT has no label"] += 1
            else:
                cells = (c if isinstance(c, str) else _ranges(c, first_token + 1) for c in row)
                yield "\t".join([cell(window.name), *cells])
    note_skipped(".rels", skipped)


def rels_row(_window: Window, document: Document, relation: Relation) -> list[Any] | None:
    """The cells after ``doc``. Those that number tokens are still runs of the window's own."""
    if "EntRel" in (relation.type, relation.sense):
        return None

    def words(indices: Sequence[int]) -> str:
        runs = (document.words[run.start : run.stop] for run in unbroken(indices))
        return cell(" <*> ".join(map(" ".join, runs)))

    arg1, arg2 = (document.indices(spans) for spans in (relation.arg1, relation.arg2))
    # As in DISRPT's own files, a unit includes its connective.
    arg2 = tuple(sorted({*arg2, *document.indices(relation.connective)} - set(arg1))) or arg2
    units = [document.trim(unit) for unit in sorted((arg1, arg2))]
    sentences = [
        range(
            document.sentences[document.sentence_of[unit[0]]].start,
            document.sentences[document.sentence_of[unit[-1]]].stop,
        )
        for unit in units
    ]
    return [
        *map(unbroken, units),
        *map(words, units),
        *(cell(" <*> ".join(document.text[a:b] for a, b in document.spans(u))) for u in units),
        *map(unbroken, sentences),
        *map(words, sentences),
        direction(relation.sense, arg1 < arg2),
        relation.type.lower(),
        cell(relation.sense.lower()),
        cell(disrpt_label(relation.sense)),
    ]


def _ranges(runs: Sequence[range], shift: int) -> str:
    """Token numbers as DISRPT writes them.

    >>> _ranges([range(0, 3), range(5, 6)], 1)
    '1-3,6'
    """
    return ",".join("-".join(str(at + shift) for at in sorted({run[0], run[-1]})) for run in runs)
