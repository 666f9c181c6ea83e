"""Discourse markers: single words and word pairs. The paper's own list is not published."""

from functools import cache
from importlib.resources import files
from itertools import product
from typing import NamedTuple

from discourse_core.document import CLASSES


class Marker(NamedTuple):
    words: tuple[str, ...]  # one, or the two of a pair
    classes: tuple[str, ...]
    forward: bool = False
    backward: bool = False

    @property
    def name(self) -> str:
        return "…".join(self.words)

    def class_vector(self) -> list[int]:
        return [int(name in self.classes) for name in CLASSES]


@cache
def lexicon() -> dict[tuple[str, ...], Marker]:
    """Every marker, by its words.

    >>> lexicon()["虽然", "但"].classes, lexicon()["也",].backward
    (('comparison',), True)
    """
    markers = {}
    for line in files(__package__).joinpath("markers.txt").read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            header, entries = line.split(":")
            classes, linking = header.split(", ")
            directions = linking in ("forward", "both"), linking in ("backward", "both")
            for entry in entries.split():
                for words in product(*(side.split("/") for side in entry.split("…"))):
                    markers[words] = Marker(words, tuple(classes.split()), *directions)
    return markers


@cache
def marker_words() -> frozenset[str]:
    """Every word that is a marker, or half of one."""
    return frozenset(word for words in lexicon() for word in words)
