"""Invented examples, written with their markup in place."""

import re

from discourse_core.display.html import Html
from discourse_core.display.relations import draw_relation
from discourse_core.document import Relation, Span


def example(marked: str, sense: str) -> Html:
    """Draw ``"[1 We left] [c because] [2 it rained]."`` as a relation."""
    text = ""
    spans: dict[str, tuple[Span, ...]] = {"1": (), "2": (), "c": ()}
    for role, inside, outside in re.findall(r"\[([12c]) (.*?)\]|([^\[]+)", marked):
        if role:
            spans[role] += (Span(len(text), len(text) + len(inside)),)
        text += inside + outside
    kind = "Explicit" if spans["c"] else "Implicit"
    return draw_relation(text, Relation(kind, (sense,), spans["1"], spans["2"], spans["c"]))
