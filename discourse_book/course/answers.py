"""Read an answer for what it means, so that a check never turns on how it was typed.

Each reader returns a plain value, or raises ``Unreadable`` to say what form is wanted.
"""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Set
from itertools import islice
from typing import Any

import numpy as np

Reader = Callable[[Any], Any]
LONGEST = 10_000  # items, so that an endless generator is refused
TOLERANCE = 6e-4  # rounding to three places is no mistake


class Unreadable(ValueError):
    """The answer is not of the kind that the question asks for."""


def number(answer: Any) -> float:
    if np.ndim(answer) or not hasattr(answer, "__float__"):
        raise Unreadable("The answer should be one number.")
    return float(answer)


def whole(answer: Any) -> int:
    value = float(answer) if isinstance(answer, str) and answer.isdecimal() else number(answer)
    if not value.is_integer():
        raise Unreadable("Whole numbers are wanted here.")
    return int(value)


def truth(answer: Any) -> bool:
    if isinstance(answer, str) or number(answer) not in (0, 1):
        raise Unreadable("The answer should be True or False.")
    return bool(answer)


def words(answer: Any) -> str:
    """Text, less its capitals, punctuation and spacing.

    >>> words(" It was late,"), words(["it", "was", "late"]), words("Reason_First")
    ('it was late', 'it was late', 'reason first')
    """
    if isinstance(answer, list | tuple) and all(isinstance(word, str) for word in answer):
        answer = " ".join(answer)
    if not isinstance(answer, str):
        raise Unreadable("The answer should be text, in quotation marks.")
    return " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", answer).casefold()))


def marker(answer: Any) -> str:
    """A marker's sound, since a student may type either script, or no Chinese at all.

    >>> {marker(m) for m in ("因為...所以", "yīnwèi … suǒyǐ", ("因为", "所以"))}
    {'yinweisuoyi'}
    """
    from pypinyin import lazy_pinyin

    sound = unicodedata.normalize("NFD", "".join(lazy_pinyin(words(answer))))
    return re.sub("[^a-z]", "", sound)


def items(answer: Any) -> list[Any]:
    if isinstance(answer, str):  # "2, 3" or "2 and 3"
        parts = re.split(r"[,;，、；]|\band\b", answer.strip("[](){} "))
        return [part.strip() for part in parts if part.strip()]
    if isinstance(answer, Mapping) or not isinstance(answer, Iterable):
        raise Unreadable("The answer should be a list.")
    if len(found := list(islice(answer, LONGEST))) == LONGEST:
        raise Unreadable("The answer is far too long, or never ends.")
    return found


def in_order(read: Reader) -> Reader:
    def read_each(answer: Any) -> list[Any]:
        if isinstance(answer, Set) and len(answer) > 1:
            raise Unreadable("The order matters here, and a set has none. Give a list.")
        return [read(item) for item in items(answer)]

    return read_each


def any_order(read: Reader) -> Reader:
    return lambda answer: sorted(read(item) for item in items(answer))


def choices(answer: Any) -> list[int]:
    """Numbers chosen from a list.

    >>> choices("3 2"), choices({3, 2}), choices(["2", "3"])
    ([2, 3], [2, 3], [2, 3])
    """
    chosen = re.findall(r"\d+", answer) if isinstance(answer, str) else items(answer)
    return sorted({whole(item) for item in chosen})


def same(got: Any, expected: Any) -> bool:
    """Whether two values from one reader agree."""
    if isinstance(expected, list):
        return len(got) == len(expected) and all(map(same, got, expected))
    if isinstance(expected, float):
        return math.isclose(got, expected, abs_tol=TOLERANCE)
    return bool(got == expected)
