"""The small parser beside its teacher, and what ``scripts/distil.py`` recorded of each student."""

import json
from typing import Any

from discourse_book.study.results import read_results
from discourse_book.study.sources import ROOT
from discourse_core.corpora.corpus import Corpus, Part
from discourse_core.corpora.summary import summarise
from discourse_core.errors import DiscourseError
from discourse_core.parsing.evaluating import training_documents
from discourse_core.parsing.models import Choice

STUDENTS = ROOT / "book" / "distillation.json"


def students(language: str) -> dict[int, dict[str, Any]]:
    """Each student's F1 in 32 bits and in 8, by the tokens of plain text that it saw, fewest first."""
    recorded = json.loads(STUDENTS.read_text("utf-8"))[language]
    return {int(tokens): recorded[tokens] for tokens in sorted(recorded, key=int)}


def gain_by_amount(language: str) -> dict[str, Any]:
    """The F1 of each student as it would be shipped, by how much plain text it saw."""
    return {
        f"{tokens:,} tokens" if tokens else "none": scores["8 bits"]
        for tokens, scores in students(language).items()
    }


def unseen_parts(corpus: Corpus, system: str) -> dict[str, Part]:
    """The held-out splits, without any document that the system's shipped parser was trained on."""
    seen, _ = training_documents(Choice(system=system).model(corpus.language), corpus, parsing=True)
    parts = {
        split: corpus.part(split).where(lambda d: d.id not in seen) for split in corpus.held_out
    }
    if not (parts := {split: part for split, part in parts.items() if part.documents}):
        raise DiscourseError(
            f"{corpus.name} holds out no document that the shipped parser has not seen. Set splits."
        )
    return parts


def teacher_score(corpus: Corpus, split: str) -> dict[str, float] | None:
    """The encoder's F1 in the recorded run, if that was on the same documents."""
    recorded = read_results(ROOT / "book" / "results.json")
    own = recorded["experiments"].get("en_encoder", {})
    same_corpus = own.get("corpus", {}).get("digest") == corpus.digest
    if same_corpus and recorded["corpora"]["en"]["splits"] == summarise(corpus)["splits"]:
        return own["values"]["raw"].get(split)
    return None
