"""What each setting may be. The code that uses a setting checks it here, and so do notebooks."""

from collections.abc import Callable
from math import inf
from numbers import Integral, Real
from typing import Any, NamedTuple

from discourse_core.errors import DiscourseError


class Allowed(NamedTuple):
    accepts: Callable[[Any], bool]
    remedy: str


def one_of(*options: Any) -> Allowed:
    return Allowed(options.__contains__, f"Choose from {', '.join(map(repr, options))}.")


def at_least(least: int) -> Allowed:
    return Allowed(
        lambda value: isinstance(value, Integral) and int(value) >= least,
        f"Give a whole number, {least} or more.",
    )


def _number(accepts: Callable[[Any], bool], where: str) -> Allowed:
    return Allowed(
        lambda value: isinstance(value, Real) and accepts(value), f"Give a number {where}."
    )


_POSITIVE = _number(lambda value: 0 < value < inf, "above 0")
_SHARE = _number(lambda value: 0 < value <= 1, "above 0, and at most 1")


def _is_grid(values: Any) -> bool:
    return hasattr(values, "__len__") and len(values) > 0 and all(map(_POSITIVE.accepts, values))


ALLOWED = {
    # Evaluation
    "level": one_of("coarse", "fine"),
    "folds": at_least(2),
    "scorer": one_of("one-to-one", "partial", "official"),
    "measure": one_of("connective", "arg1", "arg2", "arg12", "parser"),
    "subset": one_of("all", "explicit", "non_explicit"),
    # The 2016 paper
    "c_grid": Allowed(_is_grid, "Give a list of numbers above 0."),
    "repeats": at_least(1),
    "inner_folds": at_least(2),
    "class_weight": one_of(None, "balanced"),
    # The 2015 paper
    "inventory": one_of("train", "pdtb2"),
    "c": _POSITIVE,
    "matching": one_of("contained", "equal"),
    "label_share": _SHARE,
    "rebuild_share": _SHARE,
    "constraints": one_of(False, True),
    "contested": one_of("probable", "arg1", "arg2"),
    "drops": one_of("relation", "connective"),
    "min_share": _number(lambda value: 0 <= value < 1, "from 0 to below 1"),
    "last3": one_of("arg1", "arg2"),
    "estimator": Allowed(
        lambda value: value is None or (hasattr(value, "fit") and not isinstance(value, type)),
        "Give a scikit-learn classifier, such as LinearSVC(), or None for the paper's.",
    ),
}


def check(**settings: Any) -> None:
    """Refuse a value that its setting does not allow.

    >>> check(c=0)
    Traceback (most recent call last):
    discourse_core.errors.DiscourseError: Parameter c cannot be 0. Give a number above 0.
    """
    for name, value in settings.items():
        require(name, value, ALLOWED[name])


def require(name: str, value: Any, allowed: Allowed) -> None:
    if not allowed.accepts(value):
        raise DiscourseError(f"Parameter {name} cannot be {value!r}. {allowed.remedy}")
