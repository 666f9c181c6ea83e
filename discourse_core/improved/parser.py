"""Our parser, for English and Chinese alike. Each stage can be run alone."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from discourse_core.corpora.corpus import Part
from discourse_core.document import Document, Relation, Spans
from discourse_core.errors import DiscourseError
from discourse_core.improved.frozen import word_vectors
from discourse_core.improved.stages.calibration import Calibration
from discourse_core.improved.stages.connectives import LIKELY, SURE
from discourse_core.improved.stages.gold import as_candidates, matches, place
from discourse_core.improved.stages.output import Spanner, Style
from discourse_core.improved.stages.pipeline import Analysis, Stages
from discourse_core.improved.stages.spans import Candidates, Connectives, parts_of
from discourse_core.improved.stages.syntax import learn_tagger
from discourse_core.improved.stages.tagger import Tagger
from discourse_core.improved.stages.words import Words
from discourse_core.learning.pretrained import Base
from discourse_core.learning.states import load_frozen

# What a parser reads from a document besides its tokens, sentences and paragraphs.
Syntax = Literal["dependencies", "tags", "none"]
Texts = Sequence[Document] | Words
CALIBRATION_FOLDS = 5  # one training document in this many is held out to calibrate on


class Connective(NamedTuple):
    spans: Spans
    probability: float = 1.0


@dataclass
class Parser:
    """A trained parser. ``load_parser`` gives one, and ``train_parser`` makes one."""

    language: str
    syntax: Syntax
    tagger: Tagger | None
    stages: Stages
    calibration: Calibration
    style: Style
    encoder: str | Base | None = None  # frozen, if there is one

    def read(self, documents: Texts) -> Words:
        """The documents' words, tagged. Give these to several stages, and they are tagged once."""
        if isinstance(documents, Words):
            return documents
        words = read_words(documents, self.syntax, self.encoder)
        if self.tagger and words.size:
            self.tagger.tag(words)
        return words

    def predict(self, documents: Texts, threshold: float | None = None) -> list[list[Relation]]:
        """Each document's relations, in text order.

        One whose probability is under ``threshold`` is dropped, unless its connective is clear.
        """
        if not (words := self.read(documents)).size:
            return [[] for _ in words.documents]
        threshold = self.calibration.threshold if threshold is None else threshold
        return self._relations(self.stages.read(words), threshold, others=threshold < 1)

    def find_connectives(self, documents: Texts) -> list[list[Connective]]:
        """Each document's connectives, with no search for their arguments."""
        words = self.read(documents)
        result: list[list[Connective]] = [[] for _ in words.documents]
        if words.size:
            found, spanner = self.stages.read(words).connectives, Spanner(words, self.style)
            for parts, start, chance in zip(found.parts(), found.start, found.chance, strict=True):
                if chance > LIKELY:
                    connective = Connective(spanner.connective(parts), round(float(chance), 4))
                    result[words.document[start]].append(connective)
        return result

    def possible_connectives(self, documents: Texts) -> list[list[Spans]]:
        """Each document's words that can be a connective, however unlikely that is here."""
        words = self.read(documents)
        result: list[list[Spans]] = [[] for _ in words.documents]
        spanner = Spanner(words, self.style)
        for parts in self.stages.connectives.candidates(words).parts():
            result[words.document[parts[0][0]]].append(spanner.connective(parts))
        return result

    def find_arguments(
        self, documents: Texts, connectives: Sequence[Iterable[Spans]]
    ) -> list[list[Relation]]:
        """The explicit relations of the given connectives."""
        words = self.read(documents)
        given = [words.rows(at, spans) for at, found in enumerate(connectives) for spans in found]
        if not (parts := sorted({parts_of(rows) for rows in given if len(rows)})):
            return [[] for _ in words.documents]
        analysis = self.stages.read(words, Connectives.of(parts))
        return self._relations(analysis, threshold=0, others=False)

    def label_senses(
        self, documents: Texts, relations: Sequence[Sequence[Relation]]
    ) -> list[list[Relation]]:
        """The given relations with our senses. Each probability is then that of the sense alone."""
        return with_likeliest_senses(relations, self.sense_probabilities(documents, relations))

    def sense_probabilities(
        self, documents: Texts, relations: Sequence[Sequence[Relation]]
    ) -> list[list[dict[str, float]]]:
        """The chance of each sense. A relation with a wordless argument gets even chances."""
        words, names, rows = self.read(documents), self.stages.senses.senses, {}
        if placed := place(words, relations):
            table = self.stages.senses.probabilities(words, as_candidates(placed)).tolist()
            rows = {id(item.relation): row for item, row in zip(placed, table, strict=True)}
        even = [1 / len(names)] * len(names)
        return [
            [dict(zip(names, rows.get(id(r), even), strict=True)) for r in found]
            for found in relations
        ]

    def candidate_recall(self, part: Part) -> float:
        """The share of gold relations whose arguments the rankers get to see: a ceiling on recall."""
        analysis = self.stages.read(words := self.read(part.documents))
        found = Candidates.join(
            [self.stages.candidates(analysis, kind).found for kind in (True, False)]
        )
        held = matches(words, found, place(words, part.relations)).values()
        listed = {id(relation) for relations in held for relation in relations}
        return len(listed) / len(part.flat())

    def _relations(
        self, analysis: Analysis, threshold: float, others: bool
    ) -> list[list[Relation]]:
        """The explicit relations, and with ``others`` the rest too."""
        result: list[list[Relation]] = [[] for _ in analysis.words.documents]
        spanner = Spanner(analysis.words, self.style)
        for explicit in (True, False) if others else (True,):
            found, senses, _ = proposals = self.stages.propose(analysis, explicit)
            chances = self.calibration.probabilities(proposals.evidence, explicit)
            kept = (chances >= threshold) | (explicit & (found.connective.chance > SURE))
            for at, relation in spanner.relations(found[kept], senses[kept], chances[kept]):
                result[at].append(relation)
        return [sorted(found, key=lambda r: (r.connective or r.arg2)[0]) for found in result]


