"""§3: stages that answer from gold, to see which stage's errors cost the most. Analysis only."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from discourse_core.corpora.corpus import Part
from discourse_core.document import Document, Relation
from discourse_core.english.connectives import Tokens, gold_connective
from discourse_core.english.parser import PaperParser
from discourse_core.english.pruning import words_of

STAGES = ("connectives", "arguments", "explicit_sense", "sentence_filter", "non_explicit_sense")


def with_gold(parser: PaperParser, part: Part, stages: Iterable[str]) -> PaperParser:
    """A copy of the parser in which the named stages are right wherever gold has an answer."""
    oracles = {stage: _Oracle(parser, part, stage) for stage in stages}
    return replace(parser, **oracles)  # type: ignore[arg-type]


class _Oracle:
    def __init__(self, parser: PaperParser, part: Part, stage: str) -> None:
        self.real = getattr(parser, stage)
        self.explicit: dict[str, dict[Tokens, Relation]] = {d.id: {} for d in part.documents}
        self.others: dict[str, list[Relation]] = {d.id: [] for d in part.documents}
        for document, relation in part.pairs():
            if connective := gold_connective(document, relation, parser.connectives.inventory):
                self.explicit[document.id].setdefault(connective, relation)
            elif not relation.explicit:
                self.others[document.id].append(relation)

    def find(self, document: Document, connective: Tokens | None = None) -> Sequence[Tokens]:
        if connective is None:
            return sorted(self.explicit[document.id])
        gold = self.explicit[document.id].get(connective)
        return _arguments(document, gold) if gold else self.real.find(document, connective)

    def sense(self, document: Document, connective: Tokens) -> str:
        gold = self.explicit[document.id].get(connective)
        return gold.sense if gold else self.real.sense(document, connective)

    def pairs(self, document: Document, explicit: object) -> list[tuple[Tokens, Tokens]]:
        return [_arguments(document, relation) for relation in self.others[document.id]]

    def senses(self, document: Document, pairs: Sequence[tuple[Tokens, Tokens]]) -> list[str]:
        def key(pair: tuple[Tokens, Tokens]) -> object:
            return tuple(words_of(document, argument) for argument in pair)

        gold = {key(_arguments(document, r)): r.sense for r in self.others[document.id]}
        guesses = self.real.senses(document, pairs)
        return [gold.get(key(pair), guess) for pair, guess in zip(pairs, guesses, strict=True)]


def _arguments(document: Document, relation: Relation) -> tuple[Tokens, Tokens]:
    return document.indices(relation.arg1), document.indices(relation.arg2)
