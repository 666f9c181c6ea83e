"""Our labeller for pairs of Chinese units: weighed marker links, then class and subtype together."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from scipy.special import expit, log_softmax, softmax

from discourse_core.chinese.linking import Link, mark
from discourse_core.corpora.corpus import Instance
from discourse_core.corpora.written import remove
from discourse_core.document import UnitPair, coarse
from discourse_core.errors import DiscourseError
from discourse_core.improved.frozen import pair_vectors
from discourse_core.improved.labelling.features import (
    BAGS,
    bags,
    forget,
    known_facts,
    links,
    normalise_pair,
)
from discourse_core.learning.arrays import Array, code
from discourse_core.learning.features import Features, pick
from discourse_core.learning.linear import Linear
from discourse_core.learning.pretrained import Base
from discourse_core.learning.probe import Dense
from discourse_core.learning.states import load_frozen

EXTRA_WEIGHT = 0.4  # of an instance across sentences
LINK_WEIGHT = 3.0
CLASS_WEIGHT = 0.4  # of a class's score in the scores of its subtypes
BATCH = 50_000  # characters labelled at a time, since their features take far more room


class Label(NamedTuple):
    """The likeliest class and the likeliest of its subtypes, each with its probability."""

    coarse: str
    coarse_probability: float
    fine: str
    fine_probability: float


@dataclass
class Labeller:
    """A trained labeller. ``train_labeller`` makes one."""

    classes: list[str]
    subtypes: list[str]
    facts: list[str]  # the names of those that it was trained on
    links: Linear | None  # with none, the paper's three rules choose the links
    model: Linear
    inverse_temperatures: list[float]  # for the softmax over classes, and that over subtypes
    encoder: str | Base | None = None  # frozen, if there is one
    nested: bool = False  # whether a subtype's probability is held to its class's

    def weigh_links(self, pair: UnitPair) -> list[tuple[Link, float]]:
        """Each candidate link, with the probability that it is the connective."""
        if self.links is None:
            return []
        pair, facts = normalise_pair(pair), tuple(self.facts)
        chances = expit(self.links.scores(_link_features([pair], facts)).ravel()).tolist()
        return [(link, p) for (link, _), p in zip(links(pair, facts), chances, strict=True)]

    def features(self, pairs: Sequence[UnitPair]) -> Features:
        normalised, facts = [normalise_pair(pair) for pair in pairs], tuple(self.facts)
        pick(dict.fromkeys(known_facts()), facts)  # refuses a model that needs any other
        odds = self.links.scores(_link_features(normalised, facts)).ravel() if self.links else None
        return _features(normalised, facts, odds, self.encoder)

    def scores(self, pairs: Sequence[UnitPair]) -> Array:
        """A column for each class, then one for each subtype."""
        return self.model.scores(self.features(pairs))

    def levels(self, scores: Array, class_weight: float = CLASS_WEIGHT) -> tuple[Array, Array]:
        """The scores of the classes and of the subtypes, the latter with a share of their class's."""
        top, fine = np.split(scores, [len(self.classes)], axis=1)
        parents = np.array([self.classes.index(coarse(name)) for name in self.subtypes])
        return top, fine + class_weight * top[:, parents]

    def label(self, pairs: Sequence[UnitPair]) -> list[Label]:
        """The likeliest class, and the likeliest of its subtypes."""
        labels: list[Label] = []
        read = np.cumsum([len(pair.first) + len(pair.second) + 1 for pair in pairs], dtype=int)
        for _, batch in groupby(range(len(pairs)), lambda at: read[at] // BATCH):
            levels = self.levels(self.scores([pairs[at] for at in batch]))
            tables = [
                softmax(factor * scores.astype(float), axis=1).round(4).tolist()
                for scores, factor in zip(levels, self.inverse_temperatures, strict=True)
            ]
            labels += map(self._decide, *tables)
            forget()
        return labels

    def _decide(self, classes: list[float], subtypes: list[float]) -> Label:
        chance = max(classes)
        name = self.classes[classes.index(chance)]
        own = [(s, p) for s, p in zip(self.subtypes, subtypes, strict=True) if coarse(s) == name]
        # A class whose subtypes were all too rare to learn stands for itself.
        subtype, share = max(own, key=itemgetter(1), default=(name, chance))
        return Label(name, chance, subtype, min(share, chance) if self.nested else share)


def _link_features(pairs: Sequence[UnitPair], facts: tuple[str, ...]) -> Features:
    contexts = [context for pair in pairs for _, context in links(pair, facts)]
    features = Features(len(contexts))
    features.add_lists("context", contexts, length=5)
    return features


def _features(
    pairs: Sequence[UnitPair],
    facts: tuple[str, ...],
    odds: Array | None,
    encoder: str | Base | None,
) -> Features:
    features, described = Features(len(pairs)), [bags(pair, facts) for pair in pairs]
    if encoder:
        features.dense = Dense(pair_vectors(encoder, pairs).__getitem__, penalty=2)
    for name, weight in BAGS.items():
        features.add_lists(name, [row[name] for row in described], weight)
    found = [(row, link) for row, pair in enumerate(pairs) for link, _ in links(pair, facts)]
    if odds is None:
        marked = mark(pairs)
        weights = np.array([link in marked[row].links for row, link in found]) / LINK_WEIGHT
    else:
        weights = expit(odds)
    named = [
        (row, code(name), at, share)
        for at, (row, link) in enumerate(found)
        for name, share in [
            (f"{link.marker.name} {link.words[0].unit} {link.words[-1].unit}", 2),
            *((name, 1) for name in link.marker.classes),
        ]
    ]
    rows, keys, source, share = np.array(named, dtype=np.int64).reshape(-1, 4).T
    features.add_values("links", rows, keys, LINK_WEIGHT * weights[source] * share / 2)
    return features


def _gold_characters(instance: Instance) -> set[int]:
    """Where the gold connective lies in the normalised pair."""
    text = instance.pair.first + instance.pair.second
    _, place = remove(r"\s", text)
    inside = (at for span in instance.connective for at in range(*span) if 0 <= at < len(text))
    return {place[at] for at in inside if not text[at].isspace()}


def train_labeller(
    instances: Sequence[Instance],
    extra: Sequence[Instance] = (),
    subtypes: Sequence[str] | None = None,
    weigh_links: bool = True,
    calibrate: bool = True,
    encoder: str | Base | None = None,
) -> Labeller:
    """Train on the instances and, with less weight, on ``extra`` ones.

    ``subtypes`` defaults to the labels that have 25 instances, or to all if fewer than two do.
    """
    counts = Counter(instance.label for instance in instances)
    if len(counts) < 2:
        raise DiscourseError("Training needs instances of two labels or more. Check the corpus.")
    frequent = sorted(label for label, count in counts.items() if count >= 25)
    subtypes = list(subtypes or (frequent if frequent[1:] else sorted(counts)))
    classes = sorted({coarse(label) for label in (*counts, *subtypes)})
    encoder = load_frozen(encoder).base if encoder else None  # pinned to its present weights
    everything = [*instances, *extra]
    pairs = [normalise_pair(instance.pair) for instance in everything]
    folds = np.unique([instance.document for instance in everything], return_inverse=True)[1] % 3

    link_model, odds, facts = None, None, known_facts()
    right = [
        link.characters() == gold
        for pair, gold in zip(pairs, map(_gold_characters, everything), strict=True)
        for link, _ in links(pair, facts)
    ]
    if weigh_links and any(right):
        owners = np.repeat(folds, [len(links(pair, facts)) for pair in pairs])
        link_model, held_out = Linear.fit(
            _link_features(pairs, facts), np.array(right), c=0.3, folds=owners
        )
        odds = held_out.ravel()

    tops, labels = np.array([[coarse(i.label), i.label] for i in everything]).T
    targets = np.hstack([tops[:, None] == classes, labels[:, None] == subtypes])
    main = np.arange(len(everything)) < len(instances)
    held = (folds == 0) & calibrate & folds.any()
    model, scores = Linear.fit(
        _features(pairs, facts, odds, encoder),
        targets,
        c=0.025,
        folds=folds if encoder else np.where(held, 0, -1),
        hinge=True,
        importance=np.where(main, 1, EXTRA_WEIGHT),
    )
    labeller = Labeller(
        classes, subtypes, list(facts), link_model, model, [4.0, 4.0], encoder, nested=True
    )
    if (held & main).any():
        truths = np.split(targets[held & main], [len(classes)], axis=1)
        levels = labeller.levels(scores[held & main])
        labeller.inverse_temperatures = [
            fit_inverse_temperature(*level) for level in zip(levels, truths, strict=True)
        ]
    return labeller


def fit_inverse_temperature(scores: Array, truth: Array) -> float:
    """Temperature scaling: the factor on the scores that makes the right answers likeliest."""
    factors = np.geomspace(0.2, 12, 80)
    return float(max(factors, key=lambda factor: log_softmax(factor * scores, axis=1)[truth].sum()))
