"""Corrected output for a Word or HTML file, whose offsets may be those of an earlier release.

They point into the words that we took from the file, and we now take those more exactly.
"""

from collections.abc import Mapping, Sequence

from discourse_core.document import Span, Spans
from discourse_core.parsing.quotes import Quoted, agrees, find_pieces

Parts = Mapping[str, Quoted]
NEARBY = 1000  # characters


def has_moved(relations: Sequence[Parts], text: str) -> bool:
    """Whether some words are just as long as their offsets say, so are unedited, but lie elsewhere."""
    return any(
        [len(piece) for piece in part.pieces()] == [end - start for start, end in part.spans]
        and not agrees(part, text)
        for parts in relations
        for part in parts.values()
    )


def follow(relations: Sequence[Parts], text: str) -> tuple[list[Parts], str]:
    """The relations at their words' new places, and the text.

    A relation whose words the text no longer has is given a paragraph of them, at the end.
    """
    followed, added, shift = [], "", 0
    for parts in relations:
        quoted = sorted(
            (name for name, part in parts.items() if part.words and part.spans),
            key=lambda name: parts[name].spans,
        )
        places: dict[str, Spans] = {}
        earlier_shift = shift
        for name in quoted:
            start = parts[name].spans[0].start
            if place := _find(parts[name], text, start + shift, anywhere=not places):
                places[name], shift = place, place[0].start - start
        if len(places) < len(quoted):
            added, shift = added + "\n\n", earlier_shift
            for name in quoted:
                places[name] = ()
                for piece in parts[name].pieces():
                    start = len(text) + len(added)
                    places[name] += (Span(start, start + len(piece)),)
                    added += f"{piece} "
        shifted = {name: _shifted(part, shift) for name, part in parts.items()}
        followed.append(shifted | {name: Quoted("", spans) for name, spans in places.items()})
    return list(followed), text + added


def _find(part: Quoted, text: str, expected: int, anywhere: bool) -> Spans:
    start = max(expected - NEARBY, 0)
    extent = part.spans[-1].end - part.spans[0].start
    options = find_pieces(part.pieces(), text, Span(start, expected + extent + NEARBY))
    if anywhere and not options:
        options = find_pieces(part.pieces(), text, Span(0, len(text)))
    return min(options, key=lambda spans: abs(spans[0].start - expected), default=())


def _shifted(part: Quoted, shift: int) -> Quoted:
    return part._replace(spans=tuple(Span(start + shift, end + shift) for start, end in part.spans))
