"""The exercises on fine-tuning, prompting and trees."""

from random import Random
from typing import Any

from discourse_book.course.answers import Unreadable, in_order, items, number, whole, words
from discourse_book.course.exercises.kinds import Function, Value, class_totals, shares
from discourse_book.course.rst import read_action
from discourse_core.errors import DiscourseError

_CLASS_OF = {
    "so": "cause",
    "because": "cause",
    "but": "contrast",
    "yet": "contrast",
    "then": "time",
}


def _stop(scores: list[float], patience: int) -> int:
    best = 0
    for epoch, score in enumerate(scores):
        if score > scores[best]:
            best = epoch
        if epoch - best >= patience:
            break
    return best + 1


def _connectives(chance: Random) -> tuple[dict[str, float], dict[str, str]]:
    drawn = {word: chance.randint(1, 20) / 100 for word in _CLASS_OF}
    (_, best), (_, second), *_ = class_totals(drawn, _CLASS_OF.__getitem__)
    return (drawn, _CLASS_OF) if best > second else _connectives(chance)


def _corrected(said: list[float], usual: list[float]) -> list[float]:
    ratios = [p / u for p, u in zip(said, usual, strict=True)]
    return [ratio / sum(ratios) for ratio in ratios]


def _two_distributions(chance: Random) -> tuple[list[float], ...]:
    cuts = ([0, *sorted(chance.sample(range(1, 20), 3)), 20] for _ in range(2))
    return tuple([(cut[at + 1] - cut[at]) / 20 for at in range(4)] for cut in cuts)


def _shape(chance: Random, first: int, last: int) -> Any:
    """A tree of nested pairs over some units."""
    if first == last:
        return first
    cut = chance.randrange(first, last)
    return _shape(chance, first, cut), _shape(chance, cut + 1, last)


def _two_shapes(chance: Random) -> tuple[Any, Any]:
    units = chance.randint(2, 8)
    return _shape(chance, 1, units), _shape(chance, 1, units)


def _moves(tree: Any) -> list[str]:
    return ["shift"] if isinstance(tree, int) else [*_moves(tree[0]), *_moves(tree[1]), "reduce"]


def _spans(tree: Any) -> set[tuple[int, int]]:
    """With the single units, which Parseval does not count."""
    if isinstance(tree, int):
        return {(tree, tree)}
    below = _spans(tree[0]) | _spans(tree[1])
    return below | {(min(below)[0], max(below)[1])}


def _overlap(gold: Any, predicted: Any, fewest_units: int = 2) -> float:
    wanted = {(a, b) for a, b in _spans(gold) if b - a + 1 >= fewest_units}
    return len(wanted & _spans(predicted)) / len(wanted)


def _actions(answer: Any) -> list[str]:
    try:
        return [" ".join(read_action(action)) for action in items(answer)]
    except DiscourseError as error:
        raise Unreadable(str(error)) from None


def _plan(first: str, second: str, third: str) -> list[str]:
    return ["shift"] * 3 + [f"reduce {first}", f"reduce {second}", "shift", f"reduce {third}"]


TRIP = _plan("NS condition", "SN cause", "NN sequence")

EXERCISES: dict[str, Value | Function] = {
    "early stopping": Function(
        _stop,
        whole,
        [([0.1, 0.3, 0.2], 2), ([0.3, 0.2, 0.1, 0.4], 2), ([0.2, 0.1, 0.3], 2), ([0.2, 0.2], 3)],
        lambda chance: (shares(chance, 4) + shares(chance), chance.randint(1, 3)),
        {
            "Count the epochs from 1.": lambda *given: _stop(*given) - 1,
            "That is the best of all the epochs, but training may stop before it gets there.": (
                lambda scores, _: scores.index(max(scores)) + 1
            ),
        },
    ),
    "adapter size": Function(
        lambda inputs, outputs, rank: rank * (inputs + outputs),
        whole,
        [(384, 384, 16), (384, 1536, 16), (2, 3, 1)],
        lambda chance: (chance.randint(2, 999), chance.randint(2, 999), chance.randint(1, 32)),
        {
            "That is the size of the whole matrix.": lambda inputs, outputs, _: inputs * outputs,
            "The two thin matrices differ in size when inputs and outputs do.": (
                lambda inputs, _, rank: 2 * inputs * rank
            ),
        },
    ),
    "connective vote": Function(
        lambda said, class_of: class_totals(said, class_of.get)[0][0],
        words,
        [
            ({"so": 0.3, "because": 0.3, "but": 0.4}, _CLASS_OF),
            ({"then": 0.6, "so": 0.4}, _CLASS_OF),
        ],
        _connectives,
        {
            "That is the class of the likeliest connective. Add up each class's first.": (
                lambda said, class_of: class_of[max(said, key=said.get)]
            ),
        },
    ),
    "remove bias": Function(
        _corrected,
        in_order(number),
        [([0.6, 0.4], [0.8, 0.2]), ([0.5, 0.5], [0.5, 0.5])],
        _two_distributions,
        {
            "Now scale those so that they add up to 1.": (
                lambda said, usual: [p / u for p, u in zip(said, usual, strict=True)]
            ),
        },
    ),
    "build a tree": Value(
        TRIP,
        _actions,
        "Compare your tree with the description, one relation at a time. Four units take four "
        "shifts and three reduces.",
        {
            "The shape and the relations are right. The first letter is the left side's role: "
            "N for the nucleus, S for the satellite.": (
                _plan("SN condition", "NS cause", "NN sequence")
            ),
            "The shape is right, but two labels have changed places. The first reduce joins "
            "the top two trees on the stack, which are 2 and 3.": (
                _plan("SN cause", "NS condition", "NN sequence")
            ),
        },
    ),
    "tree to actions": Function(
        _moves,
        in_order(words),
        [((1, 2),), (((1, 2), 3),), ((1, (2, 3)),), (1,)],
        lambda chance: (_shape(chance, 1, chance.randint(2, 8)),),
        {
            "Shifting everything first can only build a tree that leans to the right.": (
                lambda tree: sorted(_moves(tree), reverse=True)
            ),
        },
    ),
    "parseval": Function(
        _overlap,
        number,
        [(((1, 2), 3), (1, (2, 3))), ((1, 2), (1, 2)), (((1, 2), (3, 4)), (((1, 2), 3), 4))],
        _two_shapes,
        {
            "Single units always match, so leave them out.": lambda a, b: _overlap(a, b, 1),
        },
    ),
}
