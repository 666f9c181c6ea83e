"""Find a corrected relation's parts in its text, from their offsets, their words, or both."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, pairwise, product
from typing import NamedTuple

from discourse_core.corpora.offsets import cuts_word
from discourse_core.document import Span, Spans, quote, without_spaces
from discourse_core.errors import DiscourseError

_NOT_IN_A_WORD = r"(?!(?<=[A-Za-z])[A-Za-z])"
_ALIKE = "'‘’", '"“”', "-–—"  # spreadsheets swap these as one types
_PLAIN = {ord(mark): marks[0] for marks in _ALIKE for mark in marks}


class Quoted(NamedTuple):
    """An argument or a connective. Either field may be empty."""

    words: str
    spans: Spans
    gap: str = " … "  # what stands in the words for a gap between spans

    def pieces(self) -> list[str]:
        """The words of each span. Where gaps are plain spaces, only the offsets can tell."""
        if self.gap.strip():
            return self.words.split(self.gap)
        starts = accumulate((end - start + 1 for start, end in self.spans), initial=0)
        return [self.words[start : stop - 1] for start, stop in pairwise(starts)]


def place_parts(
    parts: Mapping[str, Quoted], text: str, near: int | None, place: str
) -> tuple[Spans, Spans, Spans]:
    """The spans of ``arg1``, ``arg2`` and ``connective``.

    Words that the text has twice are taken where they lie nearest the rest of the relation.

    >>> parts = {"arg1": "we left", "arg2": "it rained", "connective": "as"}
    >>> place_parts({k: Quoted(v, ()) for k, v in parts.items()}, "as ever we left as it rained", None, "")
    ((Span(start=8, end=15),), (Span(start=19, end=28),), (Span(start=16, end=18),))
    """
    options = {name: _options(part, text, f"{place}: {name}") for name, part in parts.items()}
    found = {name: own[0] for name, own in options.items() if len(own) == 1}
    for name in "arg2", "arg1", "connective":
        if name in found:
            continue
        edges = [at for spans in found.values() for span in spans for at in span]
        if name == "connective" and found["arg2"]:
            edges = [span.start for span in found["arg2"]]
        if not edges and near is None:
            raise DiscourseError(
                f"{place}: the words of {name} occur {len(options[name])} times. Give its offsets."
            )
        found[name] = _nearest(options[name], edges or [near or 0])
    return found["arg1"], found["arg2"], found["connective"]


def _nearest(options: Iterable[Spans], edges: Sequence[int]) -> Spans:
    def distance(spans: Spans) -> int:
        return min(abs(at - edge) for span in spans for at in span for edge in edges)

    return min(options, key=distance)


def _options(part: Quoted, text: str, place: str) -> list[Spans]:
    """Every place where the part may be."""
    if not part.words.strip():
        if missed := [span for span in part.spans if span.end > len(text) or cuts_word(text, span)]:
            raise DiscourseError(
                f"{place} has the offsets {missed[0].start}..{missed[0].end}, which miss the text's "
                "words. Correct them, or give the words in their place."
            )
        return [part.spans]
    if part.spans:
        if not agrees(part, text):
            there = quote(text, part.spans)
            raise DiscourseError(
                f"{place} is {part.words[:60]!r}, but at its offsets the text has {there[:60]!r}. "
                "If you corrected one, empty the other. If the text has changed, parse it again."
            )
        return [part.spans]
    # An ellipsis may be the text's own, or a gap. A spreadsheet may have changed a capital.
    readings = [part.words], re.split(r"\s(?:…|\.\.\.)\s", part.words)
    for flags, pieces in product((re.NOFLAG, re.IGNORECASE), readings):
        if options := find_pieces(pieces, text, Span(0, len(text)), flags):
            return options
    raise DiscourseError(
        f"{place} is {part.words[:60]!r}, which is not in the text. Copy the words exactly, "
        "with ' … ' at a gap."
    )


def find_pieces(pieces: Sequence[str], text: str, within: Span, flags: int = 0) -> list[Spans]:
    """Each place of the first piece, with the next place of each later one, however it is spaced."""
    loose = (r"\s*".join(map(_however_typed, without_spaces(piece))) for piece in pieces)
    first, *later = (re.compile(_NOT_IN_A_WORD + words + _NOT_IN_A_WORD, flags) for words in loose)
    options = []
    for start in first.finditer(text, *within):
        spans = [Span(*start.span())]
        for pattern in later:
            if found := pattern.search(text, spans[-1].end, within.end):
                spans.append(Span(*found.span()))
        if len(spans) < len(pieces):
            break
        options.append(tuple(spans))
    # Of several starts that lead to one ending, the last makes the smallest gap.
    return list({spans[1:] or spans: spans for spans in options}.values())


def _however_typed(character: str) -> str:
    return next((f"[{marks}]" for marks in _ALIKE if character in marks), re.escape(character))


def agrees(part: Quoted, text: str) -> bool:
    """Whether the words, gaps included, are those at the offsets, as a spreadsheet might save them."""
    pieces = [text[start:end] for start, end in part.spans]
    return any(_same(part.words, gap.join(pieces)) for gap in (part.gap, " … "))


def _same(words: str, there: str) -> bool:
    """Excel's plain CSV has question marks for whatever Windows-1252 lacks."""
    saved = _letters(there.encode("cp1252", "replace").decode("cp1252"))
    lossy = re.sub(r"\?+", "?", _letters(words)) == re.sub(r"\?+", "?", saved)
    return lossy or _letters(words) == _letters(there)


def _letters(words: str) -> str:
    plain = without_spaces(unicodedata.normalize("NFC", words).casefold())
    return plain.replace("…", "...").translate(_PLAIN)
