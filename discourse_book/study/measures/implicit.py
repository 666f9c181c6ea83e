"""One task for every kind of system: the class of an implicit relation, given its arguments."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random
from typing import Any, NamedTuple

from discourse_core.corpora.corpus import Part
from discourse_core.document import CLASSES, Document, Relation, Span, UnitPair, coarse
from discourse_core.english.senses import NonExplicitSense
from discourse_core.errors import DiscourseError
from discourse_core.evaluation.reports import LabelReport
from discourse_core.text import read_document
from discourse_core.text.languages import ENGLISH

MAX_WORDS = 60  # of each argument, nearest the other


class Question(NamedTuple):
    """Only ``pair`` is ever shown to a system."""

    pair: UnitPair
    classes: tuple[str, ...]  # any of these is right
    document: str


def implicit_questions(part: Part, most: int | None = None, seed: int = 0) -> list[Question]:
    """The implicit relations under the four classes, or a seeded draw of them."""
    questions = []
    for document, relation in part.flat():
        classes = tuple(c for s in relation.senses if (c := coarse(s).lower()) in CLASSES)
        if relation.type == "Implicit" and classes:
            first, second = (
                document.quote(a).split() for a in sorted((relation.arg1, relation.arg2))
            )
            pair = UnitPair(" ".join(first[-MAX_WORDS:]), " ".join(second[:MAX_WORDS]))
            questions.append(Question(pair, classes, document.id))
    if not questions:
        raise DiscourseError(
            f"A part of the corpus has no implicit relation under {', '.join(CLASSES)}. "
            "Choose other splits, or another corpus."
        )
    return Random(seed).sample(questions, most) if most and most < len(questions) else questions


def score_classes(questions: Sequence[Question], said: Sequence[str]) -> LabelReport:
    """Reports on the same questions share their resamples, so differences are paired."""
    gold = [s if s in q.classes else q.classes[0] for q, s in zip(questions, said, strict=True)]
    return LabelReport(gold, said, [question.document for question in questions])


def usual_class(questions: Sequence[Question]) -> str:
    return Counter(question.classes[0] for question in questions).most_common(1)[0][0]


def _alone(pair: UnitPair) -> tuple[Document, Relation]:
    """A pair as a document of its own, so that no system sees more than another."""
    text, cut = f"{pair.first} {pair.second}", len(pair.first)
    relation = Relation("Implicit", (), (Span(0, cut),), (Span(cut + 1, len(text)),))
    return read_document(text, ENGLISH.code), relation


class EdgeWords:
    """The 2015 paper's classifier of non-explicit senses, trained to give the four classes."""

    def __init__(self, train: Sequence[Question]) -> None:
        alone = [_alone(question.pair) for question in train]
        gold = [(replace(r, senses=q.classes),) for (_, r), q in zip(alone, train, strict=True)]
        self.stage = NonExplicitSense(min_share=0).fit(Part([d for d, _ in alone], list(gold)))

    def __call__(self, pairs: Sequence[UnitPair]) -> list[str]:
        return [
            self.stage.senses(d, [(d.indices(r.arg1), d.indices(r.arg2))])[0]
            for d, r in map(_alone, pairs)
        ]


def parser_classes(parser: Any, pairs: Sequence[UnitPair]) -> list[str]:
    """The class whose senses a parser finds likeliest, all told."""
    documents, relations = zip(*map(_alone, pairs), strict=True)
    said = []
    for (chances,) in parser.sense_probabilities(documents, [[r] for r in relations]):
        totals = dict.fromkeys(CLASSES, 0.0)
        for sense, chance in chances.items():
            if (name := coarse(sense).lower()) in totals:
                totals[name] += chance
        said.append(max(totals, key=totals.__getitem__))
    return said


def timed(
    label: Callable[[list[UnitPair]], Any], questions: Sequence[Question]
) -> tuple[Any, float]:
    """A system's answers, and its CPU-seconds for each thousand of them."""
    start = time.process_time()
    answers = label([question.pair for question in questions])
    return answers, max(time.process_time() - start, 1e-6) * 1000 / len(questions)
