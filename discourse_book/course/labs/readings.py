"""Set a student's reading of a text against a parser's, as a corpus's gold would be."""

import re
from dataclasses import replace

from discourse_book.course.answers import words
from discourse_book.course.examples import read_example
from discourse_book.course.labs.rubric import NotYet
from discourse_book.evaluation.analysis import fates
from discourse_core.corpora.corpus import Part
from discourse_core.document import (
    CLASSES,
    EXPLICIT,
    Relation,
    Span,
    is_punctuation,
    without_spaces,
)
from discourse_core.evaluation.reports import ParserReport
from discourse_core.parsing.parsed import Parsed
from discourse_core.text import read_document


def read_sense(written: str) -> list[str]:
    """A class, which may be cut short, and the words of any lower levels.

    >>> read_sense("Con"), read_sense("Contingency.Cause.Result")
    (['contingency'], ['contingency', 'cause', 'result'])
    """
    first, *lower = words(written).split() or [""]
    for name in (*CLASSES, "entrel"):
        if len(first) >= 3 and name.startswith(first):
            return [name, *lower]
    raise NotYet(f"{written!r} is not a class. Use {', '.join(CLASSES)} or EntRel.")


def locate(marked: str, sense: str, text: str) -> Relation:
    """A relation that is written with its markup, at the place in a text that fits it best.

    >>> locate("[1 we left] [c as] [2 it rained]", "", "As I say, we left, as it rained.").connective
    (Span(start=19, end=21),)
    """
    quoted, relation = read_example(marked, sense)
    if not (relation.arg1 and relation.arg2):
        raise NotYet("Mark both arguments, as [1 ...] and [2 ...].")
    places = {span: _occurrences(quoted[span.start : span.end], text) for span in relation.spans}
    longest, *others = sorted(places, key=lambda span: span.start - span.end)

    def around(anchor: Span) -> tuple[int, dict[Span, Span]]:
        """Each other part goes as near as it can to where the markup has it."""
        chosen, moved = {longest: anchor}, 0
        for span in others:
            expected = anchor.start + span.start - longest.start
            taken = chosen.values()
            # Sorted by whether a place is taken, and then by its distance.
            _, distance, chosen[span] = min(
                (any(_overlap(place, t) for t in taken), abs(place.start - expected), place)
                for place in places[span]
            )
            moved += distance
        return moved, chosen

    _, best = min(map(around, places[longest]), key=lambda found: found[0])
    return relation.with_spans(lambda spans: (best[span] for span in spans))


def _occurrences(phrase: str, text: str) -> list[Span]:
    """Where whole words stand in the text, whatever their capitals, punctuation and spacing."""
    letters = [re.escape(c) for c in without_spaces(phrase) if not is_punctuation(c)]
    pattern = "(?<![a-z0-9])" + r"[\W_]*?".join(letters) + "(?![a-z0-9])"
    found = [Span(*match.span()) for match in re.finditer(pattern, text, re.IGNORECASE)]
    if not (letters and found):
        raise NotYet(f"The words {phrase!r} are not in the text.")
    return found


def _overlap(one: Span, other: Span) -> bool:
    return one.start < other.end and other.start < one.end


def fate_of(reading: Relation, found: Parsed) -> str:
    """What the parser made of a relation. Its sense is right if it has each level of the reader's."""
    name, *lower = read_sense(reading.sense)
    levels = {relation.sense: words(relation.sense).split() for relation in found}
    accepted = [sense for sense, own in levels.items() if own[0] == name and {*lower} <= {*own}]
    gold = replace(reading, senses=tuple(accepted))
    # A student marks an AltLex's phrase as a connective.
    said = [replace(r, type=EXPLICIT) if r.connective else r for r in found]
    document = read_document(found.text, found.language)
    [(fate, _)] = fates(ParserReport(Part([document], [(gold,)]), [said]))
    return fate
