"""What each language makes of a paragraph."""

from collections.abc import Sequence
from typing import NamedTuple

from discourse_core.document import Span


class Pieces(NamedTuple):
    tokens: list[Span]
    words: list[str]  # how to read each token, which is nearly always as it is written
    starts: list[int]  # the tokens that begin a sentence, apart from the first
    tags: Sequence[str] = ()
