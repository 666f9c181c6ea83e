"""What a model trains on: the training parts of one corpus or several, as one corpus."""

from collections.abc import Sequence
from dataclasses import replace

from discourse_core.corpora.corpus import Corpus
from discourse_core.corpora.draft import Draft
from discourse_core.document import without_spaces
from discourse_core.errors import DiscourseError
from discourse_core.text.languages import LANGUAGES


def training_corpus(corpora: Sequence[Corpus], everything: bool = False) -> Corpus:
    """The corpus to hand to a trainer.

    Each corpus gives its train split, or all of itself if it has none or ``everything`` is asked.
    Splits that we dealt out count only for a corpus on its own, so that it can be scored too.
    """
    if len({corpus.language for corpus in corpora}) > 1:
        said = ", ".join(f"{c.name} is {LANGUAGES[c.language].name}" for c in corpora)
        raise DiscourseError(f"One model has one language, but {said}. Train on each apart.")
    if len(corpora) == 1:
        return _all_of(corpora[0]) if everything else _training_part(corpora[0])
    return _joined(
        [
            _all_of(c) if everything or c.dealt or not c.splits else _training_part(c)
            for c in corpora
        ]
    )


def _all_of(corpus: Corpus) -> Corpus:
    return replace(corpus, splits={"train": list(corpus.documents)})


def _training_part(corpus: Corpus) -> Corpus:
    """The train split. A parser's trainer also gets dev, on which a network's passes are judged."""
    if not corpus.splits:
        return corpus
    if "train" not in corpus.splits:
        raise DiscourseError(
            f"{corpus.name} has only {' and '.join(corpus.splits)} documents, and no train split. "
            "Give one with --split, or add --all."
        )
    if LANGUAGES[corpus.language].task == "parsing":
        return corpus.only(corpus.splits["train"] + corpus.splits.get("dev", []))
    return corpus.only(corpus.splits["train"])


def _joined(parts: Sequence[Corpus]) -> Corpus:
    """Where two corpora have the same text, the later one's annotation stands."""
    whole = Draft(" + ".join(part.name for part in parts), parts[0].language)
    running_text = any(part.running_text for part in parts)
    last = {without_spaces(d.text): part for part in parts for d in part.documents.values()}
    known: set[str] = set()
    for number, part in enumerate(parts, 1):
        if not part.running_text and LANGUAGES[part.language].task == "parsing":
            raise DiscourseError(
                f"{part.name} has no running text, which a parser needs. Leave it out."
            )
        kept = part.only(
            n for n, d in part.documents.items() if last[without_spaces(d.text)] is part
        )
        if replaced := len(part.documents) - len(kept.documents):
            whole.skipped[f"documents of {part.name} that a later corpus has too"] += replaced
        name = {n: f"{n} ({number})" if n in whole.documents else n for n in kept.documents}
        whole.instances += [replace(i, document=name[i.document]) for i in kept.instances]
        # Pairs of units teach a labeller, but laid end to end they would mislead a parser.
        if part.running_text == running_text:
            for old, document in kept.documents.items():
                whole.add(replace(document, id=name[old]), kept.relations[old], kept.origins[old])
            for split, members in kept.splits.items():
                whole.splits.setdefault(split, []).extend(map(name.__getitem__, members))
        senses = {r.sense for found in part.relations.values() for r in found}
        if known and part.running_text and (new := sorted(senses - known)):
            whole.warnings.append(
                f"{part.name} has senses that no corpus before it has, and they are learned as new "
                f"ones: {', '.join(new[:10])}. Check their spelling."
            )
        known |= senses
    return whole.finish(running_text=running_text)
