"""Score the marker lexicon and the linking rules against gold connectives."""

from collections.abc import Collection, Sequence

from discourse_core.chinese.lexicon import lexicon
from discourse_core.chinese.linking import Link, find_links, major_marker, resolve, tie_order
from discourse_core.corpora.corpus import Instance
from discourse_core.document import EXPLICIT, without_spaces
from discourse_core.evaluation.intervals import Bootstrap, Estimate
from discourse_core.text import simplify


def with_connective(instances: Sequence[Instance]) -> list[Instance]:
    return [i for i in instances if i.type == EXPLICIT and i.connective]


def connective_words(instance: Instance) -> tuple[str, ...]:
    text = simplify(instance.pair.first + instance.pair.second)
    return tuple(without_spaces(text[start:end]) for start, end in instance.connective)


def coverage(instances: Sequence[Instance]) -> Estimate:
    """The share of gold connectives that are entries of the lexicon."""
    documents = [instance.document for instance in instances]
    listed = [connective_words(instance) in lexicon() for instance in instances]
    return Bootstrap(documents).share(documents, listed)


def _earlier_first(link: Link) -> tuple[int, int, int]:
    length, gap, start = tie_order(link)
    return length, start, gap


TIES = {"closer": tie_order, "earlier": _earlier_first}


def score_rules(
    instances: Sequence[Instance], rules: Collection[str], ties: str = "closer"
) -> dict[str, Estimate]:
    """P, R and F of the markers that the rules keep, and how often the major one is the gold."""
    tallies, major = [], []
    for instance in instances:
        text = instance.pair.first + instance.pair.second
        solid = {at for at, character in enumerate(text) if not character.isspace()}
        gold = solid & {at for span in instance.connective for at in range(*span)}
        kept = resolve(find_links(instance.pair), rules, TIES[ties])
        right = [link for link in kept if link.characters() & solid == gold]
        tallies.append((bool(right), len(kept), 1))
        major.append(major_marker(kept) in right)
    documents = [instance.document for instance in instances]
    bootstrap = Bootstrap(documents)
    return {**bootstrap.prf(documents, tallies), "major marker": bootstrap.share(documents, major)}
