"""Gold relations in terms of word rows. Training labels come from here; features never do."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from discourse_core.document import Relation
from discourse_core.improved.stages.spans import Candidates, Connectives, parts_of, rows_of
from discourse_core.improved.stages.words import Words
from discourse_core.learning.arrays import Array


class Placed(NamedTuple):
    relation: Relation
    arg1: Array
    arg2: Array
    connective: Array  # empty unless the relation is explicit


def place(words: Words, relations: Sequence[Iterable[Relation]]) -> list[Placed]:
    """The relations whose arguments both have a word, once the connective is taken out."""
    placed = []
    for at, found in enumerate(relations):
        for relation in found:
            marker = words.rows(at, relation.connective if relation.explicit else ())
            arg1, arg2 = (words.rows(at, spans) for spans in (relation.arg1, relation.arg2))
            arg1, arg2 = (rows[(rows[:, None] != marker).all(axis=1)] for rows in (arg1, arg2))
            if len(arg1) and len(arg2):
                placed.append(Placed(relation, arg1, arg2, marker))
    return placed


def connectives_of(placed: Sequence[Placed], gaps: Iterable[int]) -> Connectives:
    """Each relation's connective, or else an empty one at its gap."""
    return Connectives.of(
        parts_of(item.connective) if len(item.connective) else ((at, at), (at, at))
        for item, at in zip(placed, gaps, strict=True)
    )


def as_candidates(placed: Sequence[Placed]) -> Candidates:
    """Relations in the form of candidates. Gaps inside an argument are filled."""
    ends = [(arg1[0], arg1[-1] + 1, arg2[0], arg2[-1] + 1) for _, arg1, arg2, _ in placed]
    start1, stop1, start2, stop2 = np.array(ends, int).reshape(-1, 4).T
    connective = connectives_of(placed, start2)
    start2 = np.where(connective.stop == start2, connective.start, start2)
    return Candidates(np.arange(len(placed)), start1, stop1, start2, stop2, connective)


def matches(words: Words, found: Candidates, gold: Sequence[Placed]) -> dict[int, list[Relation]]:
    """The rows whose arguments have exactly the words of some gold relations', with those."""
    truth = defaultdict(list)
    for relation, arg1, arg2, _ in gold:
        truth[tuple(arg1.tolist()), tuple(arg2.tolist())].append(relation)
    # Few rows have the right sentence and sizes, and only those are worth spelling out.
    outlines = {(words.sentence[arg2[0]], len(arg1), len(arg2)) for arg1, arg2 in truth}
    own = np.column_stack([words.sentence[found.start2], *found.sizes()]).tolist()
    rows = np.flatnonzero([tuple(outline) in outlines for outline in own])
    spelt = ((rows_of(arg1), rows_of(arg2)) for arg1, arg2, _ in found[rows].pieces())
    return {row: truth[key] for row, key in zip(rows.tolist(), spelt, strict=True) if key in truth}
