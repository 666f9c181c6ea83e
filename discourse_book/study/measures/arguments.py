"""The 2015 paper's second stage: what pruning can reach, and what the labeller makes of it."""

from collections.abc import Sequence
from typing import NamedTuple

from discourse_book.study.measures.cases import Case, share
from discourse_core.corpora.corpus import Part
from discourse_core.document import EXPLICIT, Document, Relation
from discourse_core.english.arguments import ArgumentLabeller
from discourse_core.english.connectives import Tokens, form, scan
from discourse_core.english.pruning import can_rebuild, prune, words_of
from discourse_core.evaluation.intervals import Estimate
from discourse_core.evaluation.reports import LabelReport

SIBLINGS, PREVIOUS, REST = "siblings alone", "+ the previous sentence", "+ the rest of the sentence"
Reach = dict[str, dict[str, Estimate]]  # by kind of candidate, then by argument


class Offered(NamedTuple):
    """A candidate connective of the scan, which need not be a gold one."""

    document: Document
    connective: Tokens


def reach(cases: Sequence[Case], matching: str = "contained", rebuild_share: float = 1.0) -> Reach:
    """The share of gold arguments that the candidates can rebuild, as more kinds are added."""
    steps = {SIBLINGS: (False, False), PREVIOUS: (True, False), REST: (True, True)}
    found: Reach = {}
    for step, (previous, rest) in steps.items():
        hits: dict[str, list[bool]] = {"Arg1": [], "Arg2": []}
        for case in cases:
            candidates = prune(case.document, case.connective, previous, rest)
            for name, tokens in case.arguments.items():
                hits[name].append(
                    can_rebuild(case.document, tokens, candidates, rebuild_share, matching)
                )
        found[step] = {name: share(cases, column) for name, column in hits.items()}
    return found


def label_candidates(labeller: ArgumentLabeller, part: Part) -> LabelReport:
    """Table 2: the labels of the candidates of gold connectives, whatever pruning has lost."""
    gold, said, documents = [], [], []
    for document, connective, candidates, labels in labeller.examples(part):
        gold += labels
        said += [label for label, _ in labeller.label(document, connective, candidates)]
        documents += [document.id] * len(labels)
    return LabelReport(gold, said, documents)


def share_of_label(report: LabelReport, label: str) -> Estimate:
    """The share of a report's items whose gold label is this one."""
    return report.bootstrap.share(report.documents, report.gold == label)


def _right(case: Case, found: tuple[Tokens, Tokens]) -> list[bool]:
    return [
        words_of(case.document, mine) == words_of(case.document, gold)
        for mine, gold in zip(found, case.arguments.values(), strict=True)
    ]


def exact_arguments(labeller: ArgumentLabeller, cases: Sequence[Case]) -> dict[str, Estimate]:
    """How often whole arguments come out right, punctuation aside."""
    right = [_right(case, labeller.find(case.document, case.connective)) for case in cases]
    return {
        "Arg1 exact": share(cases, (arg1 for arg1, _ in right)),
        "Arg2 exact": share(cases, (arg2 for _, arg2 in right)),
        "both exact": share(cases, map(all, right)),
    }


def mistakes(labeller: ArgumentLabeller, cases: Sequence[Case]) -> list[tuple[Case, Relation]]:
    """The cases in which the labeller finds two arguments, but not the right two."""
    wrong = []
    for case in cases:
        found = labeller.find(case.document, case.connective)
        if all(found) and not all(_right(case, found)):
            arg1, arg2 = map(case.document.spans, found)
            wrong.append((case, Relation(EXPLICIT, (), arg1, arg2, case.relation.connective)))
    return wrong


def argument_places(cases: Sequence[Case]) -> dict[str, dict[str, Estimate]]:
    """The share of each argument that has words before, in and after its connective's sentence."""
    places = {}
    for name in "Arg1", "Arg2":
        touched = [case.sentences(case.arguments[name]) for case in cases]
        home = [case.sentences(case.connective) for case in cases]
        both = list(zip(touched, home, strict=True))
        places[name] = {
            "an earlier one": share(cases, (min(t, default=min(h)) < min(h) - 1 for t, h in both)),
            "the previous sentence": share(cases, (min(h) - 1 in t for t, h in both)),
            "its own sentence": share(cases, (bool(t & h) for t, h in both)),
            "a later one": share(cases, (max(t, default=0) > max(h) for t, h in both)),
        }
    return places


def offered(part: Part, known: Sequence[Case]) -> list[Offered]:
    """Everything that the scan offers in a part, given the connectives of the known cases."""
    forms = {form(case.document, case.connective) for case in known}
    return [Offered(d, tuple(node.tokens)) for d in part.documents for node in scan(d, forms)]


def overlapping(connectives: Sequence[Case] | Sequence[Offered]) -> Estimate:
    """The share of connectives that one of their own candidates overlaps."""
    hits = (
        any(set(c.connective) & set(found.tokens) for found in prune(c.document, c.connective))
        for c in connectives
    )
    return share(connectives, hits)
