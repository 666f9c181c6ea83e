"""Damage that shows only once a whole corpus has been read, whatever its format."""

import re
from collections import Counter
from dataclasses import replace

from discourse_core.corpora.corpus import CORRECTED, Corpus
from discourse_core.corpora.disrpt import UNMASK
from discourse_core.corpora.splits import SPLITS
from discourse_core.document import Document, coarse, without_spaces
from discourse_core.errors import DiscourseError
from discourse_core.text.languages import LANGUAGES


def without_twins(corpus: Corpus) -> Corpus:
    """Leave out a document if its text would otherwise be both trained on and scored on."""
    split_of = {name: split for split, names in corpus.splits.items() for name in names}
    in_folds = not corpus.splits or LANGUAGES[corpus.language].task == "labelling"

    def worth(name: str) -> tuple[int, int]:  # held-out parts stay whole, so that scores compare
        return SPLITS.index(split_of.get(name, "train")), len(corpus.relations[name])

    first: dict[str, str] = {}
    dropped, warnings = set(), []
    for name in sorted(split_of or corpus.documents, key=worth, reverse=True):
        text = without_spaces(corpus.documents[name].text)
        if not text or (twin := first.setdefault(text, name)) == name:
            continue
        message = f"{corpus.name}: documents {twin} and {name} have the same text"
        if in_folds or split_of[twin] != split_of[name]:
            dropped.add(name)
            warnings.append(f"{message}, so {name} is left out.")
        else:
            warnings.append(f"{message}. Both are kept, in {split_of[name]}.")
    kept = corpus.only(set(corpus.documents) - dropped).warned(warnings)
    return kept.skipping(len(dropped), "documents with the same text as another")


def inspect(corpus: Corpus) -> Corpus:
    """The corpus with warnings of its damage. One that cannot be used is refused."""
    if not any(corpus.relations.values()):
        counts = [f"Left out: {count:,} {reason}." for reason, count in corpus.skipped.items()]
        why = " ".join([*corpus.warnings[:1], *counts]) or "Check that the file has its rows."
        raise DiscourseError(f"{corpus.name}: no usable relation. {why}")
    warnings = []
    for name, document in corpus.documents.items():
        if document.text.count("_") > max(10, sum(map(str.isalnum, document.text))):
            file = corpus.origins[name].file
            raise DiscourseError(f"{file}: {name} is masked by underscores. {UNMASK}")
        warnings += _stray_trees(document)
        warnings += [
            f"{corpus.place(name, r.line)}: the two arguments are identical. Check their spans."
            for r in corpus.relations[name]
            if r.arg1 == r.arg2
        ]
    corpus = corpus.warned(warnings)
    if corpus.format == CORRECTED:  # it joins another corpus, where its rare labels have company
        return corpus
    return _inspect_instances(corpus)


def _inspect_instances(corpus: Corpus) -> Corpus:
    classes = Counter(coarse(instance.label) for instance in corpus.instances)
    labels = Counter(instance.label for instance in corpus.instances)
    warnings = []
    for instance in corpus.instances:
        place, pair = corpus.place(instance.document, instance.line), instance.pair
        if labels[instance.label] == 1:
            whole = classes[coarse(instance.label)] == 1
            warnings.append(
                f"{place}: the only instance of {instance.label[:60]!r}, which cannot be learned "
                f"and is left out of {'both tasks' if whole else 'the fine-grained task'}. "
                "Check its spelling."
            )
        if not corpus.running_text and (
            pair.first == pair.second or "" in (pair.first, pair.second)
        ):
            warnings.append(f"{place}: a unit is empty, or the two are identical. Check them.")
    kept = [i for i in corpus.instances if classes[coarse(i.label)] > 1]
    corpus = corpus.skipping(len(corpus.instances) - len(kept), "instances alone in their class")
    return replace(corpus.warned(warnings), instances=kept)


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
