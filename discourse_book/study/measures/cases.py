"""Gold relations with their documents, and shares of them with intervals."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from discourse_core.corpora.corpus import Part
from discourse_core.document import Document, Relation
from discourse_core.english.connectives import Tokens, gold_connective
from discourse_core.evaluation.intervals import Bootstrap, Estimate


class Case(NamedTuple):
    document: Document
    relation: Relation
    connective: Tokens = ()

    @property
    def arguments(self) -> dict[str, Tokens]:
        indices = self.document.indices
        return {"Arg1": indices(self.relation.arg1), "Arg2": indices(self.relation.arg2)}

    @property
    def length(self) -> int:
        """In characters, from the first word to the last. A short case makes a good example."""
        return max(end for _, end in self.relation.spans) - min(self.relation.spans).start

    def sentences(self, tokens: Iterable[int]) -> set[int]:
        return {self.document.sentence_of[index] for index in tokens}


def explicit_cases(part: Part, inventory: str = "train") -> list[Case]:
    """The explicit relations whose connective is marked."""
    cases = (Case(d, r, gold_connective(d, r, inventory)) for d, r in part.flat())
    return [case for case in cases if case.connective]


def non_explicit_cases(part: Part) -> list[Case]:
    return [Case(document, relation) for document, relation in part.flat() if not relation.explicit]


def share(cases: Sequence[Any], hits: Iterable[bool]) -> Estimate:
    """The share of the cases that are hits. Shares of the same cases are paired."""
    documents = [case.document.id for case in cases]
    return Bootstrap(documents).share(documents, list(hits))
