"""§3: stages that answer from gold, to see which stage's errors cost the most. Analysis only."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from discourse_core.corpora.corpus import Part
from discourse_core.document import Document, Relation
from discourse_core.english.connectives import Tokens, gold_connective
from discourse_core.english.parser import PaperParser
from discourse_core.english.pruning import words_of


class _Oracle:
    """A stage that knows the gold, and asks the real stage where the gold has no answer."""

    def __init__(self, real: Any, part: Part, inventory: str) -> None:
        self.real = real
        self.explicit: dict[str, dict[Tokens, Relation]] = {d.id: {} for d in part.documents}
        self.others: dict[str, list[Relation]] = {d.id: [] for d in part.documents}
        for document, relation in part.flat():
            if connective := gold_connective(document, relation, inventory):
                self.explicit[document.id].setdefault(connective, relation)
            elif not relation.explicit:
                self.others[document.id].append(relation)


class _Connectives(_Oracle):
    def find(self, document: Document) -> list[Tokens]:
        return sorted(self.explicit[document.id])


class _Arguments(_Oracle):
    def find(self, document: Document, connective: Tokens) -> tuple[Tokens, Tokens]:
        gold = self.explicit[document.id].get(connective)
        return _arguments(document, gold) if gold else self.real.find(document, connective)


class _ExplicitSense(_Oracle):
    def sense(self, document: Document, connective: Tokens) -> str:
        gold = self.explicit[document.id].get(connective)
        return gold.sense if gold else self.real.sense(document, connective)


class _Filter(_Oracle):
    def neighbours(self, document: Document, explicit: object) -> list[tuple[Tokens, Tokens]]:
        return [_arguments(document, relation) for relation in self.others[document.id]]


class _NonExplicitSense(_Oracle):
    def senses(self, document: Document, pairs: Sequence[tuple[Tokens, Tokens]]) -> list[str]:
        def key(pair: tuple[Tokens, Tokens]) -> object:
            return tuple(words_of(document, argument) for argument in pair)

        gold = {key(_arguments(document, r)): r.sense for r in self.others[document.id]}
        guesses = self.real.senses(document, pairs)
        return [gold.get(key(pair), guess) for pair, guess in zip(pairs, guesses, strict=True)]


def _arguments(document: Document, relation: Relation) -> tuple[Tokens, Tokens]:
    return document.indices(relation.arg1), document.indices(relation.arg2)


STAGES = {
    "connectives": _Connectives,
    "arguments": _Arguments,
    "explicit_sense": _ExplicitSense,
    "sentence_filter": _Filter,
    "non_explicit_sense": _NonExplicitSense,
}


def with_gold(parser: PaperParser, part: Part, stages: Iterable[str]) -> PaperParser:
    """A copy of the parser in which the named stages are right wherever gold has an answer."""
    inventory = getattr(parser.connectives, "inventory", "train")  # a reader's stage may have none
    oracles: dict[str, Any] = {s: STAGES[s](getattr(parser, s), part, inventory) for s in stages}
    return replace(parser, **oracles)
