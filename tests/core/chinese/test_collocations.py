"""F6's sparse arithmetic, against the plain definition."""

from collections import Counter
from itertools import product
from math import log

import numpy as np
import pytest

from discourse_core.chinese.features import Collocations
from discourse_core.chinese.words import words
from discourse_core.evaluation.crossval import make_task


def word_pairs(pair):
    return set(product(*words(pair)))


@pytest.mark.parametrize(("top", "floor"), [(40, 1), (40, 3), (10**6, 2), (40, 10**6)])
def test_the_best_pairs_are_kept_and_found(chinese, top, floor):
    pairs = make_task(chinese).pairs
    seen = pairs[:150]
    together = Counter(both for pair in seen for both in word_pairs(pair))
    first, second = (Counter(w for pair in seen for w in set(words(pair)[u])) for u in (0, 1))

    def rank(both):
        pmi = log(together[both] * len(seen) / (first[both[0]] * second[both[1]]))
        return -pmi, -together[both], both

    best = sorted((both for both in together if together[both] >= floor), key=rank)[:top]
    feature = Collocations(top, floor).fit(seen)
    assert feature.get_feature_names_out().tolist() == [" → ".join(both) for both in best]
    expected = [[both in own for both in best] for own in map(word_pairs, pairs[100:200])]
    assert feature.transform(pairs[100:200]).toarray().tolist() == expected


def test_reading_the_words_once_changes_no_row(chinese):
    pairs, trains = make_task(chinese).pairs, [np.arange(100), np.arange(50, 200)]
    for train, rows in zip(trains, Collocations(99).rows_after_each(pairs, trains), strict=True):
        assert not (rows != Collocations(99).fit(pairs[train]).transform(pairs)).nnz
