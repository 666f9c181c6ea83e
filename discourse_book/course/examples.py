"""Invented examples, written with their markup in place."""

import re

from discourse_core.display.html import Html
from discourse_core.display.relations import draw_relation
from discourse_core.document import Relation, Span


def read_example(marked: str, sense: str) -> tuple[str, Relation]:
    """The text of ``"[1 We left] [c because] [2 it rained]."``, and its relation."""
    text = ""
    spans: dict[str, tuple[Span, ...]] = {"1": (), "2": (), "c": ()}
    for role, inside, outside in re.findall(r"(?s)\[([12cC])\s+(.*?)\]|(.[^\[]*)", marked):
        if role:
            spans[role.lower()] += (Span(len(text), len(text) + len(inside)),)
        text += inside + outside
    kind = "Explicit" if spans["c"] else "Implicit"
    return text, Relation(kind, (sense,), spans["1"], spans["2"], spans["c"])


def example(marked: str, sense: str) -> Html:
    """Draw a relation that is written with its markup."""
    return draw_relation(*read_example(marked, sense))
