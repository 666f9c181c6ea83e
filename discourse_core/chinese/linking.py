"""§4.1: find every way to read markers into two units, then choose with three rules."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from discourse_core.chinese.lexicon import LexiconLike, Marker, as_lexicon
from discourse_core.chinese.words import Word, tokens
from discourse_core.choices import one_of, require
from discourse_core.document import Span, UnitPair
from discourse_core.errors import DiscourseError

RULES = ("pair-once", "cross-unit-first", "word-pair-first")
_PAPERS_RULE = one_of(*RULES)
LONGEST = 4  # segmenters may cut one marker into this many words
REACH = 100  # marker words that a pair may span: more than any sentence has, and time stays linear

# The example of Chen, Liao, Huang and Chen (2016), §4.1, which they take from HIT-CDTB.
S1 = UnitPair(
    "雖然說八點檔連續劇是商品，而非藝術品，",
    "但賦予正向的價值觀才算對觀眾負責，也是不斷突破的關鍵。",
)


class Link(NamedTuple):
    """A ``marker`` at one place in the text. Each of its ``words`` has a ``text``, a ``span`` of
    characters in the two units joined, and a ``unit``, which is 0 or 1. A link ``is_pair`` if it
    has two words, and ``crosses`` if they are in different units.
    """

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


# The name of one of the paper's rules, or a function from links, best first, to those that stay.
Rule = str | Callable[[list[Link]], Iterable[Link]]


def find_links(pair: UnitPair, lexicon: LexiconLike = None) -> list[Link]:
    """Every single marker and every possible pairing, however they overlap."""
    words, known = tokens(pair), as_lexicon(lexicon)
    found = []
    for at, first in enumerate(words):
        text = ""
        for last in words[at : at + LONGEST]:
            text += last.text
            if last.unit == first.unit and text in known.words:
                found.append(Word(text, Span(first.span.start, last.span.end), first.unit))
    readings: list[tuple[Word, ...]] = [(word,) for word in found]
    for at, first in enumerate(found):
        readings += [
            (first, b) for b in found[at + 1 : at + REACH] if first.span.end < b.span.start
        ]
    keyed = ((tuple(word.text for word in reading), reading) for reading in readings)
    return [Link(known[key], reading) for key, reading in keyed if key in known]


def without_overlap(ranked: Iterable[Link]) -> list[Link]:
    """Going down the ranking, keep a link only if all of its words are still free."""
    kept = []
    taken: set[int] = set()
    for link in ranked:
        if taken.isdisjoint(link.characters()):
            kept.append(link)
            taken |= link.characters()
    return kept


def pair_once(links: list[Link]) -> list[Link]:
    """Rule 1. Of pairs that share a word, keep the one that is ranked highest."""
    pairs = without_overlap(link for link in links if link.is_pair)
    return pairs + [link for link in links if not link.is_pair]


def cross_unit_first(links: list[Link]) -> list[Link]:
    """Rule 2. Rank the pairs that cross from one unit to the other above the rest."""
    return sorted(links, key=lambda link: not link.crosses)


def word_pair_first(links: list[Link]) -> list[Link]:
    """Rule 3. Drop each single marker that has a character in one of the pairs."""
    paired = {at for link in links if link.is_pair for at in link.characters()}
    return [link for link in links if link.is_pair or paired.isdisjoint(link.characters())]


def tie_order(link: Link) -> tuple[int, int, int]:
    """The paper leaves ties open. We prefer the longer marker, the closer pair, the earlier."""
    first, last = link.words[0].span, link.words[-1].span
    gap = last.start - first.end if link.is_pair else 0
    return -len(link.marker.name), gap, first.start


def resolve(
    links: Iterable[Link], rules: Sequence[Rule] = RULES, ties: Callable[[Link], Any] = tie_order
) -> list[Link]:
    """Apply the rules, and return the links that remain in text order.

    ``rules`` is a list to cut or add to. The paper's three go by name. A rule of your own is a
    function that gets the links, best first, and returns those to keep. It runs at its place in
    the list.

    >>> from discourse_core.chinese.linking import RULES, S1, find_links, resolve
    >>> [link.marker.name for link in resolve(find_links(S1))]
    ['虽然…但', '是…而非', '也']
    >>> def pairs_only(links):
    ...     return [link for link in links if link.is_pair]
    >>> [link.marker.name for link in resolve(find_links(S1), [*RULES, pairs_only])]
    ['虽然…但', '是…而非']
    """
    ranked = sorted(links, key=ties)
    singles = without_overlap(link for link in ranked if not link.is_pair)  # 但是, and not also 但
    kept = [link for link in ranked if link.is_pair] + singles
    for rule in _functions(rules):
        kept = list(rule(kept))
    return sorted(kept, key=lambda link: [word.span for word in link.words])


def _functions(rules: Sequence[Rule]) -> list[Callable[[list[Link]], Iterable[Link]]]:
    """Among themselves the paper's rules have one order, since rule 2 ranks the pairs for rule 1."""
    if isinstance(rules, str) or callable(rules):
        raise DiscourseError(f"Parameter rules cannot be {rules!r}. Give a list of rules.")
    in_order = {
        "cross-unit-first": cross_unit_first,
        "pair-once": pair_once,
        "word-pair-first": word_pair_first,
    }
    for rule in rules:
        if not callable(rule):
            require("rules", rule, _PAPERS_RULE)
    named = (function for name, function in in_order.items() if name in rules)
    return [rule if callable(rule) else next(named) for rule in dict.fromkeys(rules)]


def markers(
    pair: UnitPair, lexicon: LexiconLike = None, rules: Sequence[Rule] = RULES
) -> list[Link]:
    """The markers of a pair of units: the links that the rules keep."""
    return resolve(find_links(pair, lexicon), rules)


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


class Marked(NamedTuple):
    links: list[Link]
    major: Link | None
    sums: list[int]


def mark(
    pairs: Iterable[UnitPair], lexicon: LexiconLike = None, rules: Sequence[Rule] = RULES
) -> list[Marked]:
    """The markers of many pairs, which cross-validation asks for again and again."""
    known = as_lexicon(lexicon)
    # A function may read any variable, so what it returned once says nothing about the next time.
    by_name = not any(map(callable, rules))
    seen = _marked_before(known.digest, tuple(rules)) if by_name else {}
    found = []
    for pair in pairs:
        if (marked := seen.get(pair)) is None:
            links = markers(pair, known, rules)
            seen[pair] = marked = Marked(links, major_marker(links), marker_sum(links))
        found.append(marked)
    return found


@lru_cache(4)
def _marked_before(lexicon_digest: str, rules: tuple[str, ...]) -> dict[UnitPair, Marked]:
    return {}