def with_likeliest_senses(
    relations: Sequence[Sequence[Relation]], chances: Sequence[Sequence[dict[str, float]]]
) -> list[list[Relation]]:
    def labelled(relation: Relation, table: dict[str, float]) -> Relation:
        sense = max(table, key=table.__getitem__)
        return replace(relation, senses=(sense,), probability=round(table[sense], 4))

    return [list(map(labelled, *both)) for both in zip(relations, chances, strict=True)]


def read_words(
    documents: Sequence[Document], syntax: Syntax, encoder: str | Base | None = None
) -> Words:
    for document in documents:
        has = {"dependencies": document.heads, "tags": document.tags}
        if document.tokens and not has.get(syntax, True):
            raise DiscourseError(
                f"{document.id or 'The text'} has no {syntax}, which this parser needs."
            )
    words = Words(documents, syntax != "none", syntax == "dependencies")
    if encoder:
        words.vectors = word_vectors(encoder, documents)[words.token]
    return words


def train_parser(
    part: Part,
    language: str = "en",
    syntax: Syntax = "none",
    tagger: bool | Tagger = True,
    calibrate: bool = True,
    encoder: str | Base | None = None,
    seed: int = 0,
) -> Parser:
    """Train a parser. With ``syntax="none"`` it can parse raw text.

    It then uses ``tagger``, or learns one from whatever syntax the training documents have.
    """
    documents = part.documents
    encoder = load_frozen(encoder).base if encoder else None  # pinned to its present weights
    words, own = read_words(documents, syntax, encoder), None
    if isinstance(tagger, Tagger):
        (own := tagger).tag(words)
    elif tagger and syntax == "none":
        own = learn_tagger(words)
    calibration = Calibration()
    if calibrate and len(documents) >= 2 * CALIBRATION_FOLDS:
        held = np.arange(len(documents)) % CALIBRATION_FOLDS == 0
        sides = [
            (words.select(m), [part.relations[at] for at in np.flatnonzero(m)])
            for m in (~held, held)
        ]
        seen, unseen = ((side, place(side, relations)) for side, relations in sides)
        calibration = Calibration.fit(Stages.fit(*seen, seed), *unseen)
    stages = Stages.fit(words, place(words, part.relations), seed)
    return Parser(language, syntax, own, stages, calibration, Style.learn(part), encoder)
