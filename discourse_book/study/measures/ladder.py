"""From the 2015 paper's parser to ours, with one change at each step."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace

import numpy as np

from discourse_core.corpora.corpus import Part
from discourse_core.document import Document, Relation
from discourse_core.english.parser import PaperParser
from discourse_core.english.sentence_filter import sentences_of
from discourse_core.evaluation.intervals import Estimate
from discourse_core.evaluation.protocols import Parses
from discourse_core.evaluation.reports import ParserReport
from discourse_core.improved.parser import Parser

Output = list[list[Relation]]


def climb(paper: PaperParser, ours: Parser, documents: Sequence[Document]) -> dict[str, Output]:
    """The predictions of each mixture of the two parsers."""
    final = ours.predict(documents)

    def each(
        function: Callable[[Document, list[Relation]], Iterable[Relation]], given: Output
    ) -> Output:
        return [list(function(*both)) for both in zip(documents, given, strict=True)]

    def with_paper_rest(explicit: Output) -> Output:
        return each(lambda d, found: found + paper.non_explicit(d, found), explicit)

    def paper_arguments(document: Document, found: list[Relation]) -> Iterable[Relation]:
        return paper.explicit(document, [document.indices(r.connective) for r in found])

    def paper_senses(document: Document, found: list[Relation]) -> Iterable[Relation]:
        for relation in found:
            sense = paper.explicit_sense.sense(document, document.indices(relation.connective))
            yield replace(relation, senses=(sense,))

    explicit = [[relation for relation in found if relation.explicit] for found in final]
    relabelled = ours.label_senses(documents, each(paper.non_explicit, explicit))
    return {
        "our rerun": paper.predict(documents),
        "+ connectives by string, with dependencies": with_paper_rest(
            each(paper_arguments, explicit)
        ),
        "+ arguments ranked as pairs": with_paper_rest(each(paper_senses, explicit)),
        "+ explicit senses see the arguments": with_paper_rest(explicit),
        "+ non-explicit senses see the arguments": [
            a + b for a, b in zip(explicit, relabelled, strict=True)
        ],
        "+ a learned filter, with a threshold": each(
            lambda d, found: (r for r in found if r.explicit or len(sentences_of(d, r)) > 1), final
        ),
        "+ non-explicit relations inside sentences": final,
    }


def subsample(part: Part, share: float, seed: int = 0) -> Part:
    """A random share of the documents. For one seed, each share contains the smaller ones."""
    names = np.random.default_rng(seed).permutation([document.id for document in part.documents])
    chosen = set(names[: max(3, round(share * len(names)))].tolist())
    return part.where(lambda document: document.id in chosen)


def learning_curves(
    parsers: Mapping[str, Parses],
    train: Part,
    held: Part,
    shares: Iterable[float],
    score: Callable[[Part, Output], ParserReport],
    seed: int = 0,
) -> dict[str, dict[int, Estimate]]:
    """Each parser's F1 on ``held``, by the number of training relations in each share of ``train``."""
    parts = [subsample(train, share, seed) for share in sorted(shares)]
    return {
        name: {
            len(part.flat()): score(held, deepcopy(parser).fit(part).predict(held.documents)).f1()
            for part in parts
        }
        for name, parser in parsers.items()
    }
