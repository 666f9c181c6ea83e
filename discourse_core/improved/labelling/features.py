"""What our Chinese labeller reads in a pair of units.

Besides bags of words, it reads named "facts", such as the mark between the units. A model stores
the names of its facts, and each is told from the others by its place in that list.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import accumulate, chain, pairwise, product
from math import log2

from discourse_core.chinese.linking import Link, find_links, major_marker, resolve
from discourse_core.chinese.words import thesaurus, tokens
from discourse_core.document import UnitPair, is_punctuation, without_spaces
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
Facts = dict[str, object]


def normalise_pair(pair: UnitPair) -> UnitPair:
    """The pair in simplified script with no white space, so that segmentation makes no difference."""
    return UnitPair(*(simplify(without_spaces(unit)) for unit in (pair.first, pair.second)))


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


def _own(facts: Facts, names: Sequence[str]) -> Iterable[tuple[int, object]]:
    return enumerate([facts[name] for name in names if name in facts])


@cache
def known_facts() -> tuple[str, ...]:
    """The name of every fact that this release can state."""
    pair = UnitPair("因为", "")
    edges, shape = _facts(pair, _clauses(""), _clauses(""))
    return *edges, *shape, *_contexts(pair, find_links(pair))[0]


def _facts(pair: UnitPair, first: list[Tagged], second: list[Tagged]) -> tuple[Facts, Facts]:
    """Facts about the edges of the units, and about their shape."""
    words1, tags1 = zip(*chain(*first), strict=True)
    words2, tags2 = zip(*chain(*second), strict=True)
    a, b = "".join(words1), "".join(words2)
    mark = pair.first[-1:] if is_punctuation(pair.first[-1:]) else ""
    edges: Facts = {
        f"unit {n}'s {which} clause's {end} word": word
        for n, unit in ((1, first), (2, second))
        for which, clause in (("first", unit[0]), ("last", unit[-1]))
        for end, (word, _) in (("first", clause[0]), ("last", clause[-1]))
    }
    edges |= {
        "mark": mark,
        "last character": pair.second[-1:],
        "mark and next word": mark + words2[0],
        "word and mark": words1[-1] + mark,
        **{f"unit 1's last {n}": pair.first[-n:] for n in (1, 2, 3, 4)},
    }
    return edges, {
        "first tags": (tags1[0], tags2[0]),
        "tags around mark": (tags1[-1], mark, tags2[0]),
        "clauses": (min(len(first), 3), min(len(second), 3), mark),
        "unit 1's size": int(1.5 * log2(len(a) + 1)),
        "unit 2's size": int(1.5 * log2(len(b) + 1)),
        "ratio of sizes": round(2 * log2((len(a) + 1) / (len(b) + 1))),
        "same first word": words1[0] == words2[0],
        "same last word": words1[-1] == words2[-1],
        "shared words": min(3, len(set(words1) & set(words2))),
        "shared characters": 6 * len(set(a) & set(b)) // max(1, min(len(set(a)), len(set(b)))),
    }


@lru_cache(CACHED)
def bags(pair: UnitPair, facts: tuple[str, ...]) -> dict[str, tuple[int, ...]]:
    """The codes in each of ``BAGS``, for a normalised pair."""
    first, second = _clauses(pair.first), _clauses(pair.second)
    one, two = list(chain(*first)), list(chain(*second))
    a, b = ("".join(word for word, _ in unit) for unit in (one, two))
    tags1, tags2 = ([tag for _, tag in unit] for unit in (one, two))
    edges, shape = _facts(pair, first, second)
    earlier = _function_words(first[0]) | _function_words(first[-1])
    found: dict[str, Iterable[object]] = {
        "edges": [*_edges(a, b, longest=4), *_own(edges, facts)],
        "shape": [*_edges(tags1, tags2, longest=3), *_own(shape, facts)],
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
def links(pair: UnitPair, facts: tuple[str, ...]) -> Sequence[tuple[Link, tuple[int, ...]]]:
    """Every candidate link of a normalised pair, with the codes of its context."""
    found, described = find_links(pair), []
    for link, context in zip(found, _contexts(pair, found), strict=True):
        own = list(_own(context, facts))
        named = (f"{name} {at} {value}" for name in ("", link.marker.name) for at, value in own)
        described.append((link, _codes(named)))
    return described


def _contexts(pair: UnitPair, found: list[Link]) -> list[Facts]:
    text, cut = pair.first + pair.second, len(pair.first)
    kept = set(chosen := resolve(found))
    major, contexts = major_marker(chosen), []
    at_cut = [link for link in chosen if link.words[0].span.start == cut]
    covered, by_character = [link.characters() for link in found], defaultdict(list)
    for own in covered:
        for at in own:
            by_character[at].append(own)
    marks = [0, *accumulate(character in BREAKS for character in text)]
    for link, own in zip(found, covered, strict=True):
        first, last = link.words[0], link.words[-1]
        start, end, units = first.span.start, last.span.end, (first.unit, last.unit)
        before, after = range(cut * first.unit, start), range(end, len(text) if last.unit else cut)
        marks_before = min(2, marks[start] - marks[before.start])
        marks_after = min(2, marks[max(end, after.stop - 1)] - marks[end])
        context: Facts = {
            "units": units,
            "marks around": (units, [marks_before, marks_after]),
            "characters before": (units, min(len(before), 6)),
            "characters after": (units, min(len(after), 4)),
            "kept by the rules": link in kept,
            "major": link == major,
            "previous character": text[start - 1 : start],
            "next character": text[end : end + 1],
            "at the cut": (units, text[cut - 1 : cut] in BREAKS, end == cut, start == cut),
            "links kept": min(len(kept), 4),
            "rival at the cut": (units, marks_before, any(other is not link for other in at_cut)),
            "in a longer one": any(other > own for other in by_character[start]),
            "marker alone": "",
        }
        contexts.append(context)
    return contexts
