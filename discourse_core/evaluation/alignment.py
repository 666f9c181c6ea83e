"""Restate a system's predictions in the gold's own document names, token numbers and spelling."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from discourse_core.corpora.records import Located, Record
from discourse_core.corpora.senses import under_class
from discourse_core.document import Document, Span
from discourse_core.errors import DiscourseError
from discourse_core.evaluation.characters import Misquoted, translator, visible
from discourse_core.evaluation.scorer import Punctuation

ON_EDGES = 0.9  # of bare offsets must fall on the edges of tokens, or they are another text's


class Sides(NamedTuple):
    gold: list[Record]
    predicted: list[Record]
    punctuation: Punctuation
    notes: list[str]


def grouped_by_name(lines: Sequence[Located]) -> dict[str, list[Located]]:
    grouped = defaultdict(list)
    for line in lines:
        grouped[line.record.document].append(line)
    return grouped


def match_names(names: Iterable[str], known: Collection[str]) -> dict[str, str]:
    """The known document that each name stands for. Names that fit none, or several, are left out.

    >>> match_names(["texts/a.b.txt", "C:\\\\B.TXT", "c"], ["a", "a.b", "b"])
    {'texts/a.b.txt': 'a.b', 'C:\\\\B.TXT': 'b'}
    """

    def forms(name: str) -> list[str]:
        """The name with and without its suffix, and with ever fewer of its folders."""
        steps = re.split(r"[/\\]", name.strip().casefold())
        paths = ["/".join(steps[at:]) for at in range(len(steps))]
        return [form for path in paths for form in (path, re.sub(r"\.[a-z]+$", "", path))]

    whole, shortened = defaultdict(set), defaultdict(set)
    for name in known:
        whole[forms(name)[0]].add(name)
        for form in forms(name):
            shortened[form].add(name)
    found = {}
    for name in names:
        fits = (index.get(form) for form in forms(name) for index in (whole, shortened))
        fitting = {name} if name in known else next(filter(None, fits), set())
        if len(fitting) == 1:
            found[name] = min(fitting)
    return found


def by_document(
    lines: Sequence[Located], texts: Mapping[str, str], path: Path, strangers: bool = False
) -> dict[str, list[Located]]:
    """A file's lines under the gold's names. A name such as ``stdin`` is matched by its text.

    ``strangers`` lets through documents that the gold does not have.
    """
    given = grouped_by_name(lines)
    names = match_names(given, texts)
    grouped: dict[str, list[Located]] = {}
    unspaced = {n: visible(text) for n, text in texts.items()} if len(names) < len(given) else {}
    for name, own in given.items():
        match = names.get(name) or _quoted_document(own, unspaced)
        if not match and not (strangers and names):
            raise DiscourseError(
                f"{path} line {own[0].line}: the gold has no document {name[:200]!r}, and has names "
                f"such as {min(texts, default='')!r}. Check that both are of the same corpus and split."
            )
        if (match := match or name) in grouped:
            raise DiscourseError(
                f"{path} line {own[0].line}: {name!r} and {grouped[match][0].record.document!r} "
                f"are both the document {match!r}. Keep the predictions of one."
            )
        grouped[match] = own
    return grouped


def _quoted_document(lines: Sequence[Located], unspaced: Mapping[str, str]) -> str:
    quotes = {visible(quote.text) for line in lines for part in line.quotes for quote in part}
    longest = sorted(quotes - {""}, key=len)[-10:]
    holding = [name for name, text in unspaced.items() if all(quote in text for quote in longest)]
    return holding[0] if longest and len(holding) == 1 else ""


def align_all(
    lines: Sequence[Located], documents: Mapping[str, Document], path: Path
) -> list[Record]:
    grouped = by_document(lines, {name: d.text for name, d in documents.items()}, path)
    return [record for name, own in grouped.items() for record in align(own, documents[name], path)]


def align(lines: Sequence[Located], document: Document, path: Path) -> list[Record]:
    """One document's predictions by its tokens. Their own token numbers are the last resort."""
    spelt = [line for line in lines if line.spelt_out]
    try:
        translate = translator([q for li in spelt for p in li.quotes for q in p], document.text)
    except Misquoted as error:
        start, text = error.quote.span.start, error.quote.text
        line = next(li for li in spelt if any(start in range(*span) for span in _spans(li)))
        raise DiscourseError(
            f"{path} line {line.line}: {text[:40]!r}, at character {start}, is not at that place "
            f"in the gold text of {document.id}. Only the spacing may differ: parse the corpus's "
            "own text, or use discourse evaluate."
        ) from None
    by_tokens = {line.line for line in lines if not line.spelt_out and _tokens_fit(line, document)}
    _check_offsets(
        [li for li in lines if not li.spelt_out and li.line not in by_tokens], document, path
    )

    def restated(line: Located) -> Record:
        if line.line in by_tokens:
            return replace(line.record, document=document.id)
        arg1, arg2, connective = (
            document.indices(translate(q.span) if line.spelt_out else q.span for q in part)
            for part in line.quotes
        )
        return replace(
            line.record, document=document.id, arg1=arg1, arg2=arg2, connective=connective
        )

    return list(map(restated, lines))


def _spans(line: Located) -> list[Span]:
    return [quote.span for part in line.quotes for quote in part]


def _tokens_fit(line: Located, document: Document) -> bool:
    """Whether the token numbers exist, and lie within whatever offsets come with them."""
    return all(
        tokens and set(tokens) <= set(document.indices(quote.span for quote in quotes))
        if quotes
        else max(tokens, default=-1) < len(document.tokens)
        for tokens, quotes in zip(line.record.parts, line.quotes, strict=True)
    )


def _check_offsets(lines: Sequence[Located], document: Document, path: Path) -> None:
    """Offsets that come with no text can be checked only against the edges of the tokens."""
    starts, ends = ({token[side] for token in document.tokens} for side in (0, 1))
    for line in lines:
        if any(t and not q for t, q in zip(line.record.parts, line.quotes, strict=True)):
            raise DiscourseError(
                f"{path} line {line.line}: these token numbers are not those of {document.id}, "
                f"which has {len(document.tokens):,} tokens. Number the corpus's own tokens from 0, "
                "or give CharacterSpanList and RawText."
            )
    spans = [(line.line, span) for line in lines for span in _spans(line)]
    off = [number for number, (start, end) in spans if start not in starts or end not in ends]
    if len(off) > (1 - ON_EDGES) * len(spans):
        raise DiscourseError(
            f"{path} line {off[0]}: these offsets do not fit the gold text of {document.id}. "
            "Give each span's RawText too, so that it can be found."
        )


def respell(predicted: Iterable[Record], gold: Iterable[Record]) -> list[Record]:
    """The Chinese treebank's senses are written with or without a class. Write them as the gold does."""
    spelling = {under_class(sense): sense for record in gold for sense in record.senses}
    return [
        replace(record, senses=tuple(spelling.get(under_class(s), s) for s in record.senses))
        for record in predicted
    ]
