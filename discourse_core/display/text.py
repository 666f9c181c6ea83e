"""A whole text with its relations: one view for ``--format html``, notebooks and the book.

The text is cut into pieces at every edge of a span, and a relation names its pieces by number.
So the text is written once, and ``text.js`` needs no offsets, which JavaScript counts otherwise.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from html import escape as escape_attribute
from importlib.resources import files
from itertools import pairwise
from typing import NamedTuple

from discourse_core.corpora.senses import under_class
from discourse_core.display.html import Html, escape
from discourse_core.display.relations import STYLES, heading
from discourse_core.display.senses import explain
from discourse_core.document import CLASSES, Relation, Spans, coarse

NOTE = (
    "A parser misses many relations, most of all those with no connective, and some that it finds "
    "are wrong. Unmarked text may hold relations too."
)


class Text(NamedTuple):
    text: str
    relations: Sequence[Relation]
    language: str = ""
    title: str = ""


def draw_text(
    text: str, relations: Iterable[Relation], language: str = "", note: str = NOTE
) -> Html:
    """The text, once and in its paragraphs, with a mark for each relation that a reader can choose.

    For gold relations, replace the ``note`` that relations are missed.
    """
    return draw_texts([Text(text, list(relations), language)], note)


def draw_texts(texts: Iterable[Text], note: str = NOTE) -> Html:
    """Several texts under one legend."""
    sections, relations = [], list[Relation]()
    for text in texts:
        title = f"<h2>{escape(text.title)}</h2>" if text.title else ""
        nothing = "" if text.relations else '<p class="dt-note">No relation found.</p>'
        language = escape_attribute(text.language)
        sections.append(f'<section lang="{language}">{title}{_marked(text)}{nothing}</section>')
        relations += text.relations
    style, script = (
        files(__package__).joinpath(name).read_text("utf-8") for name in ("text.css", "text.js")
    )
    style += f".dt .dt-arg1 {{{STYLES['Arg1']}}} .dt .dt-arg2 {{{STYLES['Arg2']}}}"
    return Html(
        f'<style>{style}</style><script>{script}</script><div class="dt">{_legend(relations)}'
        f'<p class="dt-note">{escape(note)}</p><div class="dt-text">{"".join(sections)}</div>'
        f"{_PANEL if relations else ''}</div>"
    )


def as_page(drawing: Html, title: str) -> str:
    """A file that needs nothing else."""
    return (
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{escape_attribute(title)}'
        '</title><meta name="viewport" content="width=device-width"><meta name="color-scheme" '
        f'content="light dark"><body class="dt-page">{drawing.markup}</body></html>'
    )


def _class(relation: Relation) -> str:
    name = coarse(under_class(relation.sense)).lower() if relation.senses else "connective"
    return name if name in (*CLASSES, "connective") else "other"


def _gaps(text: str) -> Iterator[tuple[int, int]]:
    """The space between paragraphs: blank lines, or the end of a line too long to be wrapped.

    Other line ends, as in a poem or a list, are shown as the writer made them.
    """
    line = 0
    for gap in re.finditer(r"[\r\n]\s*", text):
        if len(re.findall(r"\r\n?|\n", gap[0])) > 1 or gap.start() - line > 100:
            yield gap.span()
        line = gap.end()


def _marked(given: Text) -> str:
    text, relations = given.text, given.relations
    gaps = dict(_gaps(text))
    starts = set(gaps.values())
    spans = [(0, len(text)), *gaps.items(), *(span for r in relations for span in r.spans)]
    edges = sorted({edge for span in spans for edge in span})

    def pieces(spans: Spans) -> list[range]:
        return [range(bisect_left(edges, start), bisect_left(edges, end)) for start, end in spans]

    marks: dict[int, str] = {}  # the attributes of each piece of a connective
    signs: dict[int, str] = {}  # what stands before a piece, for relations with no words to mark
    for number, relation in enumerate(relations):
        words = [at for run in pieces(relation.connective) for at in run]
        runs = [pieces(spans) for spans in (relation.arg1, relation.arg2, relation.connective)]
        shared, handle = f'data-relation="{number}"', _handle(relation, runs)
        if words and not any(at in marks for at in words):
            marks |= dict.fromkeys(words, f' class="dt-{_class(relation)}" {shared}')
            marks[words[0]] += handle
        else:
            at = bisect_left(edges, (relation.connective or relation.arg2 or ((0, 0),))[0][0])
            sign = f'<span class="dt-{_class(relation)} dt-sign" {shared}{handle}></span>'
            signs[at] = signs.get(at, "") + sign
    written = []
    for at, (start, end) in enumerate(pairwise(edges)):
        attributes = marks.get(at, "")
        if start in gaps:
            attributes += " data-gap"
        piece = f"<span data-piece{attributes}>{escape(text[start:end])}</span>"
        if start in starts:
            written.append("</p><p>")
        written.append(signs.get(at, "") + piece)
    return f"<p>{''.join(written)}</p>"


def _handle(relation: Relation, runs: list[list[range]]) -> str:
    """The attributes of the element that chooses a relation. Its title serves without scripts."""
    meaning = explain(relation.sense) if relation.senses else ""
    attributes = {
        "role": "button",
        "tabindex": 0,
        "title": f"{heading(relation)}\n{meaning}",
        "data-class": _class(relation),
        "data-type": relation.type,
        "data-probability": f"{1 if relation.probability is None else relation.probability:.2f}",
        "data-runs": [[[run.start, run.stop] for run in role] for role in runs],
    }
    return "".join(f' {key}="{escape_attribute(str(value))}"' for key, value in attributes.items())


def _legend(relations: Sequence[Relation]) -> str:
    """Counts by class, type and sense. With scripts, the first two are filters as well.

    Without ``autocomplete="off"``, Back would set the filters again and not apply them.
    """
    if not relations:
        return ""
    classes, types = Counter(map(_class, relations)), Counter(r.type for r in relations)

    def choice(kind: str, name: str, count: int, look: str = "") -> str:
        return (
            f'<label><input type="checkbox" checked autocomplete="off" data-filter="{kind}" '
            f'value="{escape_attribute(name)}"><span class="{look}">{escape(name)}</span> '
            f"{count:,}</label>"
        )

    order = [name for name in (*CLASSES, "other", "connective") if name in classes]
    by_class = "".join(choice("class", n, classes[n], f"dt-{n} dt-key") for n in order)
    by_type = "".join(choice("type", name, count) for name, count in types.most_common())
    slider = key = ""
    if any(r.probability is not None for r in relations):
        slider = (
            '<label class="dt-scripted">Probability at least <input type="range" min="0" max="1" '
            'step="0.05" value="0" autocomplete="off"> <output>0.00</output></label>'
        )
    senses = "".join(
        f"<li><strong>{escape(sense)}</strong> ({count:,}). {escape(explain(sense))}</li>"
        for sense, count in Counter(r.sense for r in relations if r.senses).most_common()
    )
    if senses:
        key = (
            "<details><summary>What the marks and senses mean</summary><p>A relation links two "
            "stretches of text, its arguments Arg1 and Arg2. An Explicit one has a connective, such as "
            "<i>because</i>, which is underlined. Any other has a small shape where its Arg2 begins. "
            "The probability is the chance that both arguments and the sense are exactly right.</p>"
            f"<ul>{senses}</ul></details>"
        )
    return (
        f'<div class="dt-legend"><div role="group" aria-label="Class">{by_class}</div>'
        f'<div role="group" aria-label="Type">{by_type}</div><div>{slider}'
        f'<span class="dt-count" role="status">{len(relations):,} in all</span></div>{key}</div>'
    )


_PANEL = (
    '<div class="dt-panel dt-scripted"><div class="dt-steps"><button data-step="-1" '
    'aria-label="Previous relation">←</button><button data-step="1" aria-label="Next relation">→'
    '</button></div><div class="dt-chosen" aria-live="polite"></div></div>'
)
