"""What our Chinese labeller reads in a pair of units."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise, product
from math import log2

from discourse_core.chinese.linking import Link, find_links, major_marker, resolve
from discourse_core.chinese.words import thesaurus, tokens
from discourse_core.document import UnitPair, is_punctuation
from discourse_core.learning.arrays import code
from discourse_core.text import simplify, tag_chinese

CACHED = 2**14
BREAKS = frozenset("，,；;：:。！？!?")
# The length that each bag of features is scaled to, chosen on folds 0 to 2.
BAGS = {
    "edges": 2.0, "shape": 1.2, "opening 1": 1.2, "opening 2": 1.2, "near 1": 0.5, "near 2": 0.5,
    "far 1": 0.5, "characters 1": 1.3, "characters 2": 1.3, "bigrams 1": 0.6, "bigrams 2": 0.6,
    "tags 1": 0.7, "tags 2": 0.7, "Cilin 1": 0.8, "Cilin 2": 0.8, "function words": 0.7,
}  # fmt: skip
Tagged = list[tuple[str, str]]


def squeeze(pair: UnitPair) -> UnitPair:
    """The pair in simplified script with no white space, so that segmentation makes no difference."""
    return UnitPair(*(simplify("".join(unit.split())) for unit in (pair.first, pair.second)))


def forget() -> None:
    """Empty the caches. They serve cross-validation; a stream of new pairs would only fill them."""
    for cached in bags, links, tokens:
        cached.cache_clear()


def _clauses(unit: str) -> list[Tagged]:
    clauses: list[Tagged] = [[]]
    for word, tag, _ in tag_chinese(unit):
        if word in BREAKS:
            clauses.append([])
        elif not is_punctuation(word):
            clauses[-1].append((word, tag))
    return [clause for clause in clauses if clause] or [[("", "")]]


def _codes(items: Iterable[object]) -> tuple[int, ...]:
    return tuple(code(text) for text in sorted({ascii(item) for item in items}))


def _function_words(clause: Tagged) -> set[str]:
    light = "是", "有", "会", "要", "能", "可以", "没有"
    return {word for word, tag in clause[:30] if tag[:1] in "dcpufr" or word in light}


def _edges(one: Sequence[str], two: Sequence[str], longest: int) -> list[object]:
    """The first and last few items of both units."""
    sizes = range(1, longest + 1)
    return [(n, *item) for n in sizes for item in enumerate([one[:n], one[-n:], two[:n], two[-n:]])]


@lru_cache(CACHED)
def bags(pair: UnitPair) -> dict[str, tuple[int, ...]]:
    """The codes in each of ``BAGS``, for a squeezed pair."""
    first, second = _clauses(pair.first), _clauses(pair.second)
    one, two = ([item for clause in unit for item in clause] for unit in (first, second))
    a, b = ("".join(word for word, _ in unit) for unit in (one, two))
    tags1, tags2 = ([tag for _, tag in unit] for unit in (one, two))
    mark = pair.first[-1:] * is_punctuation(pair.first[-1:])
    ends = [
        clause[at][0]
        for unit in (first, second)
        for clause in (unit[0], unit[-1])
        for at in (0, -1)
    ]
    edges = [*ends, mark, pair.second[-1:], mark + two[0][0], one[-1][0] + mark]
    edges += [pair.first[-n:] for n in (1, 2, 3, 4)]
    shape = [
        (tags1[0], tags2[0]),
        (tags1[-1], mark, tags2[0]),
        (min(len(first), 3), min(len(second), 3), mark),
        int(1.5 * log2(len(a) + 1)),
        int(1.5 * log2(len(b) + 1)),
        round(2 * log2((len(a) + 1) / (len(b) + 1))),
        one[0][0] == two[0][0],
        one[-1][0] == two[-1][0],
        min(3, len(dict(one).keys() & dict(two).keys())),
        6 * len(set(a) & set(b)) // max(1, min(len(set(a)), len(set(b)))),
    ]
    earlier = _function_words(first[0]) | _function_words(first[-1])
    found: dict[str, Iterable[object]] = {
        "edges": [*_edges(a, b, 4), *enumerate(edges)],
        "shape": [*_edges(tags1, tags2, 3), *enumerate(shape)],
        "near 1": dict(first[-1]),
        "near 2": dict(second[0]),
        "far 1": dict(first[0]),
        "function words": product(earlier, _function_words(second[0])),
    }
    for name, unit, text, tags in ("1", one, a, tags1), ("2", two, b, tags2):
        found[f"opening {name}"] = dict(unit[:3])
        found[f"characters {name}"] = text
        found[f"bigrams {name}"] = map("".join, pairwise(text))
        found[f"tags {name}"] = [*tags, *map(" ".join, pairwise(tags))]
        found[f"Cilin {name}"] = [
            e[:n] for w, _ in unit for e in thesaurus().get(w, [])[:3] for n in (2, 4)
        ]
    return {name: _codes(items) for name, items in found.items()}


@lru_cache(CACHED)
def links(pair: UnitPair) -> Sequence[tuple[Link, tuple[int, ...]]]:
    """Every candidate link of a squeezed pair, with the codes of its context."""
    text, cut, found = pair.first + pair.second, len(pair.first), find_links(pair)
    kept = set(chosen := resolve(found))
    major, described = major_marker(chosen), []
    at_cut = [link for link in chosen if link.words[0].span.start == cut]
    covered, by_character = [link.characters() for link in found], defaultdict(list)
    for own in covered:
        for at in own:
            by_character[at].append(own)
    running = [0, *accumulate(character in BREAKS for character in text)]
    for link, own in zip(found, covered, strict=True):
        first, last = link.words[0], link.words[-1]
        start, end, units = first.span.start, last.span.end, (first.unit, last.unit)
        before, after = range(cut * first.unit, start), range(end, len(text) if last.unit else cut)
        sides = (before.start, start), (end, max(end, after.stop - 1))
        breaks = [min(2, running[b] - running[a]) for a, b in sides]
        rival = any(other is not link for other in at_cut)
        context = [
            units, (units, breaks), (units, min(len(before), 6)), (units, min(len(after), 4)),
            link in kept, link == major, text[start - 1 : start], text[end : end + 1],
            (units, text[cut - 1 : cut] in BREAKS, end == cut, start == cut), min(len(kept), 4),
            (units, breaks[0], rival), any(other > own for other in by_character[start]), "",
        ]  # fmt: skip
        named = (
            f"{name} {k} {x}" for name in ("", link.marker.name) for k, x in enumerate(context)
        )
        described.append((link, _codes(named)))
    return described
