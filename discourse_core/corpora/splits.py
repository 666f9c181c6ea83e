"""Which documents of an English corpus are for training, and which are held out."""

import re
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase

from discourse_core.corpora.corpus import Corpus
from discourse_core.errors import DiscourseError

SPLITS = ("train", "dev", "test", "blind")
WSJ = {"train": ["wsj_0[2-9]*", "wsj_1*", "wsj_2[01]*"], "dev": ["wsj_22*"], "test": ["wsj_23*"]}


def assign_splits(corpus: Corpus, patterns: Mapping[str, Sequence[str]] | None = None) -> None:
    """Split by the user's patterns; else as the corpus, its folders or its WSJ sections say."""
    if patterns:
        corpus.splits = _match(corpus, patterns)
        if empty := [split for split, names in corpus.splits.items() if not names]:
            raise DiscourseError(
                f"{corpus.name}: no document or folder matches the {empty[0]} split's patterns, "
                f"{', '.join(patterns[empty[0]])}. Documents have names like {min(corpus.documents)}."
            )
    for guess in _by_folder(corpus), _match(corpus, WSJ):
        if not corpus.splits and guess["train"] and (guess["dev"] or guess["test"]):
            corpus.splits = {split: names for split, names in guess.items() if names}
    if not corpus.splits:
        folds, corpus.dealt = corpus.folds(5), True
        for name in corpus.documents:
            split = {1: "dev", 2: "test"}.get(folds[name], "train")
            corpus.splits.setdefault(split, []).append(name)
        corpus.warnings.append(
            f"{corpus.name}: no splits were given, so of every five documents one is dev and one "
            "is test. Choose your own with --split."
        )
    owner: dict[str, str] = {}
    for split, names in corpus.splits.items():
        for name in names:
            if owner.setdefault(name, split) != split:
                raise DiscourseError(
                    f"{corpus.name}: document {name} is in both {owner[name]} and {split}. "
                    "That leaks held-out data into training: keep it in one."
                )
    if unused := len(corpus.documents) - len(owner):
        corpus.skipped["documents in no split"] += unused


def _match(corpus: Corpus, patterns: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    return {
        split: [
            name
            for name in corpus.documents
            if any(fnmatchcase(n, p) for p in wanted for n in (name, corpus.groups.get(name, "")))
        ]
        for split, wanted in patterns.items()
    }


def _by_folder(corpus: Corpus) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {split: [] for split in SPLITS}
    for name, group in corpus.groups.items():
        words = re.findall("[a-z]+", group.lower())
        if split := next((s for s in ("blind", *SPLITS) if s in words), None):  # "blind-test"
            found[split].append(name)
    return found
