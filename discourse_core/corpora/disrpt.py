"""DISRPT's ``.rels`` files: their 17 labels of 2025, and what their ``dir`` column means."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from discourse_core.corpora.corpus import LEFT_OUT, TYPES, Instance
from discourse_core.corpora.draft import Draft
from discourse_core.corpora.pairs import Labelled, read_pair, read_type
from discourse_core.corpora.senses import (
    CDTB_CLASSES,
    has_class,
    in_text_order,
    spell,
    under_class,
)
from discourse_core.corpora.sheets import open_sheet
from discourse_core.document import coarse, single_spaced
from discourse_core.errors import DiscourseError

Cells = dict[str, str]

MASKED = "relations whose text is masked"
UNMASK = "Restore the text from the licensed corpus first; DISRPT has a script for that."
# Placing the labels under the four classes is our choice. Five have no counterpart in the PDTB.
LABELS = {
    "temporal": "Temporal",
    **dict.fromkeys(("causal", "condition", "explanation", "purpose"), "Contingency"),
    **dict.fromkeys(("concession", "contrast"), "Comparison"),
    **dict.fromkeys(
        ("alternation", "conjunction", "elaboration", "mode", "reformulation"), "Expansion"
    ),
    **dict.fromkeys(("attribution", "comment", "frame", "organization", "query"), ""),
}
# The shared task's mapping, for the levels of a sense that are not called as their label is.
_LEVELS = {
    level: label
    for label, levels in {
        "alternation": "alternative disjunction",
        "causal": "contingency",
        "condition": "conditional negative-condition",
        "contrast": "comparison correction exception substitution",
        "elaboration": "expansion entrel",
        "mode": "manner similarity",
        "organization": "progression",
        "purpose": "goal",
        "query": "hypophora",
        "reformulation": "equivalence restatement",
    }.items()
    for level in levels.split()
}
_SUBORDINATE = re.compile(
    r"(?i)(?:\W|and |but |so |even |only |just )*"
    r"(?:if|unless|when(?:ever)?|while|whilst|whereas|as|once|after|before|until|because|since"
    r"|although|though|despite|due to|in order|to|by|without|instead of|rather than)\b"
)


def disrpt_label(sense: str) -> str:
    """Which of the 17 labels a sense falls under.

    >>> disrpt_label("Contingency.Cause.Result"), disrpt_label("expansion.manner.manner-after")
    ('causal', 'mode')
    """
    if re.search(r"(?i)cause\+(belief|speechact)", sense):
        return "explanation"
    levels = [level.partition("+")[0] for level in sense.lower().split(".")[:2]]
    known = (_LEVELS.get(level, level) for level in reversed(levels))
    return next((label for label in known if label in LABELS), sense.lower())


def _arg1_is_satellite(sense: str) -> bool:
    """Whether Arg1 has the role that the sense is about, as the reason or the earlier event."""
    return bool(re.search(r"(?i)\.(arg1-as-|(neg)?result|precedence)", sense))


def direction(sense: str, arg1_first: bool) -> str:
    """``dir`` as in ``eng.pdtb.pdtb``: an arrow from the unit that has the role to the other.

    >>> direction("Contingency.Cause.Reason", True), direction("Contingency.Cause.Result", True)
    ('1<2', '1>2')
    """
    return "1>2" if _arg1_is_satellite(sense) == arg1_first else "1<2"


def units_of(row: Cells) -> list[str]:
    units = []
    for unit in row["unit1txt"], row["unit2txt"]:
        # Quotes that a spreadsheet added. The text's own are tokens, with a space on the inside.
        if quoted := re.fullmatch(r'"((?! )(?:[^"]|"")+)"', unit):
            unit = quoted[1].replace('""', '"')
        units.append(single_spaced(unit.replace("<*>", " ")))
    return units


def is_masked(units: Sequence[str]) -> bool:
    return "_" in units[0] and not "".join(units).strip("_ ")


def read_rels(path: Path, draft: Draft) -> Iterator[Labelled]:
    """The rows that have a sense. Every row that has text also goes into ``draft.disrpt``."""
    columns = "doc", "unit1txt", "unit2txt", "dir", "label"
    rows = list(open_sheet(path, columns, draft.skipped).by_name())
    if rows and all(is_masked(units_of(row)) for _, row in rows):
        raise DiscourseError(f"{path}: the text is masked by underscores. {UNMASK}")
    flat = all(spell(row.get("origlabel", "")) in CDTB_CLASSES for _, row in rows)
    senses = [_sense(row, flat) for _, row in rows]
    is_arg1_first = _reading_of_dir([row for _, row in rows], senses)
    for (line, row), sense in zip(rows, senses, strict=True):
        place, kind, label = f"{path} line {line}", read_type(row, draft), row["label"]
        if row["dir"] not in ("1<2", "1>2"):
            raise DiscourseError(f"{place}: dir is {row['dir'][:20]!r}. Use 1<2 or 1>2.")
        if not label.strip("_"):
            raise DiscourseError(f"{place}: no label. Fill it in, or delete the row.")
        if is_masked(units := units_of(row)):
            draft.skipped[MASKED] += 1
            continue
        pair, name = read_pair(place, *units), row["doc"]
        draft.disrpt.append(
            Instance(pair, label.lower(), name, line, (TYPES | LEFT_OUT).get(kind, ""))
        )
        if left_out := LEFT_OUT.get(kind) or LEFT_OUT.get(coarse(sense).lower()):
            draft.skipped[f"{left_out} lines, except in DISRPT's accuracy"] += 1
        elif LABELS.get(sense.lower()) == "":
            draft.skipped["labels outside the four classes, except in DISRPT's accuracy"] += 1
        else:
            first = is_arg1_first(row, sense)
            subtype = in_text_order(sense, first)
            yield Instance(pair, subtype, name, line, TYPES.get(kind, "")), sense, first


def _sense(row: Cells, flat: bool) -> str:
    """The corpus's own sense if it is the PDTB's or CDTB's, or else the label under its class."""
    own, label = spell(row.get("origlabel", "").split(";")[0]), spell(row["label"])
    if flat or own == "Hypophora" or ("." in own and has_class(own)):
        return under_class(own)
    top = LABELS.get(label.lower())
    return f"{top}.{label}" if top and top != label else under_class(label)


