"""Parsing with the network, with the same methods as the improved parser.

The fine-tuned network and the small one differ only in how they are stored and run.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Self

from discourse_core.document import Document, Relation, Spans
from discourse_core.encoder import decoding
from discourse_core.encoder.decoding import Anchor, Guess, Runtime
from discourse_core.encoder.evidence import Evidence, probabilities
from discourse_core.encoder.mixing import mix
from discourse_core.encoder.output import to_relation, with_sense, without_repeats
from discourse_core.encoder.pieces import spell
from discourse_core.encoder.targets import EXPLICIT, make_target
from discourse_core.improved.parser import Connective, with_likeliest_senses
from discourse_core.improved.stages.calibration import Calibration
from discourse_core.improved.stages.output import Style
from discourse_core.improved.stages.senses import SenseLabeller

if TYPE_CHECKING:
    from discourse_core.encoder.network import Network

LIKELY = 0.5  # the chance at which a connective is listed
SURE = 0.8  # and at which its relation is kept, however doubtful the arguments


class Encoded:
    """A document that the network has read."""

    def __init__(self, document: Document, runtime: Runtime) -> None:
        self.document, self.runtime = document, runtime
        self.states = None
        if document.tokens:
            self.states = decoding.read_text(runtime, spell(document, runtime.vocabulary))

    @cached_property
    def guesses(self) -> list[Guess]:
        """From every likely anchor."""
        return self.guess_from(decoding.find_anchors(self.states)) if self.states else []

    def guess_from(self, anchors: Sequence[Anchor]) -> list[Guess]:
        return list(decoding.decode(self.runtime, self.states, anchors)) if self.states else []


Texts = Sequence[Document] | Sequence[Encoded]


@dataclass(kw_only=True)
class PointingParser(ABC):
    language: str
    senses: list[str]
    style: Style
    calibration: Calibration = field(default_factory=Calibration)
    second_opinion: SenseLabeller | None = field(default=None, repr=False)

    @cached_property
    @abstractmethod
    def runtime(self) -> Runtime: ...

    @abstractmethod
    def to_train(self, dropout: float) -> Network:
        """A copy of the network in PyTorch, with a row for each of ``senses``."""

    @abstractmethod
    def with_network(self, network: Network) -> Self:
        """This parser, with the weights that such a copy now has."""

    def read(self, documents: Texts) -> list[Encoded]:
        """Give these to several stages, and the network reads each document once."""
        return list(self._encode(documents))

    def predict(self, documents: Texts, threshold: float | None = None) -> list[list[Relation]]:
        """Each document's relations, in text order.

        One whose probability is under ``threshold`` is dropped, unless its connective is clear.
        """
        least = self.calibration.threshold if threshold is None else threshold
        return [
            [
                relation
                for relation, evidence in found
                if (relation.probability or 0) >= least
                or (evidence.explicit and evidence.anchor > SURE)
            ]
            for found in self.propose(documents)
        ]

    def propose(self, documents: Texts) -> Iterator[list[tuple[Relation, Evidence]]]:
        """Every relation that the network thinks possible, with its evidence."""
        for text in self._encode(documents):
            yield without_repeats(self._relations(text, text.guesses))

    def find_connectives(self, documents: Texts) -> list[list[Connective]]:
        """Each document's connectives."""
        return [
            [
                Connective(text.document.spans(guess.connective), round(guess.anchor_chance, 4))
                for guess in text.guesses
                if guess.explicit and guess.anchor_chance > LIKELY
            ]
            for text in self._encode(documents)
        ]

    def possible_connectives(self, documents: Texts) -> list[list[Spans]]:
        """Each document's connectives, with those that the network finds only faintly likely."""
        return [
            [text.document.spans(guess.connective) for guess in text.guesses if guess.explicit]
            for text in self._encode(documents)
        ]

    def find_arguments(
        self, documents: Texts, connectives: Sequence[Iterable[Spans]]
    ) -> list[list[Relation]]:
        """The explicit relations of the given connectives."""
        result = []
        for text, given in zip(self._encode(documents), connectives, strict=True):
            marked = sorted({text.document.word_indices(spans) for spans in given} - {()})
            guesses = [
                guess._replace(connective=list(words))
                for words in marked
                for guess in text.guess_from([Anchor(words[0], EXPLICIT, chance=1.0)])
            ]
            result.append([relation for relation, _ in self._relations(text, guesses)])
        return result

    def label_senses(
        self, documents: Texts, relations: Sequence[Sequence[Relation]]
    ) -> list[list[Relation]]:
        """The given relations with our senses. Each probability is then that of the sense alone."""
        return with_likeliest_senses(relations, self.sense_probabilities(documents, relations))

    def sense_probabilities(
        self, documents: Texts, relations: Sequence[Sequence[Relation]]
    ) -> list[list[dict[str, float]]]:
        """The chance of each sense. A relation with a wordless argument gets even chances."""
        return [
            self._mixed(text, found, [self._senses(text, relation) for relation in found])
            for text, found in zip(self._encode(documents), relations, strict=True)
        ]

    def _encode(self, documents: Texts) -> Iterator[Encoded]:
        for text in documents:
            yield text if isinstance(text, Encoded) else Encoded(text, self.runtime)

    def _relations(
        self, text: Encoded, guesses: Iterable[Guess]
    ) -> list[tuple[Relation, Evidence]]:
        """The guesses as relations, each with its likeliest sense. None has an empty argument."""
        drafts = [
            (g, to_relation(text.document, self.style, g.pair, g.connective, g.explicit))
            for g in guesses
        ]
        drafts = [(guess, draft) for guess, draft in drafts if draft.arg1 and draft.arg2]
        tables = self._mixed(text, [d for _, d in drafts], [g.sense_chances for g, _ in drafts])
        evidence = [
            Evidence(guess.explicit, guess.anchor_chance, guess.pair_chance, max(table.values()))
            for (guess, _), table in zip(drafts, tables, strict=True)
        ]
        chances = probabilities(self.calibration, evidence)
        return [
            (with_sense(draft, max(table, key=table.__getitem__), chance), each)
            for (_, draft), table, chance, each in zip(
                drafts, tables, chances, evidence, strict=True
            )
        ]

    def _mixed(
        self, text: Encoded, relations: Sequence[Relation], chances: list[list[float]]
    ) -> list[dict[str, float]]:
        if self.second_opinion and relations:
            chances = mix(chances, self.senses, self.second_opinion, text.document, relations)
        return [dict(zip(self.senses, row, strict=True)) for row in chances]

    def _senses(self, text: Encoded, relation: Relation) -> list[float]:
        if text.states and (target := make_target(text.document, relation)):
            return decoding.sense_chances(self.runtime, text.states, target)
        return [1 / len(self.senses)] * len(self.senses)
