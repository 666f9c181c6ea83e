"""Read gold and predictions for scoring, and find out which tokens are punctuation."""

from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

from discourse_core.corpora.conll import PARSES, find_file, read_parses
from discourse_core.corpora.corpus import Corpus
from discourse_core.corpora.load import load_corpus
from discourse_core.corpora.records import PARTS, Record, read_records, read_rows, to_records
from discourse_core.document import is_punctuation
from discourse_core.errors import DiscourseError
from discourse_core.evaluation.scorer import Punctuation

BRACKETS = frozenset(("-LRB-", "-RRB-", "-LSB-", "-RSB-", "-LCB-", "-RCB-"))


class Sides(NamedTuple):
    gold: list[Record]
    predicted: list[Record]
    punctuation: Punctuation
    notes: list[str]


def read_sides(gold_path: Path, predicted_path: Path, exact: bool = False) -> Sides:
    """``exact`` says that punctuation will not be removed, so that it need not be known."""
    predicted, notes = read_records(predicted_path), []
    if gold_path.is_dir():
        corpus = load_corpus(gold_path)
        split = split_of(corpus, predicted, predicted_path)
        part = corpus.part(split) if split else corpus.select(corpus.documents)
        notes += [f"scored on the {split} split."] * bool(split)
        return Sides(
            to_records(*part), predicted, {d.id: d.punctuation for d in part.documents}, notes
        )

    rows = read_rows(gold_path)
    gold = [record for _, _, record in rows]
    if not gold:
        raise DiscourseError(f"{gold_path}: no gold relations. Give the gold file first.")
    if strangers := {r.document for r in predicted} - {r.document for r in gold}:
        notes.append(
            f"{len(strangers)} predicted documents, such as {min(strangers)!r}, have no gold; "
            "their relations count as wrong. Are both files from the same split?"
        )
    if exact:
        return Sides(gold, predicted, {}, notes)
    words = _words_in_gold(rows)
    if parses := find_file(gold_path.parent, PARSES):
        for name, parse in read_parses(parses).items():
            tokens = (word for sentence in parse["sentences"] for word, _ in sentence["words"])
            words[name] = dict(enumerate(tokens)) | words[name]
    used = {(r.document, index) for r in predicted for index in (*r.arg1, *r.arg2)}
    if unknown := sum(index not in words[name] for name, index in used):
        notes.append(
            f"{unknown:,} predicted tokens are not spelt out in the gold, so they count as words, "
            "not punctuation. Put parses.json beside the gold file, or give the corpus folder."
        )
    punctuation = {
        name: {index for index, word in known.items() if word in BRACKETS or is_punctuation(word)}
        for name, known in words.items()
    }
    return Sides(gold, predicted, punctuation, notes)


def split_of(corpus: Corpus, predicted: list[Record], path: Path) -> str:
    """The one split that holds all the predicted documents, or "" if they span several."""
    names = {record.document for record in predicted}
    if strangers := names - corpus.documents.keys():
        raise DiscourseError(
            f"{path}: {corpus.name} has no document {min(strangers)!r}. Check that the "
            "predictions were made on this corpus."
        )
    given = {} if any("no splits were given" in w for w in corpus.warnings) else corpus.splits
    return next((split for split, members in given.items() if names and names <= set(members)), "")


def _words_in_gold(rows: list[tuple[int, dict[str, Any], Record]]) -> dict[str, dict[int, str]]:
    """Each gold token's text. ``RawText`` is the character spans, joined by single spaces."""
    words: dict[str, dict[int, str]] = defaultdict(dict)
    for _, row, record in rows:
        for part in (row.get(name) or {} for name in PARTS):
            tokens = [token for token in part.get("TokenList", []) if isinstance(token, list)]
            text, offset = part.get("RawText", ""), 0
            for start, end in part.get("CharacterSpanList", []):
                for first, last, index, *_ in tokens:
                    word = text[offset + first - start : offset + last - start].strip()
                    if start <= first < end and word:
                        words[record.document][index] = word
                offset += end - start + 1
    return words
