"""Which figure decides a stored verdict, and that figure in words. Every page takes it from here."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

from discourse_book.display.tables import show
from discourse_book.study.verdicts import DEFAULT, tipping

Stored = Mapping[str, Any]  # a judgement, one of its readings, or a check, as in results.json

WORST_FIRST = ("fails", "inconclusive", "holds")
MOVING = {
    "low": "The lower end of the interval of “{}”",
    "high": "The upper end of the interval of “{}”",
    "value": "“{}”",
}


class Decided(NamedTuple):
    """The verdict under one reading, and the checks that decide it."""

    verdict: str
    checks: list[Stored]


def deciding(judged: Stored) -> dict[str, Decided]:
    """By reading, the default first. The sample has no verdict, so nothing decides it.

    Where the readings disagree, the checks that change between them decide. Otherwise each
    reading's weakest check does.
    """
    if judged["verdict"] is None:
        return {}
    default = {"verdict": judged.get("by default", judged["verdict"]), "checks": judged["checks"]}
    changing = {check["what"] for _, _, check in _changes(judged)}
    decided = {}
    for title, reading in ({DEFAULT: default} | judged.get("readings", {})).items():
        checks = [check for check in reading["checks"] if check["what"] in changing]
        weakest = min(reading["checks"], key=_strength)
        decided[title] = Decided(reading["verdict"], checks or [weakest])
    return decided


def _changes(judged: Stored) -> list[tuple[str, Stored, Stored]]:
    """In the readings that tip the verdict, each check whose outcome changes: before and after."""
    before = {check["what"]: check for check in judged["checks"]}
    return [
        (title, before[check["what"]], check)
        for title in tipping(judged)
        for check in judged["readings"][title]["checks"]
        if check["what"] in before and check["outcome"] != before[check["what"]]["outcome"]
    ]


def _bound(check: Stored) -> float:
    return float(check["claimed"].split()[1])


def _strength(check: Stored) -> tuple[int, float]:
    """The outcome, and then the lead over the bound in widths of the interval, which has no unit."""
    value, low, high = (check["estimate"][key] or 0 for key in ("value", "low", "high"))
    lead = value - _bound(check) if check["claimed"].startswith(">") else _bound(check) - value
    return WORST_FIRST.index(check["outcome"]), lead / max(high - low, 1e-9)


def _digits(check: Stored) -> int:
    """Three, or as many more as it takes to see on which side of the bound each number lies."""
    bound, digits = _bound(check), 3
    numbers = [n for n in check["estimate"].values() if n is not None and n != bound]
    while any(round(number, digits) == bound for number in numbers):
        digits += 1
    return digits


def figure(check: Stored) -> str:
    """A check's estimate with its interval.

    >>> figure({"estimate": {"value": 0.0388, "low": -0.0003, "high": 0.0755}, "claimed": "> 0"})
    '0.0388 [-0.0003, 0.0755]'
    """
    return show(check["estimate"], _digits(check))


def in_words(decided: Decided) -> str:
    """A sentence on each deciding figure, with its name and its bound."""
    sides = {">": "above", "<": "below"}
    return " ".join(
        f"“{check['what']}” is {figure(check)}, and needs to be "
        f"{sides[check['claimed'][0]]} {_bound(check):g}."
        for check in decided.checks
    )


def what_tips(judged: Stored) -> list[str]:
    """A sentence on each check that tips the verdict: what crosses the bound, from where to where."""
    moves = defaultdict(list)
    for title, old, new in _changes(judged):
        crossing = [end for end in ("low", "high") if _crosses(old, new, end)]
        moves[old["what"], crossing[0] if len(crossing) == 1 else "value"].append((title, old, new))
    sentences = []
    for (what, end), changes in moves.items():
        _, old, _ = changes[0]
        places = ", ".join(f"to {_number(new, end)} under “{title}”" for title, _, new in changes)
        moving = MOVING[end].format(what)
        sentence = f"{moving} moves from {_number(old, end)} {places}: across the bound of {_bound(old):g}."
        if not any(_crosses(old, new, "value") for _, _, new in changes):
            sentence += " The figure itself stays on the same side, and only our certainty changes."
        sentences.append(sentence)
    return sentences


def _crosses(old: Stored, new: Stored, end: str) -> bool:
    before, after = ((check["estimate"][end] or 0) > _bound(check) for check in (old, new))
    return before != after


def _number(check: Stored, end: str) -> str:
    return show(check["estimate"][end], _digits(check))
