"""Damage that shows only once a whole corpus has been read, whatever its format."""

import re
from collections import Counter

from discourse_core.corpora.corpus import Corpus
from discourse_core.document import Document, coarse
from discourse_core.errors import DiscourseError

UNMASK = "Restore the text from the licensed corpus first; DISRPT has a script for that."


def inspect(corpus: Corpus) -> None:
    """Add warnings to a usable corpus, and refuse one that is not."""
    if not any(corpus.relations.values()):
        if any("masked" in reason for reason in corpus.skipped):
            raise DiscourseError(f"{corpus.name}: the text is masked by underscores. {UNMASK}")
        why = next(
            (w for w in corpus.warnings if "left out" in w), "Check that the file has its rows."
        )
        raise DiscourseError(f"{corpus.name}: no usable relation. {why}")
    texts: dict[str, str] = {}
    split_of = {name: split for split, names in corpus.splits.items() for name in names}
    for name, document in corpus.documents.items():
        if document.text.count("_") > max(10, sum(map(str.isalnum, document.text))):
            raise DiscourseError(f"{corpus.files[name]}: {name} is masked by underscores. {UNMASK}")
        twin = texts.setdefault("".join(document.text.split()), name)
        if twin != name and corpus.relations[name]:
            message = f"{corpus.name}: documents {twin} and {name} have the same text. Keep one."
            if split_of.get(twin) != split_of.get(name) or not corpus.splits:
                raise DiscourseError(f"{message} A document in two splits or folds is a leak.")
            corpus.warnings.append(message)
        corpus.warnings += _stray_trees(document)
        corpus.warnings += [
            f"{corpus.place(name, r.line)}: the two arguments are identical. Check their spans."
            for r in corpus.relations[name]
            if r.arg1 == r.arg2
        ]
    classes = Counter(coarse(instance.label) for instance in corpus.instances)
    labels = Counter(instance.label for instance in corpus.instances)
    for instance in corpus.instances:
        place, pair = corpus.place(instance.document, instance.line), instance.pair
        if labels[instance.label] == 1:
            whole = classes[coarse(instance.label)] == 1
            corpus.warnings.append(
                f"{place}: the only instance of {instance.label[:60]!r}, which cannot be learned "
                f"and is left out of {'both tasks' if whole else 'the fine-grained task'}. "
                "Check its spelling."
            )
        if not corpus.running_text and (
            pair.first == pair.second or "" in (pair.first, pair.second)
        ):
            corpus.warnings.append(
                f"{place}: a unit is empty, or the two are identical. Check them."
            )
    if lone := [name for name, size in classes.items() if size == 1]:
        corpus.instances = [i for i in corpus.instances if coarse(i.label) not in lone]
        corpus.skipped["instances alone in their class"] += len(lone)


def _stray_trees(document: Document) -> list[str]:
    def letters(text: str) -> str:
        return "".join(filter(str.isalpha, re.sub(r"-[LR][RSC]B-", "", text)))

    for number, tree in enumerate(document.trees):  # reading them checks their shape
        leaves = re.findall(r"([^\s()]+)\s*\)", document.brackets[number])
        words = "".join(document.words[index] for index in tree.tokens)
        if leaves and letters("".join(leaves)) != letters(words):
            return [
                f"{document.id} sentence {number + 1}: the tree's leaves are not the sentence's "
                "tokens. Parse the same tokens again."
            ]
    return []
