"""What each claim implies, as checks. Every bound that we read into a vague word is here."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from discourse_book.study.measures.arguments import PREVIOUS, REST, Reach
from discourse_book.study.measures.cases import Case, share
from discourse_book.study.measures.classes import (
    f_by_class,
    shares,
    size_of_the_best,
    subtypes_by_class,
)
from discourse_book.study.measures.senses import distribution
from discourse_book.study.verdicts import Check
from discourse_core.document import CLASSES
from discourse_core.evaluation.crossval import Task
from discourse_core.evaluation.intervals import Estimate, mean
from discourse_core.evaluation.reports import LabelReport

HIGH = 0.9  # a "high" recall is above this
LOW = 0.8  # a low one is under the least that Kong et al. report, with whom the paper compares
BOOST = 0.05  # a "boost" gains more than this
NEGLIGIBLE = 0.05
EXCEPTIONS = 0.01  # "only" and "cannot" allow fewer than this

Scores = Mapping[str, Estimate]
ByRules = Mapping[tuple[str, ...], Scores]  # for each combination of the linking rules


def ranks(scores: Scores, name: str, place: int, part: str) -> list[Check]:
    """That ``name`` is below whichever other would rank just above it, and above the next."""
    others = sorted(scores.keys() - {name}, key=lambda other: (-scores[other].value, other))
    order = [*others[: place - 1], name, *others[place - 1 :]]
    return [
        Check(f"{part}: {above} − {below}", scores[above] - scores[below], part=part)
        for above, below in pairwise(order)
        if name in (above, below)
    ]


def zh1(task: Task, altlex: str) -> list[Check]:
    classes = shares(task, task.labels)
    types = task.types.copy()
    if altlex == "implicit":
        types[types == "AltLex"] = "Implicit"
    kinds = shares(task, types)
    lead = kinds["Explicit"] - kinds["Implicit"] if "Implicit" in kinds else kinds["Explicit"]
    return [
        *ranks(classes, "expansion", 1, "Expansion is the largest"),
        *ranks(classes, "temporal", len(classes), "Temporal is the smallest"),
        Check("share of explicit − implicit", lead),
    ]


def zh2(report: LabelReport) -> list[Check]:
    f = f_by_class(report)
    order = "expansion", "comparison", "contingency", "temporal"
    return [Check(f"F of {a} − {b}", f[a] - f[b]) for a, b in pairwise(order)]


def zh3(alone: Mapping[str, LabelReport]) -> list[Check]:
    macro = {name: report.macro() for name, report in alone.items()}
    return [
        *ranks(macro, "F5", 1, "F5 is first"),
        *ranks(macro, "F7", 2, "F7 is second"),
        *ranks(macro, "F8", 4, "F8 is fourth"),
    ]


def zh4(alone: Mapping[str, LabelReport]) -> list[Check]:
    markers, words = f_by_class(alone["F7"]), f_by_class(alone["F5"])
    return [Check(f"F7 − F5 on {name}", markers[name] - words[name]) for name in CLASSES[1:]]


def zh5(coarse: LabelReport, fine: LabelReport) -> list[Check]:
    return [Check("weighted F1, coarse − fine", coarse.weighted() - fine.weighted())]


def zh6(report: LabelReport) -> list[Check]:
    return [
        Check("mean size of the best four − of the rest", size_of_the_best(report), part="size"),
        Check("rank correlation of size and F", report.size_correlation(), part="size"),
    ]


def zh7(report: LabelReport) -> list[Check]:
    f = {name: mean(scores) for name, scores in subtypes_by_class(report).items()}
    return [
        Check(f"mean F of {easy} − {hard}", f[easy] - f[hard], part=easy)
        for easy in ("temporal", "expansion")
        for hard in ("contingency", "comparison")
    ]


def zh8(scores: ByRules) -> list[Check]:
    with_rules, without = scores[max(scores, key=len)], scores[()]
    return [
        Check("share of gold connectives kept", with_rules["R"], ">", 0.5, "rules"),
        Check("F with the rules − F without", with_rules["F"] - without["F"], part="rules"),
    ]


def en1(recall: Estimate) -> list[Check]:
    return [Check("share of training connectives found", recall, ">", HIGH)]


def en2(reports: Mapping[str, LabelReport]) -> list[Check]:
    f = {name: report.by_class[True]["F"] for name, report in reports.items()}
    return [
        Check(f"F1 with both − with {alone}", f["both"] - f[alone])
        for alone in ("the word alone", "the tree alone")
    ]


def en3(reach: Reach) -> list[Check]:
    before, after = reach[PREVIOUS], reach[REST]
    return [
        *(Check(f"{name} recall of pruning", before[name], "<", LOW) for name in before),
        Check("Arg2 recall gained from the rest", after["Arg2"] - before["Arg2"], ">", BOOST),
    ]


def en4(places: Mapping[str, Scores]) -> list[Check]:
    found = places["Arg2"]["the previous sentence"]
    return [Check("share of Arg2 that touch the previous sentence", found, "<", EXCEPTIONS)]


def en5(overlapping: Estimate) -> list[Check]:
    return [Check("scanned connectives that a candidate overlaps", overlapping, "<", 0.001)]


def en6(sharing: Estimate) -> list[Check]:
    what = "non-explicit relations that share a sentence with an explicit one"
    return [Check(what, sharing, "<", EXCEPTIONS)]


def en7(cases: Sequence[Case]) -> list[Check]:
    altlex = share(cases, (case.relation.type == "AltLex" for case in cases))
    senses = {
        sense: share(cases, (case.relation.sense == sense for case in cases))
        for sense in ["EntRel", *list(distribution(cases, "sense"))[:2]]
    }
    return [
        Check("share of AltLex", altlex, "<", NEGLIGIBLE),
        *ranks(senses, "EntRel", 1, "EntRel is the most frequent"),
    ]


def en8(accuracy: Estimate, majority: Estimate) -> list[Check]:
    return [Check("accuracy of edge words − of the majority baseline", accuracy - majority)]


def en9(mended: Scores) -> list[Check]:
    best = mended["explicit arguments"]
    return [
        Check(f"F1 with gold arguments − with gold {stage}", best - score, part="weakest")
        for stage, score in mended.items()
        if score is not best
    ]


def q1(scores: ByRules) -> list[Check]:
    rules = max(scores, key=len)
    without = {rule: scores[tuple(other for other in rules if other != rule)] for rule in rules}
    return [Check(f"F gained by {r}", scores[rules]["F"] - without[r]["F"]) for r in rules]


def q2(places: Mapping[str, Scores]) -> list[Check]:
    found = places["Arg2"]["a later one"]
    return [Check("share of Arg2 that reach a later sentence", found, "<", EXCEPTIONS)]


def q3(without: Scores, constrained: Scores) -> list[Check]:
    gain = constrained["both exact"] - without["both exact"]
    return [Check("both arguments right, with the constraints − without", gain)]
