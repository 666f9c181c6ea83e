"""Lab 2: how far two annotators agree."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from discourse_book.course.checks import check
from discourse_book.course.exercises.labs import kappa as reference_kappa
from discourse_book.course.labs.rubric import Criterion, Finding, NotYet, Variables, exercise, given
from discourse_book.display.decisions import draw_confusions
from discourse_core.display.html import Html, escape
from discourse_core.document import CLASSES
from discourse_core.evaluation.intervals import RESAMPLES, Estimate

Kappa = Callable[[list[str], list[str]], Any]
ITEMS = 12


def read_labels(answer: Any, name: str, size: int = ITEMS) -> list[str]:
    """Classes by their first three letters, from a list or from one string.

    >>> read_labels("Con, temporal exp", "mine", 3)
    ['con', 'tem', 'exp']
    """
    written = re.findall(r"[^\W\d]+", answer) if isinstance(answer, str) else list(answer)
    if len(written) != size:
        raise NotYet(f"{name} has {len(written)} labels, and needs {size}: one for each pair.")
    labels = [str(label).strip().lower() for label in written]
    for number, label in enumerate(labels, 1):
        if len(label) < 3 or not any(full.startswith(label) for full in CLASSES):
            raise NotYet(f"Label {number} of {name} is {label!r}. Use tem, con, com or exp.")
    return [label[:3] for label in labels]


def resample(kappa: Kappa, first: list[str], second: list[str], seed: int = 0) -> Estimate:
    """Kappa on the items as they are, then on many draws of them."""
    if len({*first, *second}) == 1:
        raise NotYet("You both gave every pair the same label, so kappa is 0/0. Vary the pairs.")
    size = len(first)
    values = [float(kappa(list(first), list(second)))]
    for draw in np.random.default_rng(seed).integers(size, size=(RESAMPLES, size)):
        one, other = [first[i] for i in draw], [second[i] for i in draw]
        if len({*one, *other}) > 1:  # with a single label, kappa is 0/0
            values.append(float(kappa(one, other)))
    return Estimate(np.array(values))


def compare(
    pairs: Sequence[Sequence[str]], mine: Any, theirs: Any, kappa: Kappa, seed: int
) -> Html:
    """Two annotators' table of labels and their kappa, or what is still missing."""
    shown = Html("")
    try:
        if not len(pairs):
            raise NotYet("Write the pairs first.")
        first = read_labels(mine, "Your list", len(pairs))
        second = read_labels(theirs, "Your partner's list", len(pairs))
        examples = [Html(f"<p>{escape(' '.join(pair))}</p>") for pair in pairs]
        shown = draw_confusions(first, second, examples, len(pairs), "mine ↓ theirs →")
        if not check("kappa", kappa):
            raise NotYet("Write kappa, then run this cell again.")
        estimate = resample(kappa, first, second, seed)
    except NotYet as problem:
        return shown + problem.draw()
    return shown + Html(f"<p>κ = {estimate:.2f}, with its 95% interval in brackets.</p>")


def _round(variables: Variables, *names: str) -> Finding:
    first, second = (read_labels(given(variables, name), name) for name in names)
    estimate = resample(reference_kappa, first, second, variables.get("seed", 0))
    return Finding(f"{' '.join(first)} / {' '.join(second)}; kappa {estimate:.2f}")


def _second_round(variables: Variables) -> Finding:
    old = {tuple(pair) for pair in given(variables, "pairs")}
    new = [tuple(pair) for pair in given(variables, "new_pairs")]
    if any(len(pair) != 2 for pair in new):
        raise NotYet("Write each of new_pairs as (first sentence, second sentence).")
    if len(new) != ITEMS or len(set(new) - old) != ITEMS:
        raise NotYet(f"new_pairs needs {ITEMS} pairs, all new, and has {len(set(new) - old)}.")
    return _round(variables, "mine_again", "theirs_again")


RUBRIC = (
    exercise("kappa", "kappa", 5),
    Criterion(
        "first round", 2, f"Give {ITEMS} labels in `mine` and in `theirs`. Low agreement costs nothing.",
        lambda variables: _round(variables, "mine", "theirs"),
    ),
    Criterion("second round", 3, f"{ITEMS} new pairs, with both lists of labels.", _second_round),
    Criterion(
        "guideline", 6,
        "About five rules (2 points) that each answer a disagreement that you had (2), and that "
        "a stranger could apply (2).",
    ),
    Criterion(
        "reflection", 4,
        "Both kappas, and a conclusion that their intervals support (2 points). A pair with two "
        "good labels, and why (2).",
    ),
)  # fmt: skip
