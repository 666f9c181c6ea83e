"""The exercises of the chapters on labelling Chinese."""

import math
from random import Random
from statistics import fmean, mode, multimode

from discourse_book.course.answers import any_order, in_order, marker, number, whole, words
from discourse_book.course.exercises.kinds import (
    Function,
    Value,
    class_totals,
    labels,
    shares,
    two_labellings,
)
from discourse_core.document import CLASSES, coarse

Pair = tuple[int, int]


def _train_and_test(chance: Random) -> tuple[list[str], list[str]]:
    train = labels(chance, chance.randint(3, 10))
    if len(multimode(train)) > 1:  # a tie has several right answers
        return _train_and_test(chance)
    return train, labels(chance, chance.randint(2, 10))


def _pair_once(ranked: list[Pair]) -> list[Pair]:
    kept: list[Pair] = []
    for pair in ranked:
        if all(set(pair).isdisjoint(other) for other in kept):
            kept.append(pair)
    return kept


def _ranked(chance: Random) -> tuple[list[Pair]]:
    possible = [(first, second) for second in range(9) for first in range(second)]
    return (chance.sample(possible, chance.randint(2, 7)),)


def _scores_and_counts(chance: Random) -> tuple[list[float], list[int]]:
    scores = shares(chance)
    return scores, [chance.randint(1, 50) for _ in scores]


def _ratio(both: int, first: int, second: int, total: int) -> float:
    return both * total / (first * second)


def _word_counts(chance: Random) -> tuple[int, int, int, int]:
    both = chance.randint(1, 20)
    first, second = (both + chance.randint(0, 90) for _ in range(2))
    return both, first, second, chance.randint(200, 999)


def _f1(label: str, gold: list[str], predicted: list[str]) -> float:
    hits = sum(g == p == label for g, p in zip(gold, predicted, strict=True))
    return 2 * hits / (gold.count(label) + predicted.count(label))


def _subtypes(chance: Random) -> tuple[dict[str, float]]:
    names = chance.sample([f"{c}.{s}" for c in CLASSES for s in "xyz"], chance.randint(4, 7))
    cuts = [0, *sorted(chance.sample(range(1, 100), len(names) - 1)), 100]
    drawn = {name: (cuts[at + 1] - cuts[at]) / 100 for at, name in enumerate(names)}
    (_, best), (_, second), *_ = class_totals(drawn, coarse)
    return (drawn,) if best > second else _subtypes(chance)


EXERCISES: dict[str, Value | Function] = {
    "majority": Function(
        lambda train, test: test.count(mode(train)) / len(test),
        number,
        [(list("aab"), list("abbb")), (list("xyy"), list("yy")), (list("aab"), list("bc"))],
        _train_and_test,
        {
            "Choose the label from train alone: a system may not look at the test's labels.": (
                lambda train, test: test.count(mode(test)) / len(test)
            ),
            "That is the accuracy on train. Score the same guess on test.": (
                lambda train, test: train.count(mode(train)) / len(train)
            ),
        },
    ),
    "kept markers": Value(
        ["因为…所以", "也"],
        in_order(marker),
        "Go through the four markers that the lexicon found, and write a pair as one item, "
        "such as '如果…就'. Pinyin will do.",
        {
            "Those are the right markers. Put them in the order in which they begin.": (
                ["也", "因为…所以"]
            ),
            "The pair stays. So does any single that is in no pair.": ["因为…所以"],
            "Those are the right words, but two of them are one marker: write it as one item.": (
                ["因为", "所以", "也"]
            ),
            "A word in a kept pair is not also a single.": ["因为", "因为…所以", "所以", "也"],
        },
    ),
    "pair once": Function(
        _pair_once,
        any_order(any_order(whole)),
        [
            ([(0, 5), (0, 3), (2, 3)],),
            ([(0, 1), (2, 3), (4, 5)],),
            ([(1, 4), (2, 4)],),
            ([(0, 2), (2, 4)],),
            ([(2, 3), (0, 3)],),
            ([],),
        ],
        _ranked,
        {
            "A pair that was dropped does not use up its words.": lambda ranked: [
                pair
                for at, pair in enumerate(ranked)
                if all(set(pair).isdisjoint(other) for other in ranked[:at])
            ],
            "Keep the order that you are given: the best pair is first.": (
                lambda ranked: _pair_once(sorted(ranked))
            ),
        },
    ),
    "weighted mean": Function(
        fmean,
        number,
        [([1.0, 0.0], [3, 1]), ([0.53, 0.73, 0.75, 0.78], [494, 2434, 1477, 3921])],
        _scores_and_counts,
        {"That is the plain mean. Weight each score by its count.": lambda s, _: fmean(s)},
    ),
    "pmi": Function(
        lambda *counts: math.log(_ratio(*counts)),
        number,
        [(1, 1, 1, 1000), (50, 100, 100, 1000), (2, 10, 50, 100)],
        _word_counts,
        {
            "Now take the logarithm.": _ratio,
            "Use the natural logarithm, math.log, and not base 2.": lambda *n: math.log2(
                _ratio(*n)
            ),
            "Use the natural logarithm, math.log, and not base 10.": (
                lambda *n: math.log10(_ratio(*n))
            ),
            "Divide each count by the total first, to make it a probability.": (
                lambda both, first, second, _: math.log(both / first / second)
            ),
        },
    ),
    "text order": Function(
        lambda reason, arg1_first: (
            "reason-first" if (reason == 1) == arg1_first else "reason-after"
        ),
        words,
        [(1, True), (2, True), (1, False), (2, False)],  # there are no others
        mistakes={
            "Arg1 does not always come first.": (
                lambda reason, _: "reason-first" if reason == 1 else "reason-after"
            ),
        },
    ),
    "macro f1": Function(
        lambda gold, predicted: fmean(_f1(label, gold, predicted) for label in set(gold)),
        number,
        [(list("aaab"), list("aaaa")), (list("ab"), list("ab")), (list("aab"), list("acb"))],
        two_labellings,
        {
            "Average over the classes in gold only, and not those that were only predicted.": (
                lambda gold, said: fmean(_f1(label, gold, said) for label in {*gold, *said})
            ),
            "That weights each class by its size. In a macro average each counts once.": (
                lambda gold, said: fmean(_f1(label, gold, said) for label in gold)
            ),
        },
    ),
    "backoff": Function(
        lambda probabilities: class_totals(probabilities, coarse)[0][0],
        words,
        [({"a.x": 0.4, "b.y": 0.3, "b.z": 0.3},), ({"a.x": 0.6, "b.y": 0.2, "b.z": 0.2},)],
        _subtypes,
        {
            "That is the class of the likeliest subtype. Add up each class's subtypes first.": (
                lambda probabilities: coarse(max(probabilities, key=probabilities.get))
            ),
        },
    ),
}
