"""Find a corpus's format, read it, and check it."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from discourse_core.corpora import gdtb
from discourse_core.corpora.annotator import is_annotation, read_annotator
from discourse_core.corpora.conll import PARSES, RELATIONS, conll_folders, read_conll
from discourse_core.corpora.corpus import Corpus
from discourse_core.corpora.damage import inspect
from discourse_core.corpora.download import REMOTES
from discourse_core.corpora.hit import read_hit
from discourse_core.corpora.locate import SAMPLE, locate
from discourse_core.corpora.pairs import read_pairs
from discourse_core.corpora.sample.chinese import chinese_sample
from discourse_core.corpora.sample.english import english_sample
from discourse_core.corpora.splits import assign_splits
from discourse_core.errors import DiscourseError
from discourse_core.files import file_digest, files_under

OPEN: dict[str, tuple[str, str, Callable[[Path], Corpus]]] = {
    "en": ("GDTB", "GUM", gdtb.read_gdtb),
    "zh": ("TED-CDB", "PDTB Annotator", read_annotator),
}


def load_corpus(
    path: str | Path | None = None,
    language: str | None = None,
    splits: Mapping[str, Sequence[str]] | None = None,
) -> Corpus:
    """The corpus at ``path``, in any known format; ``"sample"``; or the open corpus of a language.

    >>> load_corpus("sample", "en").held_out
    ['dev', 'test', 'blind']
    """
    if path is None or path == SAMPLE:
        if language not in OPEN:
            raise DiscourseError('Say which language the corpus is in: "en" or "zh".')
        path = path or locate(language)
    known = None if path == SAMPLE else open_corpus(Path(path).expanduser())
    if path == SAMPLE:
        corpus = english_sample() if language == "en" else chinese_sample()
    elif known:
        name, form, reader = OPEN[known]
        corpus = reader(Path(path).expanduser())
        corpus.name, corpus.format, corpus.source = name, form, "open"
    else:
        corpus = _read(Path(path).expanduser().resolve())
    corpus.digest = digest(path)
    if (language or corpus.language) == "en":
        assign_splits(corpus, splits)
    if corpus.source == "user":
        inspect(corpus)
    if language not in (None, corpus.language):
        given, found = ("English", "Chinese") if language == "en" else ("Chinese", "English")
        raise DiscourseError(f"{path}: this corpus is {found}, but was given as the {given} one.")
    return corpus


def open_corpus(path: Path) -> str | None:
    """The language of the open corpus that the folder holds, file for file, if it holds one."""
    for language, remote in REMOTES.items():
        if (path / next(iter(remote.registry))).exists() and not remote.damaged(path):
            extra = language == "zh" and len(list(path.rglob("*.txt"))) > len(remote.registry)
            return None if extra else language
    return None


def digest(path: str | Path) -> str:
    """A fingerprint of a corpus's content, wherever it lies."""
    if path == SAMPLE:
        root = Path(__file__).with_name("sample")
        paths = sorted(file for file in root.iterdir() if file.is_file())
    elif known := open_corpus(root := Path(path).expanduser()):
        return REMOTES[known].digest
    else:
        paths = files_under(root) if root.is_dir() else [root]
    total = hashlib.sha256()
    for file in paths:
        total.update(ascii((file.relative_to(root).as_posix(), file_digest(file))).encode())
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
        form, corpus = "DISRPT" if ".rels" in suffixes else "table", read_pairs(files, path.name)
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
    elif kinds := suffixes & {".rels"} or suffixes & {".csv", ".tsv"}:
        tables = [file for file in files if file.suffix.lower() in kinds]
        form, corpus = "DISRPT" if ".rels" in kinds else "table", read_pairs(tables, path.name)
    else:
        raise DiscourseError(
            f"{path}: no corpus found. Give a CoNLL, GUM, PDTB Annotator or HIT-CDTB folder, "
            "a .rels file, or a table with the columns unit1, unit2 and label."
        )
    corpus.name, corpus.format = path.name, form
    return corpus
