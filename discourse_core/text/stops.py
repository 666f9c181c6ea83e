"""Which full stops end an English sentence: a logistic regression over the words around each one.

No list of abbreviations is ever complete, so the model goes by what they look like: short, unknown
as ordinary words, and followed by a name or a number. ``scripts/learn_stops.py`` trains it.
"""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from discourse_core.document import Span
from discourse_core.text.paragraphs import CLOSERS

SHIPPED = Path(__file__).with_name("stops.json")
_CLOSERS = frozenset([*CLOSERS, "''"])
_OPENERS = frozenset([*"\"'“‘([", "``"])
# A title with no vowel before a name, as in "Cmdt. Li". "Hmm" and "Mhm" are none.
_CONTRACTED = re.compile(r"(?![HM][hm]+\.)[B-DF-HJ-NP-TV-XZ][b-df-hj-np-tv-xz]{2,}\. [A-Z]\w+")


class Stop(NamedTuple):
    """A token that could end a sentence."""

    at: int
    next: int  # the token after it, and after any closing quotes and footnotes
    spaced: bool  # whether there is a space before that one


def find_stops(tokens: Sequence[Span], words: Sequence[str]) -> Iterator[Stop]:
    """Every stop that has more of its paragraph after it, except those of "1. … 2. …"."""
    item = 0  # the last number of a list that runs within the paragraph
    for at in [at for at, word in enumerate(words) if word[-1] in ".!?…"]:
        if words[at] == "." and at and _numbers_item(words, at - 1, item):
            item = int(words[at - 1])
            continue
        end = at + 1
        while end < len(words) and words[end] in _CLOSERS and tokens[end][0] == tokens[end - 1][1]:
            end += 1
        while re.fullmatch(r"\[\d+\]", "".join(words[end : end + 3])):  # a footnote, as in [17]
            end += 3
        if end < len(words):
            yield Stop(at, end, tokens[end].start > tokens[end - 1].end)


def _numbers_item(words: Sequence[str], at: int, previous: int) -> bool:
    if words[at] == "1":
        return at == 0 or words[at - 1] in ":.(" or "".join(words[at + 2 : at + 3]).islower()
    return previous > 0 and words[at] == str(previous + 1)


@dataclass
class Stops:
    # What is known of a word, in lower case: "common", a "name", a "title" or an "abbreviation".
    kinds: dict[str, str]
    weights: dict[str, float]

    def knows(self, word: str) -> bool:
        return self.kinds.get(word.lower()) == "common"

    def ends_sentence(self, words: Sequence[str], stop: Stop) -> bool:
        last, following = words[stop.at - 1], words[stop.next]
        if _CONTRACTED.fullmatch(f"{last}{words[stop.at]} {following}") and not (
            last.lower() in self.kinds or self.knows(following)
        ):
            return False
        return sum(self.weights.get(feature, 0) for feature in self.features(words, stop)) > 0

    def features(self, words: Sequence[str], stop: Stop) -> list[str]:
        mark = "." if words[stop.at] == "." else "dotted" if words[stop.at][0].isalpha() else ""
        mark = mark or words[stop.at][:2]
        at = stop.at - (mark != "dotted")
        last, earlier = (words[i] if i >= 0 else "" for i in (at, at - 1))
        opens = words[stop.next] in _OPENERS and stop.next + 1 < len(words)
        following = words[stop.next + opens]
        left, right = self._look(last), self._look(following)
        size = f"{min(len(last), 6)}{'' if re.search('(?i)[aeiouy]', last) else ' no vowel'}"
        cased = not " ".join(words[max(at - 30, 0) : at + 30]).islower()
        right += "" if cased else " uncased"
        return [
            "bias",
            f"{mark} closed={stop.next > stop.at + 1} opens={opens} right={right}",
            f"{mark} left={left}",
            f"{mark} left={left} size={size}",
            f"{mark} left={left} right={right}",
            f"{mark} left={left} short={len(last) < 5} right={right}",
            f"{mark} left={left} earlier={self._look(earlier)}",
            f"{mark} size={size} right={right}",
            f"{mark} last={last.lower()} digits={following.isdigit()}",
            f"following={following}",
        ]

    def _look(self, word: str) -> str:
        """A word's shape and kind, such as "Title name"."""
        if not word[:1].isalpha():
            return f"digits {len(word) > 2}" if word[:1].isdigit() else word[:1]
        if len(word) == 1 and word not in "Ia":
            return f"letter {word.isupper()}"
        case = "lower" if word[0].islower() else "UPPER" if word.isupper() else "Title"
        return f"{case} {self.kinds.get(word.lower(), 'unknown')}"


@cache
def shipped() -> Stops:
    stored = json.loads(SHIPPED.read_text(encoding="utf-8"))
    kinds = {word: kind for kind, words in stored["words"].items() for word in words.split()}
    return Stops(kinds, stored["weights"])
