"""Gold relations in terms of word rows. Training labels come from here; features never do."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from discourse_core.document import Relation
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
            marker = words.rows(at, relation.connective * relation.explicit)
            arg1, arg2 = (words.rows(at, spans) for spans in (relation.arg1, relation.arg2))
            arg1, arg2 = (rows[(rows[:, None] != marker).all(axis=1)] for rows in (arg1, arg2))
            if len(arg1) and len(arg2):
                placed.append(Placed(relation, arg1, arg2, marker))
    return placed
