"""Score the marker lexicon and the linking rules against gold connectives."""

from collections.abc import Sequence
from itertools import combinations

from discourse_core.chinese.lexicon import LexiconLike, as_lexicon
from discourse_core.chinese.linking import Link, Rule, find_links, major_marker, resolve, tie_order
from discourse_core.corpora.corpus import Instance
from discourse_core.document import EXPLICIT, without_spaces
from discourse_core.evaluation.intervals import Bootstrap, Estimate
from discourse_core.text import simplify


def with_connective(instances: Sequence[Instance]) -> list[Instance]:
    return [i for i in instances if i.type == EXPLICIT and i.connective]


def connective_words(instance: Instance) -> tuple[str, ...]:
    text = simplify(instance.pair.first + instance.pair.second)
    return tuple(without_spaces(text[start:end]) for start, end in instance.connective)


def coverage(instances: Sequence[Instance], lexicon: LexiconLike = None) -> Estimate:
    """The share of gold connectives that are entries of the lexicon."""
    documents = [instance.document for instance in instances]
    known = as_lexicon(lexicon)
    listed = [connective_words(instance) in known for instance in instances]
    return Bootstrap(documents).share(documents, listed)


def _earlier_first(link: Link) -> tuple[int, int, int]:
    length, gap, start = tie_order(link)
    return length, start, gap


TIES = {"closer": tie_order, "earlier": _earlier_first}


def score_rules(
    instances: Sequence[Instance],
    rules: Sequence[Rule],
    ties: str = "closer",
    lexicon: LexiconLike = None,
) -> dict[str, Estimate]:
    """P, R and F of the markers that the rules keep, and how often the major one is the gold."""
    tallies, major, known = [], [], as_lexicon(lexicon)
    for instance in instances:
        text = instance.pair.first + instance.pair.second
        solid = {at for at, character in enumerate(text) if not character.isspace()}
        gold = solid & {at for span in instance.connective for at in range(*span)}
        kept = resolve(find_links(instance.pair, known), rules, TIES[ties])
        right = [link for link in kept if link.characters() & solid == gold]
        tallies.append((bool(right), len(kept), 1))
        major.append(major_marker(kept) in right)
    documents = [instance.document for instance in instances]
    bootstrap = Bootstrap(documents)
    return {**bootstrap.prf(documents, tallies), "major marker": bootstrap.share(documents, major)}


def score_combinations(
    instances: Sequence[Instance],
    rules: Sequence[Rule],
    ties: str = "closer",
    lexicon: LexiconLike = None,
) -> dict[tuple[str, ...], dict[str, Estimate]]:
    """The scores under every choice among the rules, from none to all, by the rules' names."""
    choices = (chosen for size in range(len(rules) + 1) for chosen in combinations(rules, size))
    return {tuple(map(_name_of, c)): score_rules(instances, c, ties, lexicon) for c in choices}


def _name_of(rule: Rule) -> str:
    return rule if isinstance(rule, str) else getattr(rule, "__name__", type(rule).__name__)
