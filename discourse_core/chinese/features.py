"""§4.3: F1 to F8, as scikit-learn transformers from pairs of units to sparse rows."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, repeat
from typing import Any, ClassVar, Self

import numpy as np
from scipy.sparse import csr_matrix, hstack
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.pipeline import FeatureUnion

from discourse_core.chinese.lexicon import LexiconLike
from discourse_core.chinese.linking import RULES, Link, Rule, mark
from discourse_core.chinese.words import CACHED_PAIRS, meanings, tags, words
from discourse_core.choices import one_of, require
from discourse_core.document import CLASSES, UnitPair, coarse, is_punctuation
from discourse_core.errors import DiscourseError

Pairs = Sequence[UnitPair]


def number(rows: Iterable[Iterable[str]]) -> dict[str, int]:
    """A column for each item that occurs, in sorted order."""
    return {item: at for at, item in enumerate(sorted(set(chain.from_iterable(rows))))}


def count(rows: Sequence[Sequence[str]], columns: dict[str, int]) -> csr_matrix:
    """How often each known item occurs in each row."""
    found = np.fromiter(map(columns.get, chain.from_iterable(rows), repeat(-1)), int)
    owners = np.repeat(np.arange(len(rows)), list(map(len, rows)))
    known = found >= 0
    return csr_matrix(
        (np.ones(known.sum()), (owners[known], found[known])), (len(rows), len(columns))
    )


class Feature(TransformerMixin, BaseEstimator):
    """A feature that learns nothing: name its columns, and say what one pair's values are."""

    columns: ClassVar[Sequence[str]]

    def values(self, pair: UnitPair) -> Sequence[float]:
        raise NotImplementedError

    def fit(self, pairs: Pairs, labels: Any = None) -> Self:
        self.names_ = list(self.columns)
        return self

    def transform(self, pairs: Pairs) -> csr_matrix:
        return csr_matrix(np.array([self.values(pair) for pair in pairs], dtype=float))

    def get_feature_names_out(self, _: Any = None) -> Any:
        return np.array(self.names_, dtype=object)


class Length(Feature):
    """F1: the number of words in each unit."""

    columns = ("words in unit 1", "words in unit 2")

    def values(self, pair: UnitPair) -> Sequence[float]:
        return [len(unit) for unit in words(pair)]


class Punctuation(Feature):
    """F2: whether a full stop, a question mark or an exclamation mark follows each unit."""

    columns = tuple(f"{mark} after unit {unit}" for unit in (1, 2) for mark in "。？！")

    def values(self, pair: UnitPair) -> Sequence[float]:
        return [*_closing_marks(pair.first), *_closing_marks(pair.second)]


@lru_cache(2 * CACHED_PAIRS)
def _closing_marks(unit: str) -> list[bool]:
    end = len(unit)
    while end and (unit[end - 1].isspace() or is_punctuation(unit[end - 1])):
        end -= 1
    return [not set(marks).isdisjoint(unit[end:]) for marks in ("。.", "？?", "！!")]


class SharedWords(Feature):
    """F3: how many words of the first unit recur in the second, or have a Cilin synonym there."""

    columns = ("shared words",)

    def values(self, pair: UnitPair) -> Sequence[float]:
        return [_shared(pair)]


@lru_cache(CACHED_PAIRS)
def _shared(pair: UnitPair) -> int:
    first, second = words(pair)
    later = {meaning for word in second for meaning in meanings(word)}
    return sum(not later.isdisjoint(meanings(word)) for word in set(first))


class PartsOfSpeech(Feature):
    """F4: the count of each tag in each unit."""

    def fit(self, pairs: Pairs, labels: Any = None) -> Self:
        self.tags_ = number(tags(unit) for pair in pairs for unit in (pair.first, pair.second))
        self.names_ = [f"tag {tag} in unit {unit}" for unit in (1, 2) for tag in self.tags_]
        return self

    def transform(self, pairs: Pairs) -> csr_matrix:
        units = [tags(pair.first) for pair in pairs], [tags(pair.second) for pair in pairs]
        return hstack([count(rows, self.tags_) for rows in units], format="csr")


