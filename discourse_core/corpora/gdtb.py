"""GDTB: PDTB-style relations over the GUM corpus, with GUM's trees and dependencies."""

import re
from pathlib import Path

import conllu
from conllu.exceptions import ParseException

from discourse_core.corpora.annotator import merge_senses, read_relations
from discourse_core.corpora.corpus import Corpus, GoldOrigin
from discourse_core.corpora.draft import Draft
from discourse_core.corpora.offsets import keep_whole, read_raw
from discourse_core.document import Document, Span, touched, without_spaces
from discourse_core.errors import DiscourseError
from discourse_core.files import read_lines, read_text, unix_lines

GOLD, RAW = "rst/gdtb/pdtb/gold/00", "rst/gdtb/pdtb/raw/00"
# The columns stop before MISC, which holds the gold discourse annotation.
COLUMNS = ("id", "form", "_lemma", "_upos", "tag", "_feats", "head", "deprel")


def read_gdtb(folder: Path, language: str = "") -> Corpus:
    """Read a folder laid out like the GUM repository. Its language is found if not given."""
    draft = Draft(folder.name, language)
    for split, names in read_splits(folder / "splits.md").items():
        draft.splits[split] = [name for name in names if "_reddit_" not in name]
        if masked := len(names) - len(draft.splits[split]):
            draft.skipped["reddit documents, whose text is masked"] += masked
        for name in draft.splits[split]:
            _read_document(folder, name, draft)
    if not language:
        draft.find_language([document.text for document in draft.documents.values()])
    return draft.finish()


def read_splits(path: Path) -> dict[str, list[str]]:
    splits: dict[str, list[str]] = {}
    names: list[str] = []
    for _, line in read_lines(path):
        if line.startswith("## "):
            names = splits.setdefault(line[3:].strip().replace("test2", "blind"), [])
        elif line.strip().startswith("* "):
            names.append(line.strip()[2:])
    return splits


def _read_document(folder: Path, name: str, draft: Draft) -> None:
    document = read_syntax(folder, name)
    relations = merge_senses(read_relations(folder / GOLD / name, draft))
    # Gold offsets point into the tokens joined by spaces; the document has the original spacing.
    text = read_raw(folder / RAW / name, [span for r in relations for span in r.spans])
    spaced = _find_words(document.words, text, 0, str(folder / RAW / name))
    whole = keep_whole(relations, text, folder / GOLD / name, draft)
    moved = [r.with_spans(lambda spans: document.spans(touched(spaced, spans))) for r in whole]
    draft.add(document, moved, GoldOrigin(folder / GOLD / name))


def read_syntax(folder: Path, name: str) -> Document:
    """One document, as running text with its tokens, tags, dependencies and trees."""
    path = folder / "dep" / f"{name}.conllu"
    try:
        parsed = conllu.parse(unix_lines(read_text(path)), fields=COLUMNS)
    except ParseException as error:
        raise DiscourseError(f"{path}: {error}. Copy the file again.") from None
    text, paragraph = "", -1
    tokens: list[Span] = []
    sentences, paragraphs, tags, heads, labels = [], [], [], [], []
    for number, sentence in enumerate(parsed, 1):
        place, first = f"{path} sentence {number}", len(tokens)
        rows = [row for row in sentence if isinstance(row["id"], int)]
        if not rows or any(len(row) < len(COLUMNS) or row["head"] is None for row in rows):
            raise DiscourseError(f"{place}: a token lacks its columns. Copy the file again.")
        opens = not text or "newpar" in sentence.metadata
        paragraph += opens
        text += ("\n\n" if opens else " ") if text else ""
        words = [row["form"] for row in rows]
        written = sentence.metadata.get("text", "")
        if without_spaces(written) != without_spaces("".join(words)):
            written = " ".join(words)
        tokens += _find_words(words, written, len(text), place)
        text += written
        sentences.append(range(first, len(tokens)))
        paragraphs.append(paragraph)
        tags += [row["tag"] for row in rows]
        heads += [first + row["head"] - 1 if row["head"] else -1 for row in rows]
        labels += [row["deprel"] for row in rows]

    path = folder / "const" / f"{name}.ptb"
    brackets = []
    if path.parent.exists():
        brackets = re.split(r"\n\s*\n(?=\()", unix_lines(read_text(path)).strip())
    if brackets and len(brackets) != len(sentences):
        raise DiscourseError(
            f"{path}: {len(brackets)} trees for {len(sentences)} sentences. "
            "Take const/ and dep/ from the same release."
        )
    genre = name.split("_")[1] if name.count("_") > 1 else ""
    return Document(
        name, text, tuple(tokens), tuple(sentences), tuple(paragraphs),
        tuple(tags), tuple(heads), tuple(labels), tuple(brackets), genre,
    )  # fmt: skip


def _find_words(
    words: list[str] | tuple[str, ...], text: str, offset: int, place: str
) -> tuple[Span, ...]:
    spans, end = [], 0
    for number, word in enumerate(words, 1):
        start = text.find(word, end)
        if start < 0:
            raise DiscourseError(
                f"{place}: token {number} is not in the text. Take all files from one release."
            )
        end = start + len(word)
        spans.append(Span(offset + start, offset + end))
    return tuple(spans)
