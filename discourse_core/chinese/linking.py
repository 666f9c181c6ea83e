"""§4.1: find every way to read markers into two units, then choose with three rules."""

from collections.abc import Callable, Collection, Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from discourse_core.chinese.lexicon import Marker, lexicon, marker_words
from discourse_core.chinese.words import CACHED_PAIRS, Word, tokens
from discourse_core.document import Span, UnitPair

RULES = ("pair-once", "cross-unit-first", "word-pair-first")
LONGEST = 4  # segmenters may cut one marker into this many words
REACH = 100  # marker words that a pair may span: more than any sentence has, and time stays linear

# The example of Chen, Liao, Huang and Chen (2016), §4.1, which they take from HIT-CDTB.
S1 = UnitPair(
    "雖然說八點檔連續劇是商品，而非藝術品，",
    "但賦予正向的價值觀才算對觀眾負責，也是不斷突破的關鍵。",
)


class Link(NamedTuple):
    """A marker at one place in the text."""

    marker: Marker
    words: tuple[Word, ...]

    @property
    def is_pair(self) -> bool:
        return len(self.words) == 2

    @property
    def crosses(self) -> bool:
        return self.words[0].unit != self.words[-1].unit

    def characters(self) -> set[int]:
        return {at for word in self.words for at in range(*word.span)}


def find_links(pair: UnitPair) -> list[Link]:
    """Every single marker and every possible pairing, however they overlap."""
    words = tokens(pair)
    found = []
    for at, first in enumerate(words):
        text = ""
        for last in words[at : at + LONGEST]:
            text += last.text
            if last.unit == first.unit and text in marker_words():
                found.append(Word(text, Span(first.span.start, last.span.end), first.unit))
    readings: list[tuple[Word, ...]] = [(word,) for word in found]
    for at, first in enumerate(found):
        readings += [
            (first, b) for b in found[at + 1 : at + REACH] if first.span.end < b.span.start
        ]
    keyed = ((tuple(word.text for word in reading), reading) for reading in readings)
    return [Link(lexicon()[key], reading) for key, reading in keyed if key in lexicon()]


def pair_once(ranked: Iterable[Link]) -> list[Link]:
    """Rule 1. Going down the ranking, keep a link only if all of its words are still free."""
    kept = []
    taken: set[int] = set()
    for link in ranked:
        if taken.isdisjoint(link.characters()):
            kept.append(link)
            taken |= link.characters()
    return kept


def cross_unit_first(pairs: Iterable[Link]) -> list[Link]:
    """Rule 2. Rank the pairs that cross from one unit to the other above the rest."""
    return sorted(pairs, key=lambda link: not link.crosses)


def word_pair_first(singles: Iterable[Link], pairs: Iterable[Link]) -> list[Link]:
    """Rule 3. Drop each single marker that has a character in one of the pairs."""
    paired = {at for link in pairs for at in link.characters()}
    return [link for link in singles if paired.isdisjoint(link.characters())]


def tie_order(link: Link) -> tuple[int, int, int]:
    """The paper leaves ties open. We prefer the longer marker, the closer pair, the earlier."""
    first, last = link.words[0].span, link.words[-1].span
    gap = last.start - first.end if link.is_pair else 0
    return -len(link.marker.name), gap, first.start


def resolve(
    links: Iterable[Link], rules: Collection[str] = RULES, ties: Callable[[Link], Any] = tie_order
) -> list[Link]:
    """Apply the rules, and return the links that remain in text order.

    >>> from discourse_core.chinese.linking import S1, find_links, resolve
    >>> [link.marker.name for link in resolve(find_links(S1))]
    ['虽然…但', '是…而非', '也']
    """
    ranked = sorted(links, key=ties)
    pairs = [link for link in ranked if link.is_pair]
    singles = pair_once(link for link in ranked if not link.is_pair)  # 但是, and not also 但

    if "cross-unit-first" in rules:
        pairs = cross_unit_first(pairs)
    if "pair-once" in rules:
        pairs = pair_once(pairs)
    if "word-pair-first" in rules:
        singles = word_pair_first(singles, pairs)
    return sorted(pairs + singles, key=lambda link: [word.span for word in link.words])


@lru_cache(CACHED_PAIRS)
def markers(pair: UnitPair) -> list[Link]:
    """The markers of a pair of units, under all three rules."""
    return resolve(find_links(pair))


def marker_sum(links: Iterable[Link]) -> list[int]:
    """§4.2.1: for each unit, 6 sums over single markers and 4 over pairs; then 4 across units."""
    singles = [[0] * 6, [0] * 6]  # by unit: the four classes, then forward and backward
    pairs = [[0] * 4, [0] * 4]  # by unit
    across = [0] * 4
    for link in links:
        marker, unit = link.marker, link.words[0].unit
        if link.is_pair:
            sums, values = across if link.crosses else pairs[unit], marker.class_vector()
        else:
            sums, values = singles[unit], [*marker.class_vector(), marker.forward, marker.backward]
        for at, value in enumerate(values):
            sums[at] += value
    return singles[0] + pairs[0] + singles[1] + pairs[1] + across


def major_marker(links: Iterable[Link]) -> Link | None:
    """§4.2.2: a pair across units, else the first pair, else the first single of unit 2, then 1.

    >>> major_marker(markers(S1)).marker.name
    '虽然…但'
    """

    def precedence(link: Link) -> tuple[bool, bool, bool, int]:
        late = not link.is_pair and link.words[0].unit == 0
        return not link.crosses, not link.is_pair, late, link.words[0].span.start

    return min(links, key=precedence, default=None)