class Unigrams(Feature):
    """F5: for each word, is it in unit 1, in unit 2, at the end of 1, at the start of 2?"""

    def fit(self, pairs: Pairs, labels: Any = None) -> Self:
        self.words_ = number(unit for pair in pairs for unit in words(pair))
        places = "in unit 1", "in unit 2", "ends unit 1", "starts unit 2"
        self.names_ = [f"{word} {place}" for place in places for word in self.words_]
        return self

    def transform(self, pairs: Pairs) -> csr_matrix:
        first, second = zip(*map(words, pairs), strict=True)
        places = first, second, [unit[-1:] for unit in first], [unit[:1] for unit in second]
        return hstack([count(rows, self.words_).sign() for rows in places], format="csr")


class Collocations(Feature):
    """F6: the word pairs across units with the highest PMI. The paper sets no ``min_count``."""

    def __init__(self, top: int = 30_000, min_count: int = 1) -> None:
        self.top, self.min_count = top, min_count

    def fit(self, pairs: Pairs, labels: Any = None) -> Self:
        self.words_ = number(unit for pair in pairs for unit in words(pair))
        return self.choose(*self._presence(pairs))

    def choose(self, first: csr_matrix, second: csr_matrix) -> Self:
        """Rank the word pairs. Each argument is instance × word, with 1 where that unit has it."""
        joint = (first.T @ second).tocoo()  # word of unit 1 × word of unit 2
        frequent = joint.data >= self.min_count
        left, right, together = joint.row[frequent], joint.col[frequent], joint.data[frequent]
        left_count, right_count = first.sum(axis=0).A1[left], second.sum(axis=0).A1[right]
        pmi = np.log(together * first.shape[0] / (left_count * right_count))
        near = _highest(pmi, self.top)  # so that only these need sorting
        order = np.lexsort((right[near], left[near], -together[near], -pmi[near]))
        best = near[order[: self.top]]  # by PMI, then by count
        self.left_, self.right_, self.counts_ = left[best], right[best], together[best]
        return self

    def transform(self, pairs: Pairs) -> csr_matrix:
        return self._rows(*self._presence(pairs))

    def rows_after_each(self, pairs: Pairs, trains: Sequence[Any]) -> list[csr_matrix]:
        """What fitting to each of the parts and transforming would give, reading the words once."""
        self.words_ = number(unit for pair in pairs for unit in words(pair))
        first, second = self._presence(pairs)
        return [self.choose(first[train], second[train])._rows(first, second) for train in trains]

    def _rows(self, first: csr_matrix, second: csr_matrix) -> csr_matrix:
        # Word of unit 1 × word of unit 2: the number of their column from 1, or else 0.
        size, kept = len(self.words_), len(self.left_)
        column_of = csr_matrix((np.arange(1, kept + 1), (self.left_, self.right_)), (size, size))
        owners, left = first.nonzero()
        useful = np.isin(left, self.left_)
        owners, left = owners[useful], left[useful]
        at, right = second[owners].nonzero()  # each of those words, with each word of its unit 2
        columns = column_of[left[at], right].A1 if len(at) else at
        found = columns > 0
        places = owners[at[found]], columns[found] - 1
        return csr_matrix((np.ones(found.sum()), places), (first.shape[0], kept))

    def get_feature_names_out(self, _: Any = None) -> Any:
        vocabulary = np.array(list(self.words_), dtype=object)
        return vocabulary[self.left_] + " → " + vocabulary[self.right_]

    def _presence(self, pairs: Pairs) -> list[csr_matrix]:
        return [count(units, self.words_).sign() for units in zip(*map(words, pairs), strict=True)]


