"""The figures printed in the two papers, and tables that set our rerun beside them."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from discourse_core.corpora.hit import SUBTYPE_SIZES
from discourse_core.document import CLASSES

RERUN, PRINTED = "our rerun", "printed"
# Where our name for a row or column is not the printed one, a table gives both.
BOTH_NAMES = {
    "weighted": "weighted (Micro-Avg)",
    "macro": "macro (Macro-Avg)",
    "connective": "connective (Explicit Conn.)",
    "arg1": "Arg1 (Arg1 Ext.)",
    "arg2": "Arg2 (Arg2 Ext.)",
    "arg12": "both (Arg1 Arg2 Ext.)",
    "parser": "Parser",
}

# Chen, Liao, Huang and Chen (2016), on HIT-CDTB. Their "Micro-Avg" rows stand under "weighted".

ZH_TABLE1 = {  # instances, explicit, implicit
    "temporal": (494, 434, 60),
    "contingency": (2434, 1810, 624),
    "comparison": (1477, 1301, 176),
    "expansion": (3921, 2274, 1647),
}
ZH_TABLE2 = {  # P, R, F
    "temporal": (0.46, 0.63, 0.53),
    "contingency": (0.75, 0.71, 0.73),
    "comparison": (0.73, 0.77, 0.75),
    "expansion": (0.80, 0.77, 0.78),
    "weighted": (0.75, 0.74, 0.75),
    "macro": (0.69, 0.72, 0.70),
}
ZH_TABLE3_COLUMNS = (*CLASSES, "weighted", "macro")
ZH_TABLE3 = {
    "F1": (0.06, 0.29, 0.21, 0.53, 0.38, 0.27),
    "F2": (0.00, 0.07, 0.25, 0.62, 0.36, 0.24),
    "F3": (0.00, 0.43, 0.24, 0.39, 0.35, 0.27),
    "F4": (0.17, 0.57, 0.74, 0.76, 0.67, 0.56),
    "F5": (0.64, 0.58, 0.51, 0.67, 0.61, 0.60),
    "F6": (0.11, 0.16, 0.15, 0.65, 0.39, 0.27),
    "F7": (0.39, 0.63, 0.61, 0.70, 0.64, 0.58),
    "F8": (0.29, 0.46, 0.35, 0.62, 0.50, 0.43),
}
_ZH_TABLE4_SCORES = {  # P, R, F
    "temporal.asynchronous": (0.33, 0.25, 0.28),
    "temporal.precedence": (0.53, 0.64, 0.58),
    "contingency.reason first": (0.61, 0.51, 0.56),
    "contingency.result first": (0.54, 0.60, 0.57),
    "contingency.evidence first": (0.02, 0.01, 0.01),
    "contingency.inference first": (0.08, 0.07, 0.07),
    "contingency.purpose first": (0.78, 0.79, 0.78),
    "contingency.purpose after": (0.42, 0.45, 0.43),
    "contingency.sufficient condition": (0.15, 0.15, 0.15),
    "contingency.necessary condition": (0.36, 0.31, 0.33),
    "contingency.relevance first": (0.74, 0.83, 0.78),
    "comparison.forward contrast": (0.38, 0.31, 0.34),
    "comparison.reverse contrast": (0.09, 0.12, 0.10),
    "comparison.indirect contrast": (0.70, 0.71, 0.70),
    "comparison.concession first": (0.57, 0.61, 0.59),
    "comparison.concession after": (0.00, 0.00, 0.00),
    "expansion.follow": (0.55, 0.50, 0.52),
    "expansion.instantiation": (0.44, 0.42, 0.43),
    "expansion.example first": (0.20, 0.33, 0.25),
    "expansion.example after": (0.48, 0.48, 0.48),
    "expansion.exception first": (0.33, 0.43, 0.37),
    "expansion.generalization": (0.19, 0.42, 0.26),
    "expansion.parallel": (0.75, 0.71, 0.73),
    "expansion.compatible selection": (0.52, 0.81, 0.63),
    "expansion.incompatible selection": (0.29, 0.46, 0.36),
}
ZH_TABLE4 = {  # instances, P, R, F
    label: (SUBTYPE_SIZES[label.partition(".")[2]], *scores)
    for label, scores in _ZH_TABLE4_SCORES.items()
}
ZH_TABLE4_AVERAGE = (8326, 0.58, 0.57, 0.57)  # printed as "Micro-average"
ZH_WITHIN_CLASS = {  # §5.2: subtypes, mean F, standard deviation
    "temporal": (2, 0.43, 0.15),
    "contingency": (9, 0.41, 0.27),
    "comparison": (5, 0.35, 0.23),
    "expansion": (9, 0.45, 0.15),
}
# The paper's subtype that is closest in meaning to a PDTB 3 label. The matching is ours.
NEAREST_SUBTYPE = {
    "temporal.asynchronous.earlier-first": "temporal.precedence",
    "temporal.synchronous": "temporal.asynchronous",
    "contingency.cause.reason-first": "contingency.reason first",
    "contingency.cause.reason-after": "contingency.result first",
    "contingency.cause+belief.reason-first": "contingency.evidence first",
    "contingency.cause+belief.reason-after": "contingency.inference first",
    "contingency.purpose.goal-first": "contingency.purpose first",
    "contingency.purpose.goal-after": "contingency.purpose after",
    "contingency.condition.cond-first": "contingency.relevance first",
    "comparison.similarity": "comparison.forward contrast",
    "comparison.contrast": "comparison.reverse contrast",
    "comparison.concession.denier-after": "comparison.concession first",
    "comparison.concession.denier-first": "comparison.concession after",
    "expansion.conjunction": "expansion.parallel",
    "expansion.progression.progr-after": "expansion.follow",
    "expansion.level-of-detail.detail-after": "expansion.instantiation",
    "expansion.level-of-detail.detail-first": "expansion.generalization",
    "expansion.instantiation.instance-after": "expansion.example after",
    "expansion.disjunction": "expansion.compatible selection",
}

# Chen, Wang and Zhao (2015), on PDTB 2.

EN_TABLE1_FOUND = 13_911
EN_CONNECTIVE_ACCURACY, EN_CONNECTIVE_F = 0.9387, 0.901
EN_PRUNING = {"Arg1": 0.375, "Arg2": 0.513, "Arg2 with the rest": 0.931, "NULL": 0.8775}
EN_TABLE2 = {  # P, R, F
    "Arg1": (0.7748, 0.7544, 0.7645),
    "Arg2": (0.8102, 0.9658, 0.8812),
    "NULL": (0.9922, 0.9781, 0.9851),
}
EN_FILTER_LEFT = 8728
EN_TABLE3 = {"Implicit": 13_155, "AltLex": 524, "EntRel": 4133}
EN_TABLE4 = {
    "EntRel": 4133,
    "Expansion.Conjunction": 3321,
    "Expansion.Restatement": 2543,
    "Contingency.Cause.Reason": 2135,
    "Comparison.Contrast": 1646,
    "Contingency.Cause.Result": 1519,
    "Expansion.Instantiation": 1165,
    "Temporal.Asynchronous.Precedence": 460,
    "Comparison.Concession": 197,
    "Temporal.Synchrony": 169,
    "Comparison": 145,
    "Temporal.Asynchronous.Succession": 143,
    "Expansion.Alternative.Chosen alternative": 142,
    "Expansion": 75,
    "Expansion.Alternative": 11,
    "Contingency.Condition": 4,
    "Expansion.Exception": 2,
    "Contingency.Cause": 1,
    "Temporal": 1,
    "Contingency": 1,
}
# The PDTB 2 sense that a PDTB 3 sense descends from, where the name changed.
NEAREST_SENSE = {
    "Expansion.Level-of-detail.Arg2-as-detail": "Expansion.Restatement",
    "Expansion.Instantiation.Arg2-as-instance": "Expansion.Instantiation",
    "Comparison.Concession.Arg2-as-denier": "Comparison.Concession",
    "Temporal.Synchronous": "Temporal.Synchrony",
    "Expansion.Substitution.Arg2-as-subst": "Expansion.Alternative.Chosen alternative",
    "Expansion.Disjunction": "Expansion.Alternative",
    "Contingency.Condition.Arg2-as-cond": "Contingency.Condition",
    "Expansion.Exception.Arg2-as-except": "Expansion.Exception",
}
EN_TABLE5 = {  # P, R, F
    "dev": {
        "connective": (0.8528, 0.8691, 0.8609),
        "arg1": (0.0798, 0.0898, 0.0845),
        "arg2": (0.2492, 0.2806, 0.2640),
        "arg12": (0.0643, 0.0724, 0.0681),
        "parser": (0.0618, 0.0696, 0.0655),
    },
    "test": {
        "connective": (0.7784, 0.7952, 0.7867),
        "arg1": (0.0610, 0.0712, 0.0657),
        "arg2": (0.2011, 0.2347, 0.2166),
        "arg12": (0.0424, 0.0495, 0.0457),
        "parser": (0.0411, 0.0480, 0.0443),
    },
    "blind": {
        "connective": (0.8117, 0.8219, 0.8168),
        "arg1": (0.0607, 0.0653, 0.0629),
        "arg2": (0.2104, 0.2266, 0.2182),
        "arg12": (0.0453, 0.0488, 0.0470),
        "parser": (0.0346, 0.0372, 0.0358),
    },
}


def as_printed(value: Any) -> Any:
    """A paper's figure, with the digits that it was printed with."""
    return f"{value:.4f}".removesuffix("0").removesuffix("0") if isinstance(value, float) else value


