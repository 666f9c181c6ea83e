"""The exercises of the primer and the labs."""

import math
from random import Random

from discourse_book.course.answers import any_order, choices, in_order, number, whole, words
from discourse_book.course.exercises.kinds import Function, Value, shares, two_labellings


def _softmax(sums: list[float], base: float = math.e) -> list[float]:
    return [base**value / sum(base**other for other in sums) for value in sums]


def _observed(first: list[str], second: list[str]) -> float:
    return sum(a == b for a, b in zip(first, second, strict=True)) / len(first)


def _beyond(chance: float, first: list[str], second: list[str]) -> float:
    return (_observed(first, second) - chance) / (1 - chance)


def _chance(first: list[str], second: list[str]) -> float:
    return sum(second.count(label) for label in first) / len(first) / len(second)


def kappa(first: list[str], second: list[str]) -> float:
    return _beyond(_chance(first, second), first, second)


def _annotators(chance: Random) -> tuple[list[str], list[str]]:
    """Kappa is 0/0 if only one label is ever used, so no answer to that case is wrong."""
    first, second = two_labellings(chance)
    return (first, second) if len({*first, *second}) > 1 else _annotators(chance)


def _units(chance: Random) -> tuple[str, ...]:
    vocabulary = ["我", "他", "去", "说话", "了", "别", "吃饭", "不", "没", "没有", "不是"]
    return tuple(
        "".join(chance.choices(vocabulary, k=chance.randint(1, 6))) + end for end in "，。"
    )


def _letters(answer: object) -> str:
    return words(answer).replace(" ", "")


EXERCISES: dict[str, Value | Function] = {
    "arg2": Value(
        "it was late",
        words,
        "Find the connective, then copy out the clause that it introduces.",
        {
            "That is the right clause. The connective itself is in neither argument.": (
                "since it was late"
            ),
            "That is Arg1. Arg2 is the clause that the connective introduces, even when it "
            "comes first.": "we took a taxi",
            "That is the connective. Arg2 is the clause that it introduces.": "since",
        },
    ),
    "discourse uses": Value(
        [2, 3],
        choices,
        "For each sentence, ask whether the word has a situation on each side of it.",
        {
            "In 1, what follows the word is a time, and not a situation.": [1, 2, 3],
            "In 4, the word means 'one time', and links nothing.": [2, 3, 4],
            "Sentence 2 is one of them. There is another.": [2],
            "Sentence 3 is one of them. There is another.": [3],
        },
    ),
    "english links": Value(
        ["although…still", "yet"],
        any_order(_letters),
        "Settle which pair gets 'although' first, then go through the single words. Write a "
        "pair as one item, such as 'if...then'.",
        {
            "Rule 3 drops a single word once it is part of a kept pair.": (
                ["although…still", "although", "yet", "still"]
            ),
            "Rule 1 lets 'although' be in one pair only.": ["although…still", "although…yet"],
            "Both pairs want 'although', and rule 2 prefers the one that links the two units.": (
                ["although…yet", "still"]
            ),
            "The pair is right. One single word is in no kept pair, so it stays.": (
                ["although…still"]
            ),
        },
    ),
    "softmax": Function(
        _softmax,
        in_order(number),
        [([0, 0],), ([1, 0],), ([-1, 2, 0],), ([3],)],
        lambda chance: ([chance.randint(-40, 40) / 10 for _ in range(chance.randint(2, 6))],),
        {
            "Now divide each of those by their total.": lambda sums: map(math.exp, sums),
            "exp raises e, and not 2: use math.exp.": lambda sums: _softmax(sums, 2),
        },
    ),
    "unsure": Function(
        lambda probabilities, limit: sorted(p for p in probabilities if p < limit),
        in_order(number),
        [([0.9, 0.4, 0.2], 0.5), ([0.7], 0.5), ([0.5, 0.3], 0.5), ([0.2, 0.2], 0.3), ([], 0.5)],
        lambda chance: (shares(chance), chance.randint(2, 9) / 10),
        {
            "Those are the right ones. Now sort them.": (
                lambda found, limit: [p for p in found if p < limit]
            ),
            "A probability that equals the limit is not below it.": (
                lambda found, limit: sorted(p for p in found if p <= limit)
            ),
        },
    ),
    "kappa": Function(
        kappa,
        number,
        [
            (list("aabb"), list("abab")),
            (list("aaab"), list("aabb")),
            (list("aaab"), list("aaab")),
            (list("aaab"), list("abaa")),
            (list("aabc"), list("aabb")),
            (list("aabb"), list("aabc")),
            (list("aaaa"), list("aaab")),
            (list("aa"), list("bb")),
        ],
        _annotators,
        {
            "That is the observed agreement. Now correct it for chance.": _observed,
            "Chance is not one over the number of labels: it depends on how often each "
            "annotator used each label.": lambda a, b: _beyond(1 / len({*a, *b}), a, b),
            "You pooled the two annotators' labels, which gives Scott's pi. Kappa keeps each "
            "one's own shares.": lambda a, b: _beyond(_chance(a + b, a + b), a, b),
        },
    ),
    "has negation": Function(
        lambda *units: [int("不" in unit or "没" in unit) for unit in units],
        in_order(whole),
        [("我没去，", "他去了。"), ("天冷，", "我不去。"), ("不吃也不喝，", "没钱，不买。")],
        _units,
        {
            "Give 1 however many times the unit is negated.": (
                lambda *units: [unit.count("不") + unit.count("没") for unit in units]
            ),
            "Give 1, and not 2, for a unit that has both words.": (
                lambda *units: [("不" in unit) + ("没" in unit) for unit in units]
            ),
            "Look for 没 too.": lambda *units: ["不" in unit for unit in units],
            "Look for 不 too.": lambda *units: ["没" in unit for unit in units],
        },
    ),
}