def _highest(values: Any, top: int) -> Any:
    """The places of the ``top`` highest values, and of any that tie with the last of them."""
    if len(values) <= top:
        return np.arange(len(values))
    return np.flatnonzero(values >= np.partition(values, -top)[-top])


class MarkerSum(Feature):
    """F7: the summed classes and linking directions of all the markers."""

    columns = tuple(
        f"{value} {kind}"
        for kind in ("single in 1", "pair in 1", "single in 2", "pair in 2", "pair across")
        for value in ((*CLASSES, "forward", "backward") if kind.startswith("single") else CLASSES)
    )

    def __init__(self, lexicon: LexiconLike = None, rules: Sequence[Rule] = RULES) -> None:
        self.lexicon, self.rules = lexicon, rules

    def transform(self, pairs: Pairs) -> csr_matrix:
        sums = [found.sums for found in mark(pairs, self.lexicon, self.rules)]
        return csr_matrix(np.array(sums, dtype=float))


class MarkerPrecedence(Feature):
    """F8: how the major marker was spread over the classes in training; zeros if there is none.

    §4.3 says only that there are four values. With ``binary``, they are its classes in the lexicon.
    """

    def __init__(
        self, binary: bool = False, lexicon: LexiconLike = None, rules: Sequence[Rule] = RULES
    ) -> None:
        self.binary, self.lexicon, self.rules = binary, lexicon, rules

    def fit(self, pairs: Pairs, labels: Any = None) -> Self:
        classes = [coarse(label) for label in labels]
        self.classes_ = CLASSES if set(classes) <= set(CLASSES) else sorted(set(classes))
        seen: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
        for found, name in zip(mark(pairs, self.lexicon, self.rules), classes, strict=True):
            if found.major:
                seen[found.major.marker.words][name] += 1
        self.shares_ = {m: [n[c] / n.total() for c in self.classes_] for m, n in seen.items()}
        self.names_ = [f"P({name} | major marker)" for name in self.classes_]
        return self

    def transform(self, pairs: Pairs) -> csr_matrix:
        rows = [self._row(found.major) for found in mark(pairs, self.lexicon, self.rules)]
        return csr_matrix(np.array(rows, dtype=float))

    def _row(self, major: Link | None) -> Sequence[float]:
        zeros = [0.0] * len(self.classes_)
        if major is None:
            return zeros
        if self.binary:
            return [name in major.marker.classes for name in self.classes_]
        return self.shares_.get(major.marker.words, zeros)


FEATURES: dict[str, type[Feature]] = {
    "F1": Length,
    "F2": Punctuation,
    "F3": SharedWords,
    "F4": PartsOfSpeech,
    "F5": Unigrams,
    "F6": Collocations,
    "F7": MarkerSum,
    "F8": MarkerPrecedence,
}


# Fitting gives these no more than a list of columns. A column that is empty in training gets no
# weight, so building them once for all inner folds changes nothing.
FOLD_INDEPENDENT = Length, Punctuation, SharedWords, PartsOfSpeech, Unigrams, MarkerSum


def make_features(
    names: Sequence[str] = tuple(FEATURES),
    lexicon: LexiconLike = None,
    rules: Sequence[Rule] = RULES,
) -> FeatureUnion:
    """The named features, side by side. F7 and F8 find markers by the ``lexicon`` and ``rules``."""
    if isinstance(names, str) or not len(names):
        raise DiscourseError(f"Parameter features cannot be {names!r}. Give a list such as ['F5'].")
    for name in names:
        require("features", name, one_of(*FEATURES))
    features = FeatureUnion([(name, FEATURES[name]()) for name in names])
    return set_throughout(features, lexicon=lexicon, rules=rules)


def set_throughout(features: Any, **settings: Any) -> Any:
    """Give each setting to every part of a transformer that takes it."""
    places = {place: place.rpartition("__")[2] for place in features.get_params()}
    return features.set_params(**{p: settings[n] for p, n in places.items() if n in settings})
