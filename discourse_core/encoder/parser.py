"""The fine-tuned network as a parser, with the same methods as our other one.

PyTorch is imported only when a text is read, so a model file opens without it.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from discourse_core.document import Document, Relation, Spans
from discourse_core.encoder.calibration import Curve, Evidence
from discourse_core.encoder.mixing import mix
from discourse_core.encoder.output import to_relation, with_sense, without_repeats
from discourse_core.encoder.reading import read
from discourse_core.errors import DiscourseError
from discourse_core.improved.parser import Connective, with_likeliest_senses
from discourse_core.improved.stages.output import Style
from discourse_core.improved.stages.senses import SenseLabeller
from discourse_core.learning.pretrained import Base, best_device, load_pretrained

if TYPE_CHECKING:
    from discourse_core.encoder.decoding import Guess
    from discourse_core.encoder.heads import Tokens
    from discourse_core.encoder.network import Network

LIKELY = 0.5  # the chance at which a connective is listed
SURE = 0.8  # and at which its relation is kept, however doubtful the arguments


class Encoded(NamedTuple):
    document: Document
    tokens: Tokens | None  # none if it has no token


Texts = Sequence[Document] | Sequence[Encoded]


@dataclass
class NetworkParser:
    """A trained parser. ``load_parser(language, "encoder")`` gives one, and ``fine_tune`` makes one."""

    language: str
    base: Base
    rank: int
    senses: list[str]
    style: Style
    weights: bytes = field(repr=False)  # the adapters and the heads, as safetensors
    curve: Curve = field(default_factory=Curve)
    second_opinion: SenseLabeller | None = field(default=None, repr=False)

    @cached_property
    def network(self) -> Network:
        pretrained = load_pretrained(self.base)
        from safetensors import SafetensorError

        from discourse_core.encoder.adapters import merge_adapters
        from discourse_core.encoder.network import Network

        network = Network(pretrained, self.rank, len(self.senses))
        try:
            network.load_learned(self.weights)
        except (SafetensorError, KeyError, RuntimeError):
            raise DiscourseError("The model's weights are damaged. Copy the file again.") from None
        merge_adapters(network.encoder)
        device, number_type = best_device()
        network.encoder.to(number_type)
        return network.to(device).eval().requires_grad_(False)

    def read(self, documents: Texts) -> list[Encoded]:
        """Give these to several stages, and the encoder reads each document once."""
        return list(self._encode(documents))

    def predict(self, documents: Texts, threshold: float | None = None) -> list[list[Relation]]:
        """Each document's relations, in text order.

        One whose probability is under ``threshold`` is dropped, unless its connective is clear.
        """
        least = self.curve.threshold if threshold is None else threshold
        return [
            [
                relation
                for relation, evidence in found
                if self.curve.probability(evidence) >= least
                or (evidence.explicit and evidence.anchor > SURE)
            ]
            for found in self.propose(documents)
        ]

    def propose(self, documents: Texts) -> Iterator[list[tuple[Relation, Evidence]]]:
        """Every relation that the network thinks possible, with its evidence."""
        for text in self._encode(documents):
            yield without_repeats(self._relations(text, self._guesses(text)))

    def find_connectives(self, documents: Texts) -> list[list[Connective]]:
        """Each document's connectives."""
        return [
            [
                Connective(text.document.spans(guess.connective), round(guess.anchor_chance, 4))
                for guess in self._guesses(text)
                if guess.explicit and guess.anchor_chance > LIKELY
            ]
            for text in self._encode(documents)
        ]

    def possible_connectives(self, documents: Texts) -> list[list[Spans]]:
        """Each document's connectives, with those that the network finds only faintly likely."""
        return [
            [text.document.spans(g.connective) for g in self._guesses(text) if g.explicit]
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
                for guess in self._guesses(text, words[0])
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
            if isinstance(text, Encoded):
                yield text
            elif text.tokens:
                yield Encoded(text, self.network.read_whole(read(text, self.network.tokenizer)))
            else:
                yield Encoded(text, None)

    def _guesses(self, text: Encoded, connective: int | None = None) -> Iterator[Guess]:
        """From every likely anchor, or else from the first word of a given connective."""
        if text.tokens:
            from discourse_core.encoder import decoding, heads

            if connective is None:
                anchors = decoding.find_anchors(self.network, text.tokens)
            else:
                anchors = [decoding.Anchor(connective, heads.EXPLICIT, 1.0)]
            yield from decoding.decode(self.network, text.tokens, anchors)

    def _relations(
        self, text: Encoded, guesses: Iterable[Guess]
    ) -> list[tuple[Relation, Evidence]]:
        """The guesses as relations, each with its likeliest sense. None has an empty argument."""
        drafts = [
            (g, to_relation(text.document, self.style, g.pair, g.connective, g.explicit))
            for g in guesses
        ]
        drafts = [(guess, draft) for guess, draft in drafts if draft.arg1 and draft.arg2]
        chances = self._mixed(text, [d for _, d in drafts], [g.sense_chances for g, _ in drafts])
        found = []
        for (guess, draft), table in zip(drafts, chances, strict=True):
            sense = max(table, key=table.__getitem__)
            evidence = Evidence(
                guess.explicit, guess.anchor_chance, guess.pair_chance, table[sense]
            )
            found.append((with_sense(draft, sense, self.curve.probability(evidence)), evidence))
        return found

    def _mixed(
        self, text: Encoded, relations: Sequence[Relation], chances: list[list[float]]
    ) -> list[dict[str, float]]:
        if self.second_opinion and relations:
            chances = mix(chances, self.senses, self.second_opinion, text.document, relations)
        return [dict(zip(self.senses, row, strict=True)) for row in chances]

    def _senses(self, text: Encoded, relation: Relation) -> list[float]:
        if text.tokens:
            from discourse_core.encoder.decoding import sense_chances
            from discourse_core.encoder.targets import make_target

            if target := make_target(text.document, relation):
                return sense_chances(self.network, text.tokens, target)
        return [1 / len(self.senses)] * len(self.senses)
