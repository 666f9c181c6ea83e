"""The CoNLL-2015 and CoNLL-2016 shared task folders, English or Chinese."""

import json
import re
from itertools import pairwise
from pathlib import Path
from typing import Any

from discourse_core.corpora.corpus import TYPES, Corpus, GoldOrigin
from discourse_core.corpora.draft import Draft
from discourse_core.corpora.instances import add_instances
from discourse_core.corpora.offsets import keep_whole, read_raw
from discourse_core.corpora.records import read_rows
from discourse_core.corpora.senses import under_class
from discourse_core.document import Document, Relation, Span
from discourse_core.errors import DiscourseError
from discourse_core.files import read_text

PARSES, RELATIONS = ("parses.json", "pdtb-parses.json"), ("relations.json", "pdtb-data.json")


def find_file(folder: Path, names: tuple[str, ...]) -> Path | None:
    return next((path for path in sorted(folder.iterdir()) if path.name.lower() in names), None)


def conll_folders(folder: Path) -> list[Path]:
    """The folder itself if it is one split, else those of its subfolders that are."""
    below = [path for path in sorted(folder.iterdir()) if path.is_dir()]
    splits = [path for path in (folder, *below) if find_file(path, PARSES + RELATIONS)]
    return [folder] if folder in splits else splits


def read_conll(folder: Path) -> Corpus:
    draft = Draft(folder.name)
    for split in conll_folders(folder):
        documents, path = read_documents(split, draft), _require(split, RELATIONS)
        found: dict[str, list[Relation]] = {name: [] for name in documents}
        for line, _, record in read_rows(path):
            if record.document not in documents:
                raise DiscourseError(
                    f"{path} line {line}: no document {record.document!r} in the parses. "
                    "Are both files from the same split?"
                )
            document = documents[record.document]
            if any(index >= len(document.tokens) for part in record.parts for index in part):
                raise DiscourseError(
                    f"{path} line {line}: a token lies past the end of {document.id}. "
                    "Are both files from the same release?"
                )
            if record.type.lower() not in TYPES:
                draft.skipped[f"{record.type} lines"] += 1
                continue
            arg1, arg2, connective = map(document.spans, record.parts)
            senses = tuple(map(under_class, record.senses))
            found[document.id].append(Relation(record.type, senses, arg1, arg2, connective, line))
        for name, document in documents.items():
            whole = keep_whole(found[name], document.text, path, draft, by_token=True)
            draft.add(document, whole, GoldOrigin(path, split.name))
    draft.find_language([document.text for document in draft.documents.values()])
    add_instances(draft)
    return draft.finish()


def _require(folder: Path, names: tuple[str, ...]) -> Path:
    if path := find_file(folder, names):
        return path
    raise DiscourseError(f"{folder}: no {' or '.join(names)}. Copy the whole folder of the split.")


def read_parses(path: Path) -> dict[str, Any]:
    try:
        parses = json.loads(read_text(path))
    except (json.JSONDecodeError, RecursionError) as error:
        raise DiscourseError(
            f"{path}: not valid JSON ({error}). If the file was cut short, copy it again."
        ) from None
    if not isinstance(parses, dict):
        raise DiscourseError(f"{path}: expected one object with a key for each document.")
    return parses


def read_documents(folder: Path, draft: Draft) -> dict[str, Document]:
    path, raw = _require(folder, PARSES), find_file(folder, ("raw",)) or folder / "raw"
    documents = {}
    for name, parse in read_parses(path).items():
        try:
            documents[name] = _document(name, parse["sentences"], raw / Path(name).name, draft)
        except DiscourseError:
            raise
        except (KeyError, TypeError, ValueError, IndexError, AttributeError) as error:
            raise DiscourseError(
                f"{path}: document {name} is not in the shared task's form ({error!r}). Each "
                "sentence needs words with character offsets, a parsetree and dependencies."
            ) from None
    return documents


def _document(name: str, parsed: list[dict[str, Any]], raw: Path, draft: Draft) -> Document:
    parsed = [sentence for sentence in parsed if sentence["words"]]
    words = [word for sentence in parsed for word in sentence["words"]]
    tokens = tuple(Span(a["CharacterOffsetBegin"], a["CharacterOffsetEnd"]) for _, a in words)
    text = read_raw(raw, tokens)
    plain = [(word, span) for (word, _), span in zip(words, tokens, strict=True) if word.isalnum()]
    if missed := [span for word, span in plain if text[slice(*span)] != word]:
        message = (
            f"{raw} character {missed[0].start}: the offsets of {len(missed)} of {len(plain)} words "
            "miss their text. Take raw/ and the parses from the same release."
        )
        if len(missed) > 0.2 * len(plain):
            raise DiscourseError(message)
        draft.warnings.append(message)

    sentences: list[range] = []
    heads, labels = [-1] * len(tokens), ["none"] * len(tokens)
    for sentence in parsed:
        first = sentences[-1].stop if sentences else 0
        sentences.append(range(first, first + len(sentence["words"])))
        for label, *ends in sentence.get("dependencies", ()):
            head, dependent = (int(end.rpartition("-")[2].rstrip("'")) - 1 for end in ends)
            heads[sentences[-1][dependent]] = sentences[-1][head] if head >= 0 else -1
            labels[sentences[-1][dependent]] = label
    paragraphs = [0] if sentences else []
    for before, after in pairwise(sentences):
        gap = text[tokens[before[-1]].end : tokens[after[0]].start]
        paragraphs.append(paragraphs[-1] + bool(re.search(r"\n\s*\n|<P>", gap)))
    brackets = tuple(sentence.get("parsetree", "") for sentence in parsed)
    if not any(sentence.get("dependencies") for sentence in parsed):
        heads, labels = [], []
    if empty := sum(not tree.strip("() \r\n") for tree in brackets):
        draft.skipped["empty trees, read as flat ones"] += empty
    return Document(
        name, text, tokens, tuple(sentences), tuple(paragraphs),
        tuple(about.get("PartOfSpeech", "X") for _, about in words),
        tuple(heads), tuple(labels), brackets if any(brackets) else (),
    )  # fmt: skip
