"""Which documents of a corpus to score."""

import re
from collections.abc import Collection

from discourse_core.corpora.corpus import Corpus
from discourse_core.errors import DiscourseError

FOLDS = 5


def named_parts(corpus: Corpus) -> dict[str, list[str]]:
    """The corpus's splits, its folds (``fold0`` to ``fold4``), and ``all``."""
    fold_of = corpus.folds(FOLDS)
    folds = {f"fold{k}": [n for n in corpus.documents if fold_of[n] == k] for k in range(FOLDS)}
    parts = dict(corpus.splits) | folds | {"all": list(corpus.documents)}
    return {name: members for name, members in parts.items() if members}


def choose_part(corpus: Corpus, split: str) -> list[str]:
    """The documents of a named part, or those that match patterns such as ``wsj_23*``."""
    parts = named_parts(corpus)
    if members := parts.get(re.sub(r"^(fold)?[ _-]?(?=\d$)", "fold", split.lower())):
        return members
    patterns = split.rpartition("=")[2].split(",")  # train's NAME=PATTERN works here too
    if not (members := corpus.matching(patterns)):
        raise DiscourseError(
            f"{corpus.name} has no split {split!r}. Give one of {', '.join(parts)}, or a pattern "
            f"for documents, which have names such as {min(corpus.documents, default='')!r}."
        )
    return members


def part_to_score(
    corpus: Corpus, predicted: Collection[str], split: str = ""
) -> tuple[str, list[str]]:
    """The name and the documents of ``split``, or else of the part that the predictions are for.

    That is more than the predicted documents, since a system may have found nothing in some.
    """
    if split:
        return split, list(predicted) if split == "predicted" else choose_part(corpus, split)
    parts, given = named_parts(corpus), {} if corpus.dealt else corpus.splits
    touched = {name: members for name, members in given.items() if set(members) & set(predicted)}
    members = [name for own in touched.values() for name in own]
    if predicted and set(predicted) <= set(members):
        return " and ".join(touched), members
    for name, members in parts.items():
        if (
            len(members) < len(corpus.documents)
            and set(predicted) <= set(members)
            and 2 * len(predicted) > len(members)
        ):
            return name, members
    return "all", parts["all"]


def describe_part(name: str, members: Collection[str], predicted: Collection[str]) -> list[str]:
    """Notes that say what is scored, and what is left out on either side."""
    notes = [f"scored on {name}: {len(members):,} document{'' if len(members) == 1 else 's'}."]
    if missing := set(members) - set(predicted):
        notes.append(
            f"nothing is predicted for {len(missing):,} of them, such as {min(missing)!r}, so their "
            "gold counts as missed. To leave them out, add --split predicted."
        )
    if outside := set(predicted) - set(members):
        notes.append(f"predicted documents outside {name} are left out: {len(outside):,}.")
    return notes
