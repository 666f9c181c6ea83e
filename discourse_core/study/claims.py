"""The papers' 17 claims, and the one rule that judges them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from discourse_core.evaluation.intervals import Estimate
from discourse_core.evaluation.stored import to_json


class Claim(NamedTuple):
    notebook: str
    statement: str
    evidence: str  # the paper's


CLAIMS = {
    "zh1": Claim(
        "zh_relations",
        "Expansion is the largest class and Temporal the smallest, "
        "and explicit relations outnumber implicit ones.",
        "Expansion 47%, Temporal 6%; 70% explicit (Table 1).",
    ),
    "zh2": Claim(
        "zh_coarse",
        "F runs Expansion > Comparison > Contingency > Temporal.",
        "0.78, 0.75, 0.73, 0.53 (Table 2).",
    ),
    "zh3": Claim(
        "zh_features",
        "Word unigrams (F5) are the best single feature, Marker-Sum (F7) is second, "
        "and Marker-Precedence (F8) fourth.",
        "Macro F 0.60, 0.58 and 0.43, with POS (F4) third at 0.56 (Table 3).",
    ),
    "zh4": Claim(
        "zh_features",
        "Marker-Sum (F7) beats word unigrams (F5) on Contingency, Comparison and Expansion.",
        "0.63 against 0.58, 0.61 against 0.51, 0.70 against 0.67 (Table 3).",
    ),
    "zh5": Claim(
        "zh_fine", "Fine-grained labelling is much harder than coarse.", "0.57 against 0.75 (§5.2)."
    ),
    "zh6": Claim(
        "zh_fine",
        "Larger subtypes score higher.",
        "The four subtypes at 0.70 or above have 147 to 1,468 instances (Table 4).",
    ),
    "zh7": Claim(
        "zh_fine",
        "The subtypes of Temporal and Expansion are the easiest.",
        "Mean F 0.43 and 0.45, against 0.41 for Contingency and 0.35 for Comparison (§5.2).",
    ),
    "zh8": Claim(
        "zh_markers", "The linking rules pick the right markers.", "One example; never measured."
    ),
    "en1": Claim(
        "en_connectives",
        "A level-order scan of the tree finds nearly all connectives.",
        "13,911 found in the training part (Table 1).",
    ),
    "en2": Claim(
        "en_connectives",
        "Syntax separates discourse uses from other uses, beyond the connective's string.",
        "F 0.901 with all features; no figure for the string alone (§2.1.1).",
    ),
    "en3": Claim(
        "en_arguments",
        "Pruning alone has low recall, and the rest-of-sentence candidate repairs Arg2's.",
        "Recall 37.5% for Arg1 and 51.3% for Arg2, which rises to 93.1% (§2.1.2).",
    ),
    "en4": Claim(
        "en_arguments", "Another sentence supplies only Arg1.", "Stated without a figure (§2.1.2)."
    ),
    "en5": Claim(
        "en_arguments",
        "The constraint that no argument overlaps the connective is useless.",
        "Argued: a sibling of the path cannot contain the connective (§2.1.2).",
    ),
    "en6": Claim(
        "en_filter",
        "Explicit and non-explicit relations never share a sentence.",
        "Assumed (§2.2).",
    ),
    "en7": Claim(
        "en_non_explicit",
        "AltLex is negligible, and EntRel is the most frequent non-explicit sense.",
        "AltLex 2.9%; EntRel 23.2%, ahead of Conjunction at 18.6% (Tables 3 and 4).",
    ),
    "en8": Claim(
        "en_non_explicit",
        "Edge words predict the non-explicit sense better than the majority does.",
        "Argued from earlier work; never measured (§2.2.3).",
    ),
    "en9": Claim(
        "en_parser",
        "Argument extraction is what sinks the parser.",
        "On test, F is 0.79 for connectives and 0.046 for both arguments (Table 5).",
    ),
}


class Check(NamedTuple):
    """One thing that a claim implies: an estimate lies above (">") or below ("<") a bound."""

    what: str
    estimate: Estimate
    side: str = ">"
    bound: float = 0.0

    @property
    def outcome(self) -> str:
        low, high = self.estimate.low, self.estimate.high
        margins = (low - self.bound, high - self.bound)
        if self.side == "<":
            margins = (self.bound - high, self.bound - low)
        return "holds" if margins[0] > 0 else "fails" if margins[1] <= 0 else "inconclusive"


def verdict(checks: Sequence[Check]) -> str:
    """A claim fails if any check fails, and holds only if every check holds."""
    outcomes = {check.outcome for check in checks}
    return "fails" if "fails" in outcomes else "holds" if outcomes == {"holds"} else "inconclusive"


def judgement(checks: Sequence[Check], from_sample: bool) -> dict[str, Any]:
    """The checks and the verdict as stored. The sample earns no verdict."""
    return {
        "verdict": None if from_sample else verdict(checks),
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