def beside_printed(rerun: pd.DataFrame, printed: Mapping[str, Sequence[Any]]) -> pd.DataFrame:
    """Each column of our rerun with the printed one next to it. No row of either is left out."""
    rows = list(dict.fromkeys([*rerun.index, *printed]))
    columns = {}
    for at, column in enumerate(rerun.columns):
        name = BOTH_NAMES.get(column, column)
        columns[name, RERUN] = [rerun[column].get(row) for row in rows]
        columns[name, PRINTED] = [
            as_printed(printed[row][at]) if row in printed else None for row in rows
        ]
    return pd.DataFrame(columns, [BOTH_NAMES.get(row, row) for row in rows], dtype=object)


def with_nearest(
    printed: Mapping[str, Sequence[Any]],
    columns: Sequence[str],
    rerun: pd.Series,
    nearest: Mapping[str, str],
) -> pd.DataFrame:
    """Every printed row under its own name, then the figure of our nearest label, if there is one.

    ``nearest`` maps our labels to the paper's, for a corpus that names them otherwise.
    """
    ours = {theirs: label for label, theirs in nearest.items() if label in rerun.index}
    rows = {}
    for name, figures in printed.items():
        label = ours.get(name, name if name in rerun.index else None)
        rows[name] = [*map(as_printed, figures), rerun.get(label), label]
    heads = [*((PRINTED, c) for c in columns), (RERUN, rerun.name), (RERUN, "nearest label")]
    return pd.DataFrame(list(rows.values()), list(rows), pd.MultiIndex.from_tuples(heads), object)


def closest_to(
    printed: Mapping[str, Any], rows: Mapping[str, Mapping[str, Any]], columns: Sequence[str]
) -> tuple[str, float]:
    """The row whose largest difference from the printed one is the least, and that difference.

    >>> closest_to({"x": 5, "y": 5}, {"a": {"x": 5, "y": 2}, "b": {"x": 3, "y": 7}}, "xy")
    ('b', 2)
    """
    apart = {name: max(abs(row[c] - printed[c]) for c in columns) for name, row in rows.items()}
    return min(apart.items(), key=lambda item: item[1])
