"""The one rule that judges every claim. The claims page states it in words."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from discourse_book.evaluation.stored import to_json
from discourse_core.evaluation.intervals import Estimate

DEFAULT = "the default reading"
DEPENDS, INCONCLUSIVE = "depends", "inconclusive"


class Wording(NamedTuple):
    """The verdict when all of a claim's parts hold, when some do, and when none does."""

    all: str
    some: str
    none: str


_CARRYING = Wording("carries over", "partly carries over", "does not carry over")
WORDS = {
    "method": _CARRYING,
    "result": _CARRYING,
    "premise": _CARRYING,
    "assumption": _CARRYING,
    "corpus": Wording("the same here", "differs here", "differs here"),
    "construction": _CARRYING._replace(all="true by construction"),
    "question": Wording("yes", "partly", "no"),
}


class Check(NamedTuple):
    """One thing that a claim implies: an estimate lies above (">") or below ("<") a bound.

    Checks that name the same ``part`` of a claim count as one. Any other is a part by itself.
    """

    what: str
    estimate: Estimate
    side: str = ">"
    bound: float = 0.0
    part: str = ""

    @property
    def outcome(self) -> str:
        low, high = self.estimate.low, self.estimate.high
        least, most = low - self.bound, high - self.bound
        if self.side == "<":
            least, most = -most, -least
        return "holds" if least > 0 else "fails" if most <= 0 else INCONCLUSIVE


def parts(checks: Sequence[Check]) -> dict[str, str]:
    """Each part's outcome: it fails if any of its checks fails, and holds if all of them hold."""
    outcomes = defaultdict(set)
    for check in checks:
        outcomes[check.part or check.what].add(check.outcome)
    return {
        part: "fails" if "fails" in found else "holds" if found == {"holds"} else INCONCLUSIVE
        for part, found in outcomes.items()
    }


def verdict(kind: str, outcomes: Collection[str]) -> str:
    """The verdict under one reading, from the outcomes of the claim's parts.

    >>> verdict("method", ["holds", "fails"]), verdict("corpus", ["holds", "fails"])
    ('partly carries over', 'differs here')
    """
    words, found = WORDS[kind], set(outcomes)
    if found == {"holds"}:
        return words.all
    if "holds" in found and kind != "corpus":
        return words.some
    return words.none if "fails" in found else INCONCLUSIVE


def judgement(
    kind: str, readings: Mapping[str, Sequence[Check]], from_sample: bool = False
) -> dict[str, Any]:
    """The verdict as stored: the default reading's checks, and the other readings under it.

    If any reading gives another verdict, the verdict is that it depends. The sample earns none.
    """

    def under(checks: Sequence[Check]) -> dict[str, Any]:
        return {
            "verdict": None if from_sample else verdict(kind, parts(checks).values()),
            "parts": {} if from_sample else parts(checks),
            "checks": [
                {
                    "what": check.what,
                    "estimate": to_json(check.estimate),
                    "claimed": f"{check.side} {check.bound:g}",
                    "outcome": None if from_sample else check.outcome,
                }
                for check in checks
            ],
        }

    others = {title: under(checks) for title, checks in readings.items()}
    default = others.pop(DEFAULT)
    agree = all(other["verdict"] == default["verdict"] for other in others.values())
    return default | {
        "verdict": default["verdict"] if agree else DEPENDS,
        "by default": default["verdict"],
        "readings": others,
    }


def tipping(judged: Mapping[str, Any]) -> list[str]:
    """The readings whose verdict is not the default's. A file of release 0.1 has no readings."""
    readings = judged.get("readings", {})
    return [title for title, found in readings.items() if found["verdict"] != judged["by default"]]
