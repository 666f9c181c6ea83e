"""Character offsets into a raw text: how to count them, and what to do when they miss."""

import codecs
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from discourse_core.corpora.draft import Draft
from discourse_core.corpora.senses import has_class
from discourse_core.document import Relation, Span
from discourse_core.errors import DiscourseError
from discourse_core.files import read_text, unix_lines
from discourse_core.text import HAN

MOST_MISSES = 0.4  # of a file's spans; above this the text is not the one that was annotated


def read_raw(path: Path, spans: Sequence[Span]) -> str:
    """The raw text as its annotator counted it.

    Tools disagree on whether a byte-order mark and a carriage return are characters, and editors
    add both, and spaces at line ends. So take the reading under which the most spans fit their words.
    """
    text = unix_lines(read_text(path))
    with path.open("rb") as file:
        marks = (" ", "") if file.read(3) == codecs.BOM_UTF8 else ("", " ")
    layouts = (
        text,
        text.replace("\n", "\r\n"),
        "\n".join(line.rstrip() for line in text.split("\n")),
    )
    readings = dict.fromkeys(mark + layout for layout in layouts for mark in marks)
    return max(readings, key=lambda reading: sum(fits(reading, span) for span in spans))


def fits(text: str, span: Span) -> bool:
    """Whether the span starts and ends with a whole word.

    >>> [fits("it rained", Span(*span)) for span in [(3, 9), (2, 9), (4, 9), (3, 12)]]
    [True, False, False, False]
    """
    start, end = span
    if not start < end <= len(text) or text[start].isspace() or text[end - 1].isspace():
        return False
    return not cuts_word(text, span)


def cuts_word(text: str, span: Span) -> bool:
    edges = (text[at - 1 : at + 1] for at in span if at > 0)
    return any(len(edge) == 2 and edge.isalnum() and not HAN.search(edge) for edge in edges)


def keep_whole(
    relations: Sequence[Relation], text: str, path: Path, draft: Draft, by_token: bool = False
) -> list[Relation]:
    """The relations that can be used. The corpus is told of each one that cannot, and of damage."""
    kept = []
    for relation in relations:
        if relation.senses == ("Hypophora",):  # some corpora make it a sense, and PDTB 3 a type
            draft.skipped["Hypophora lines"] += 1
            continue
        if "Hypophora" in relation.senses:
            relation = replace(
                relation, senses=tuple(s for s in relation.senses if s != "Hypophora")
            )
        if not (relation.arg1 and relation.arg2):
            problem, remedy = "an empty argument", "Give it both arguments"
        elif any(end > len(text) for _, end in relation.spans):
            problem, remedy = "offsets past the end of the text", "Check that the text is whole"
        elif not relation.senses:
            problem, remedy = "no sense", "Give it one"
        elif not (has_class(relation.sense) or relation.sense in ("EntRel", "NoRel")):
            problem = "an unknown sense"
            remedy = (
                f"Put {relation.sense[:40]!r} under Temporal, Contingency, Comparison or Expansion"
            )
        else:
            kept.append(relation)
            continue
        draft.skipped[f"relations with {problem}"] += 1
        draft.warnings.append(f"{path} line {relation.line}: left out, for {problem}. {remedy}.")
    if not by_token:  # a token such as the "n't" of "didn't" starts inside a word
        missed = [r.line for r in relations if not all(fits(text, span) for span in r.spans)]
        # A stray space at the edge of a span does no harm.
        if len(missed) <= MOST_MISSES * len(relations):
            missed = [r.line for r in relations if any(cuts_word(text, span) for span in r.spans)]
        report_misses(missed, len(relations), path, draft)
    return kept


def report_misses(missed: Sequence[int], total: int, path: Path, draft: Draft) -> None:
    """Warn of a few relations whose offsets miss their words, and refuse a file full of them."""
    if missed:
        message = (
            f"{path} line {missed[0]}: the offsets of {len(missed)} of {total} relations miss "
            "their words. Check that the raw text is the one that was annotated."
        )
        if len(missed) > max(3, MOST_MISSES * total):
            raise DiscourseError(message)
        draft.warnings.append(message)