def _reading_of_dir(rows: Sequence[Cells], senses: Sequence[str]) -> Callable[[Cells, str], bool]:
    """How to tell whether Arg1 is the first unit. Corpora use ``dir`` in three ways."""
    forward = [(row["dir"] == "1>2", sense) for row, sense in zip(rows, senses, strict=True)]
    # Arg1 nearly always comes first in a Result or a Precedence, so these show the way.
    results = [points for points, s in forward if _arg1_is_satellite(s) and "Arg1" not in s]
    if 2 * sum(results) > len(results):
        return _by_role
    if sum(points != ("Arg1-as" in sense) for points, sense in forward) <= 0.02 * len(rows):
        return _by_wording
    return _by_argument if results else _by_role


def _by_role(row: Cells, sense: str) -> bool:
    """As in eng.pdtb.pdtb. A sense with no role, such as a flat one, takes the text's order."""
    return "." not in row.get("origlabel", "") + row["label"] or row["dir"] == direction(
        sense, True
    )


def _by_argument(row: Cells, _sense: str) -> bool:
    """As in eng.pdtb.tedm, where the arrow runs from Arg2 to Arg1."""
    return row["dir"] == "1<2"


def _by_wording(row: Cells, _sense: str) -> bool:
    """In eng.pdtb.gum ``dir`` only repeats the sense. Arg2 is first where "If …" opens a sentence."""
    one_sentence = row.get("unit1sent") == row.get("unit2sent")
    opens = [bool(_SUBORDINATE.match(unit)) for unit in units_of(row)]
    joined = re.match(r"(?i)(and|but|or|so)\b", row["unit2txt"])
    explicit = row.get("reltype", "explicit").lower() == "explicit"
    return not (explicit and one_sentence and opens == [True, False] and not joined)
