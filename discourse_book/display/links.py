"""Marker links as arcs over their words: the 2016 paper's Figure 1, for any pair of units."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from discourse_book.display.chinese import gloss_marker, name_marker, pinyin
from discourse_book.display.svg import INK, Drawing, draw, svg_text
from discourse_core.chinese.lexicon import LexiconLike
from discourse_core.chinese.linking import RULES, Link, Rule, find_links, resolve
from discourse_core.chinese.words import tokens
from discourse_core.display.html import BLUE, GREY, ORANGE, Html, escape
from discourse_core.document import UnitPair

LEVEL = 26  # pixels between one arc and the next above it
KEPT = f'stroke="{BLUE}" stroke-width="2.5"'
CONTESTED = f'stroke="{ORANGE}" stroke-width="3.5" stroke-dasharray="8 3"'
REMOVED = f'stroke="{GREY}" stroke-width="1.5" stroke-dasharray="2 3"'
HALO = 'stroke="white" stroke-width="6" paint-order="stroke"'


class Step(NamedTuple):
    title: str
    reasons: list[str]
    removed: list[Link]


def draw_links(pair: UnitPair, rules: Sequence[Rule] = RULES, lexicon: LexiconLike = None) -> Html:
    """Every candidate link. Those that the rules keep are solid, and the others dotted."""
    links = find_links(pair, lexicon)
    kept = resolve(links, rules)
    picture = _picture(pair, links, {link: KEPT if link in kept else REMOVED for link in links})
    return Html(f"{picture}<p><small>Kept (solid): {_named(pair, kept)}</small></p>")


def step_through_rules(pair: UnitPair, lexicon: LexiconLike = None) -> Html:
    """The candidates, and then each rule in turn, with what it removes and why."""
    links = left = find_links(pair, lexicon)
    drawn = ""
    for number, step in enumerate(explain_rules(pair, lexicon)):
        looks = {link: REMOVED if link in step.removed else KEPT for link in left}
        if number == 1:
            looks |= {link: CONTESTED for rivals in _rivals(links) for link in rivals}
        reasons = "".join(f"<li>{escape(reason)}</li>" for reason in step.reasons)
        drawn += (
            f'<div class="step" style="border-top:1px solid {GREY};padding-top:.5em"><strong>'
            f"Step {number}: {step.title}</strong>{_picture(pair, links, looks)}<ul>{reasons}</ul></div>"
        )
        left = [link for link in left if link not in step.removed]
    return Html(f"{drawn}<p><strong>Kept:</strong> {_named(pair, resolve(links))}.</p>")


def explain_rules(pair: UnitPair, lexicon: LexiconLike = None) -> Iterator[Step]:
    """Give the reason for each link that ``resolve`` drops, under the rule that is responsible."""
    links = find_links(pair, lexicon)
    kept = resolve(links)

    def name(link: Link) -> str:
        words = _written(pair, link)
        return f"{'…'.join(words)} ‘{gloss_marker(words)}’".removesuffix(" ‘’")

    across, paired, tied = (
        Step(title, [], []) for title in (*RULES[1:], "ties, which the paper leaves open")
    )
    for link in (link for link in links if link not in kept):
        overlapping = [other for other in kept if other.characters() & link.characters()]
        winner = max(overlapping, key=lambda other: (other.crosses, other.is_pair), default=None)
        if winner and link.is_pair and winner.crosses and not link.crosses:
            step, why = across, f"it stays inside one unit, while {name(winner)} joins the two"
        elif winner and winner.is_pair and not link.is_pair:
            step, why = paired, f"it is a single marker, and the pair {name(winner)} needs it"
        else:
            rival = name(winner) if winner else "a marker that overlaps it"
            step, why = tied, f"{rival} is longer, closer or earlier"
        step.reasons.append(f"{name(link)} is removed: {why}.")
        step.removed.append(link)

    pairs = sum(link.is_pair for link in links)
    found = f"Pairs (arcs): {pairs}. Single markers (brackets): {len(links) - pairs}."
    yield Step("every candidate", [found], [])
    text, clashes = pair.first + pair.second, []
    for one, other in _rivals(links):
        word = "".join(text[at] for at in sorted(one.characters() & other.characters()))
        clashes.append(
            f"Keeping both {name(one)} and {name(other)} is ruled out: they share {word}."
        )
    yield Step(RULES[0], clashes or ["No two pairs share a word, so all may stay."], [])
    yield across._replace(reasons=across.reasons or ["No pair loses to one that joins the units."])
    yield paired._replace(reasons=paired.reasons or ["No single marker is part of a kept pair."])
    if tied.removed:
        yield tied


def _rivals(links: Sequence[Link]) -> list[tuple[Link, Link]]:
    pairs = [link for link in links if link.is_pair]
    return [(a, b) for a, b in combinations(pairs, 2) if a.characters() & b.characters()]


def _named(pair: UnitPair, links: Sequence[Link]) -> str:
    return escape("; ".join(name_marker(_written(pair, link)) for link in links) or "none")


def _written(pair: UnitPair, link: Link) -> list[str]:
    """A link's words in the script of the text, which the lexicon's may not be."""
    return [(pair.first + pair.second)[slice(*word.span)].replace(" ", "") for word in link.words]


def _picture(pair: UnitPair, links: Sequence[Link], looks: Mapping[Link, str]) -> str:
    """Pairs as arcs above the words, and single markers as brackets below.

    Words that are in no candidate shrink to an ellipsis, so that a long sentence fits a phone.
    """
    text = pair.first + pair.second
    marked = {at for link in links for at in link.characters()}
    arcs = sorted((link for link in looks if link.is_pair), key=_reach)
    top = 8 + LEVEL * len(arcs) + (12 if arcs else 0)
    left, right, x, unit, shapes, skipping = {}, {}, 4.0, 0, [], False
    for word in tokens(pair):
        if word.unit != unit:
            shapes.append(f'<path d="M{x + 4} {top}v56" stroke="{INK}"/>')
            x, unit, skipping = x + 9, word.unit, False
        if word.span.start in marked:
            written = text[slice(*word.span)]
            lines = [(written, 18), (pinyin(written), 12), (gloss_marker([written]), 12)]
            width = max(18 * len(written), *(6.6 * len(line) for line, _ in lines[1:])) + 8
            left[word.span.start], right[word.span.end] = x, x + width
            for row, (line, size) in enumerate(lines):
                shapes.append(svg_text(x + width / 2, top + 20 + 16 * row, line, size))
            x, skipping = x + width, False
        elif not skipping:
            shapes.append(svg_text(x + 7, top + 20, "…"))
            x, skipping = x + 14, True

    whole, floors = max(x + 4, 220), list[set[int]]()
    for link, look in looks.items():
        places = [(left[word.span.start], right[word.span.end]) for word in link.words]
        if link.is_pair:
            (a, b), y = (sum(place) / 2 for place in places), top - LEVEL * arcs.index(link) - 18
            curve = f"M{a} {top + 2}V{y + 10}q0 -10 10 -10H{b - 10}q10 0 10 10V{top + 2}"
            words = _written(pair, link)
            label = gloss_marker(words) or "…".join(map(pinyin, words))
            middle = min(max((a + b) / 2, 3.3 * len(label)), whole - 3.3 * len(label))
            shapes.insert(0, f'<path d="{curve}" fill="none" {look}/>')  # under every label
            shapes.append(svg_text(middle, y - 6, label, 12, HALO))
        else:
            floor = sum(bool(below & link.characters()) for below in floors)
            floors.append(link.characters())
            (a, b), y = places[0], top + 57 + 9 * floor
            shapes.append(f'<path d="M{a + 3} {y}v5H{b - 3}v-5" fill="none" {look}/>')
    names = ", ".join("…".join(_written(pair, k)) for k, look in looks.items() if look != REMOVED)
    return draw(Drawing(shapes, whole, top + 84), f"Marker links: {names or 'none'}", zoom=1.25)


def _reach(link: Link) -> int:
    return link.words[-1].span.end - link.words[0].span.start
