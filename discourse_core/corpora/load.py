"""Find a corpus's format, read it, and check it."""

import hashlib
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from discourse_core.corpora import gdtb
from discourse_core.corpora.annotator import is_annotation, read_annotator
from discourse_core.corpora.conll import PARSES, RELATIONS, conll_folders, read_conll
from discourse_core.corpora.corpus import Corpus
from discourse_core.corpora.damage import inspect, without_twins
from discourse_core.corpora.disrpt import read_rels
from discourse_core.corpora.download import REMOTES, digest_once
from discourse_core.corpora.hit import read_hit
from discourse_core.corpora.locate import OPEN, SAMPLE, locate, obtain
from discourse_core.corpora.pairs import read_pairs, read_sheet
from discourse_core.corpora.sample.chinese import chinese_sample
from discourse_core.corpora.sample.english import english_sample
from discourse_core.corpora.splits import assign_splits, deal_splits
from discourse_core.errors import DiscourseError
from discourse_core.files import ENCODING_VARIABLE, files_under
from discourse_core.text.languages import CHINESE, ENGLISH, LANGUAGES, get_language

# For each language: its open corpus's format and reader.
READERS: dict[str, tuple[str, Callable[[Path], Corpus]]] = {
    ENGLISH.code: ("GUM", partial(gdtb.read_gdtb, language=ENGLISH.code)),
    CHINESE.code: ("PDTB Annotator", read_annotator),
}
SAMPLES = {ENGLISH.code: english_sample, CHINESE.code: chinese_sample}
# Stored runs know the sample by this. It changes with the texts and their gold, as a test checks,
# and not with the code that composes them.
SAMPLE_DIGEST = "2515adb32abd57b6299610611a0226f34c45bda89a06d213479f1040ef1b2844"


def load_corpus(
    path: str | Path | None = None,
    language: str | None = None,
    splits: Mapping[str, Sequence[str]] | None = None,
) -> Corpus:
    """The corpus at ``path``, in any known format; ``"sample"``; or a language's ``"open"`` corpus.

    With no path it is the open corpus too, but the sample stands in if that cannot be had.

    >>> from discourse_core import load_corpus
    >>> load_corpus("sample", "en").held_out
    ['dev', 'test', 'blind']
    """
    if language:
        get_language(language)
    if path is None or path == SAMPLE or (path == OPEN and not Path(OPEN).exists()):
        if not language:
            raise DiscourseError('Say which language the corpus is in: "en" or "zh".')
        path = obtain(language) if path == OPEN else path or locate(language)
    if path == SAMPLE:
        corpus = SAMPLES[str(language)]()
    elif known := open_corpus(Path(path).expanduser()):
        form, reader = READERS[known]
        corpus, name = reader(Path(path).expanduser()), LANGUAGES[known].open_corpus
        corpus = replace(corpus, name=name, format=form, source="open")
    else:
        corpus = _read(Path(path).expanduser().resolve())
    return prepare(replace(corpus, digest=corpus_digest(path)), language, splits)


def prepare(
    corpus: Corpus, language: str | None, splits: Mapping[str, Sequence[str]] | None
) -> Corpus:
    """A corpus that has just been read, with its splits, and checked if it is the user's."""
    found = LANGUAGES[corpus.language]
    if language and language != found.code:
        raise DiscourseError(
            f"{corpus.name}: this corpus is {found.name}, but was given as the "
            f"{get_language(language).name} one."
        )
    corpus = assign_splits(corpus, splits)
    if corpus.source == "user":
        corpus = inspect(without_twins(corpus))
    if found.task == "parsing" and not corpus.splits:
        corpus = deal_splits(corpus)
    return corpus


def open_corpus(path: Path) -> str | None:
    """The language of the open corpus that the folder holds, file for file, if it holds one."""
    for language, remote in REMOTES.items():
        if (path / next(iter(remote.registry))).exists() and not remote.damaged(path):
            extra = language == CHINESE.code and len(list(path.rglob("*.txt"))) > len(
                remote.registry
            )
            return None if extra else language
    return None


def corpus_digest(path: str | Path) -> str:
    """A fingerprint of a corpus's content, wherever it lies."""
    if path == SAMPLE:
        return SAMPLE_DIGEST
    if known := open_corpus(root := Path(path).expanduser()):
        return REMOTES[known].digest
    paths = files_under(root) if root.is_dir() else [root]
    # The same bytes are another text in another encoding.
    total = hashlib.sha256(os.getenv(ENCODING_VARIABLE, "").encode())
    for file in paths:
        total.update(ascii((file.relative_to(root).as_posix(), digest_once(file))).encode())
    return total.hexdigest()


def _read(path: Path) -> Corpus:
    if not path.exists():
        raise DiscourseError(f"{path}: no such file or folder. Check the path.")
    if path.is_file() and path.name.lower() in PARSES + RELATIONS:
        path = path.parent
    files = files_under(path) if path.is_dir() else [path]
    suffixes = {file.suffix.lower() for file in files}
    if path.is_file() and (suffixes & {".p1", ".p2", ".p3"} or is_annotation(path)):
        raise DiscourseError(
            f"{path}: this file needs its raw text. Give the folder that has both."
        )
    if path.is_file():
        form, corpus = _read_tables(files, path.name)
    elif (path / "splits.md").exists():
        form, corpus = "GUM", gdtb.read_gdtb(path)
    elif conll_folders(path):
        form, corpus = "CoNLL", read_conll(path)
    elif suffixes & {".p1", ".p2", ".p3"}:
        form, corpus = "HIT-CDTB", read_hit(path)
    elif inner := [file.parent for file in files if file.name == "splits.md"]:
        raise DiscourseError(f"{path}: this folder holds corpora. Give one, such as {inner[0]}.")
    elif any(map(is_annotation, files)):
        form, corpus = "PDTB Annotator", read_annotator(path)
    elif kinds := suffixes & {".rels"} or suffixes & {".csv", ".tsv", ".xlsx"}:
        form, corpus = _read_tables([f for f in files if f.suffix.lower() in kinds], path.name)
    else:
        raise DiscourseError(
            f"{path}: no corpus found. Give a CoNLL, GUM, PDTB Annotator or HIT-CDTB folder, "
            "a .rels file, or a table with the columns unit1, unit2 and label."
        )
    return replace(corpus, name=path.name, format=form)


def _read_tables(files: list[Path], name: str) -> tuple[str, Corpus]:
    if files[0].suffix.lower() == ".rels":
        return "DISRPT", read_pairs(files, name, read_rels)
    return "table", read_pairs(files, name, read_sheet)
