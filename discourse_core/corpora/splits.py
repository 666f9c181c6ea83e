"""Which documents of a corpus are for training, and which are held out."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from discourse_core.corpora.corpus import Corpus
from discourse_core.errors import DiscourseError
from discourse_core.text.languages import LANGUAGES

SPLITS = ("train", "dev", "test", "blind")
WSJ = {"train": ["wsj_0[2-9]*", "wsj_1*", "wsj_2[01]*"], "dev": ["wsj_22*"], "test": ["wsj_23*"]}


def assign_splits(corpus: Corpus, patterns: Mapping[str, Sequence[str]] | None = None) -> Corpus:
    """Split by the user's patterns; else as the corpus, its files or its WSJ sections say, if they do."""
    splits = corpus.splits
    if patterns:
        if unknown := [split for split in patterns if split not in SPLITS]:
            raise DiscourseError(f"A split is named {unknown[0]!r}. Give {', '.join(SPLITS)}.")
        splits = _match(corpus, patterns)
        if empty := [split for split, names in splits.items() if not names]:
            raise DiscourseError(
                f"{corpus.name}: no document or folder matches the {empty[0]} split's patterns, "
                f"{', '.join(patterns[empty[0]])}. Documents have names like {min(corpus.documents)}."
            )
    for guess in _by_group(corpus), _match(corpus, WSJ):
        found = {split: names for split, names in guess.items() if names}
        whole = "train" in found and ("dev" in found or "test" in found)
        # A benchmark's file stays what its name says, even if it comes alone.
        if not splits and (whole or corpus.disrpt):
            splits = found
    owner: dict[str, str] = {}
    for split, names in splits.items():
        for name in names:
            if owner.setdefault(name, split) != split:
                raise DiscourseError(
                    f"{corpus.name}: document {name} is in both {owner[name]} and {split}. "
                    "That leaks held-out data into training: keep it in one."
                )
    if owner:
        corpus = corpus.skipping(len(corpus.documents) - len(owner), "documents in no split")
    return replace(corpus, splits=splits)


def deal_splits(corpus: Corpus) -> Corpus:
    """Make up splits for a corpus that has none."""
    folds = corpus.folds(5)
    splits: dict[str, list[str]] = {}
    for name in corpus.documents:
        split = {1: "dev", 2: "test"}.get(folds[name], "train")
        splits.setdefault(split, []).append(name)
    return replace(corpus, splits=splits, dealt=True)


def for_experiments(corpus: Corpus) -> Corpus:
    """Labelling is cross-validated. If the corpus has its own splits, that stays inside ``train``."""
    if LANGUAGES[corpus.language].task != "labelling" or "train" not in corpus.splits:
        return corpus
    held_out = sum(len(corpus.splits[split]) for split in corpus.held_out)
    training = corpus.only(corpus.splits["train"])
    return training.skipping(held_out, "held-out documents, which discourse evaluate scores")


def split_named(group: str) -> str:
    """The split in the name of a file or folder, if there is one.

    >>> split_named("eng.pdtb.gum_dev"), split_named("blind-test"), split_named("latest")
    ('dev', 'blind', '')
    """
    words = re.findall("[a-z]+", group.lower())
    return next((split for split in ("blind", *SPLITS) if split in words), "")


def _match(corpus: Corpus, patterns: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    return {split: corpus.matching(wanted) for split, wanted in patterns.items()}


def _by_group(corpus: Corpus) -> dict[str, list[str]]:
    named = {name: split_named(origin.group) for name, origin in corpus.origins.items()}
    return {split: [name for name in named if named[name] == split] for split in SPLITS}
