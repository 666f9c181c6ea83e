"""A second opinion on each sense, from the improved parser's linear model of the arguments' words.

The network is the better of the two, but they make different mistakes.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from discourse_core.corpora.corpus import Part
from discourse_core.document import Document, Relation
from discourse_core.improved.stages.gold import as_candidates, place
from discourse_core.improved.stages.senses import SenseLabeller
from discourse_core.improved.stages.words import Words

SHARE = 0.3  # the linear model's, of the mixed log probability
LEAST = 1e-3  # added to each of its chances, so that it can doubt a sense but not forbid it
ENOUGH = 1000  # relations; from fewer, it would learn too little to be worth asking


def train_second_opinion(part: Part) -> SenseLabeller | None:
    words = Words(part.documents)
    gold = place(words, part.relations)
    return SenseLabeller.fit(words, gold, c_non_explicit=0.3) if len(gold) >= ENOUGH else None


def mix(
    chances: list[list[float]],  # relations × senses, from the network
    senses: Sequence[str],
    second: SenseLabeller,
    document: Document,
    relations: Sequence[Relation],
) -> list[list[float]]:
    """A weighted geometric mean of the two opinions, scaled to add up to one."""
    words = Words([document])
    if not (placed := place(words, [relations])):
        return chances
    table = second.probabilities(words, as_candidates(placed)).tolist()
    said = {
        id(item.relation): dict(zip(second.senses, row, strict=True))
        for item, row in zip(placed, table, strict=True)
    }
    theirs = np.array([[said.get(id(r), {}).get(sense, 0) for sense in senses] for r in relations])
    logs = (1 - SHARE) * np.log(np.array(chances) + 1e-6) + SHARE * np.log(theirs + LEAST)
    return softmax(logs, axis=1).tolist()
