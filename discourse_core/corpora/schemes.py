"""Whether a corpus is annotated as a paper's own was, and which of its senses then count."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from discourse_core.corpora.corpus import Corpus, Part
from discourse_core.corpora.hit import SUBTYPES
from discourse_core.corpora.senses import (
    SHARED_TASK_CHINESE,
    SHARED_TASK_ENGLISH,
    has_class,
    spell,
    under_class,
)
from discourse_core.document import CLASSES, coarse
from discourse_core.errors import DiscourseError
from discourse_core.text.languages import LANGUAGES


def is_original(corpus: Corpus) -> bool:
    """Whether the corpus is annotated as the paper's own was: HIT-CDTB, or PDTB 2's senses."""
    if LANGUAGES[corpus.language].task == "labelling":
        return corpus.format == "HIT-CDTB"
    senses = Counter(r.sense for relations in corpus.relations.values() for r in relations)
    return sum(senses[sense] for sense in SHARED_TASK_ENGLISH) >= 0.9 * senses.total()


def is_comparable(corpus: Corpus) -> bool:
    """Whether the labels are the papers' four classes, without which no claim can be judged."""
    if LANGUAGES[corpus.language].task == "labelling":
        return {coarse(instance.label) for instance in corpus.instances} == set(CLASSES)
    senses = [r.sense for found in corpus.relations.values() for r in found if r.type != "EntRel"]
    return sum(map(has_class, senses)) >= 0.9 * len(senses)


def sense_inventory(corpus: Corpus, senses: str | Sequence[str]) -> Sequence[str] | None:
    """The senses to train and score on, or ``None`` for all."""
    if senses == "all" or (senses == "auto" and not is_original(corpus)):
        return None
    if not isinstance(senses, str):
        return [spell(sense) for sense in senses]
    if LANGUAGES[corpus.language].task == "parsing":
        return SHARED_TASK_ENGLISH
    return [*map(under_class, SHARED_TASK_CHINESE)] if senses == "shared-task" else SUBTYPES


def restrict_instances(corpus: Corpus, senses: Sequence[str] | None) -> Corpus:
    """In a corpus to be labelled, keep the instances whose label or class is in the inventory."""
    if not senses or LANGUAGES[corpus.language].task != "labelling":
        return corpus
    wanted = {sense.lower() for sense in senses}
    kept = [i for i in corpus.instances if i.label in wanted or coarse(i.label) in wanted]
    if not kept:
        raise DiscourseError(
            f"{corpus.name}: no label is in the sense inventory. Set senses to all."
        )
    dropped = len(corpus.instances) - len(kept)
    corpus = corpus.skipping(dropped, "instances outside the sense inventory")
    return replace(corpus, instances=kept)


def restrict_part(part: Part, senses: Sequence[str] | None) -> Part:
    if senses is None:
        return part
    kept = [tuple(r for r in relations if r.sense in senses) for relations in part.relations]
    if not any(kept):
        raise DiscourseError("No training sense is in the sense inventory. Set senses to all.")
    return Part(part.documents, kept)
