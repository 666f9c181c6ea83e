"""A gold file with no raw text beside it, which shows only the text inside its own relations."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from discourse_core.corpora.conll import PARSES, find_file, read_parses
from discourse_core.corpora.records import PARTS, Located, read_rows
from discourse_core.document import Document, Span, is_punctuation
from discourse_core.errors import DiscourseError
from discourse_core.evaluation.alignment import Sides, align, by_document, grouped_by_name
from discourse_core.evaluation.characters import Misquoted, join

BRACKETS = frozenset(("-LRB-", "-RRB-", "-LSB-", "-RSB-", "-LCB-", "-RCB-"))
_TOKEN = re.compile(r"[^\W\u3400-\u9fff]+|\S")  # for text whose tokens the gold does not give
_WHOLE_GOLD = (
    "Give the corpus folder as the gold, or put parses.json and raw/ beside the gold file."
)


def align_fragments(
    gold_path: Path, truths: Sequence[Located], lines: Sequence[Located], path: Path, exact: bool
) -> Sides:
    """Both sides by the gold's token numbers or, if the system quotes its text, by characters."""
    own, tokens, sides = grouped_by_name(truths), _known_tokens(gold_path), Sides([], [], {}, [])
    texts = {name: _pieced_text(own[name]) for name in own.keys() | tokens.keys()}
    grouped, punctuation, unknown = by_document(lines, texts, path, strangers=True), {}, 0
    for name in sorted(texts.keys() | grouped.keys()):
        guesses, known = grouped.get(name, []), tokens[name]
        if own[name] and any(line.spelt_out for line in guesses):
            document = _pieced_document(name, own[name], guesses, known, path)
            sides.gold.extend(align(own[name], document, gold_path))
            sides.predicted.extend(align(guesses, document, path))
            punctuation[name] = set(document.punctuation)
            continue
        if bare := [line for line in guesses if any(line.quotes) and not any(line.record.parts)]:
            raise DiscourseError(f"{path} line {bare[0].line}: no text or tokens. {_WHOLE_GOLD}")
        sides.gold.extend(line.record for line in own[name])
        sides.predicted.extend(replace(line.record, document=name) for line in guesses)
        words = {
            at: texts[name][slice(*span)].strip() or word for at, (span, word) in known.items()
        }
        punctuation[name] = {
            at for at, w in words.items() if w in BRACKETS or (w and is_punctuation(w))
        }
        used = {at for line in guesses for at in line.record.arg1 + line.record.arg2}
        unknown += sum(not words.get(at) for at in used)
    if strangers := grouped.keys() - texts.keys():
        sides.notes.append(
            f"{len(strangers)} predicted documents, such as {min(strangers)!r}, have no gold; "
            "their relations count as wrong. Are both files from the same split?"
        )
    if unknown and not exact:
        sides.notes.append(
            f"{unknown:,} predicted tokens are not spelt out in the gold, so they count as words, "
            f"not punctuation. {_WHOLE_GOLD}"
        )
    return sides._replace(punctuation=punctuation)


def _known_tokens(gold_path: Path) -> dict[str, dict[int, tuple[Span, str]]]:
    """Each token's offsets by its number, and its word if a parses.json beside the gold gives it."""
    tokens: dict[str, dict[int, tuple[Span, str]]] = defaultdict(dict)
    for _, row, record in read_rows(gold_path):
        for token in (t for name in PARTS for t in (row.get(name) or {}).get("TokenList", [])):
            if isinstance(token, list):
                tokens[record.document][token[2]] = Span(*token[:2]), ""
    if parses := find_file(gold_path.parent, PARSES):
        for name, parse in read_parses(parses).items():
            words = (word for sentence in parse["sentences"] for word in sentence["words"])
            for at, (word, about) in enumerate(words):
                span = Span(about["CharacterOffsetBegin"], about["CharacterOffsetEnd"])
                tokens[name][at] = span, word
    return tokens


def _pieced_text(lines: Sequence[Located]) -> str:
    """All the text that the lines quote, each piece at its offset, with spaces between."""
    characters: list[str] = []
    for span, text in {quote for line in lines for part in line.quotes for quote in part}:
        characters += " " * (span.end - len(characters))
        characters[span.start : span.start + len(text)] = text
    return "".join(characters)


def _pieced_document(
    name: str,
    truths: Sequence[Located],
    guesses: Sequence[Located],
    known: Mapping[int, tuple[Span, str]],
    path: Path,
) -> Document:
    """A document made of what both sides quote. Their offsets must be into the same text."""
    problem = (
        f"{path} line {guesses[0].line}: the predictions for {name} cannot be aligned, because"
    )
    if not all(line.spelt_out for line in (*truths, *guesses)):
        raise DiscourseError(f"{problem} some relations give no RawText. {_WHOLE_GOLD}")
    try:
        join(quote for line in (*truths, *guesses) for part in line.quotes for quote in part)
    except Misquoted as error:
        start = error.quote.span.start
        raise DiscourseError(
            f"{problem} the gold has other text at character {start}. {_WHOLE_GOLD}"
        ) from None
    text = _pieced_text([*truths, *guesses])
    rest = list(text)
    for span, _ in known.values():
        rest[slice(*span)] = " " * (span.end - span.start)
    spans = [span for span, _ in known.values()]
    spans += [Span(*found.span()) for found in _TOKEN.finditer("".join(rest))]
    return Document(name, text, tuple(sorted(spans)), (), ())
