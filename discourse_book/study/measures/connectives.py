"""The 2015 paper's first stage: what the scan offers, and how its candidates are judged."""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from discourse_core.corpora.corpus import Part
from discourse_core.corpora.inventory import PDTB2
from discourse_core.english.connectives import ConnectiveClassifier, form, gold_connective, scan
from discourse_core.evaluation.intervals import Bootstrap, Estimate
from discourse_core.evaluation.reports import LabelReport


class Scanned(NamedTuple):
    relations: int
    listed: float  # the share whose connective is on the list
    found: int
    recall: Estimate
    missed: Counter[str]

    def row(self) -> dict[str, Any]:
        return {
            "explicit relations": self.relations,
            "on the list": self.listed,
            "found by the scan": self.found,
            "share found": self.recall,
        }


def scan_recall(part: Part, forms: Collection[str], inventory: str = "train") -> Scanned:
    """Table 1: the explicit relations whose connective is among the scan's candidates."""
    offered = {d.id: {tuple(node.tokens) for node in scan(d, forms)} for d in part.documents}
    gold = [(d, gold_connective(d, r, inventory)) for d, r in part.flat() if r.explicit]
    hits = [tokens in offered[document.id] for document, tokens in gold]
    words = [form(document, tokens) for document, tokens in gold]
    return Scanned(
        len(gold),
        sum(found in forms for found in words) / len(gold),
        sum(hits),
        Bootstrap(offered).share([document.id for document, _ in gold], hits),
        Counter(found or "(no span)" for found, hit in zip(words, hits, strict=True) if not hit),
    )


def judge_candidates(classifier: ConnectiveClassifier, part: Part) -> LabelReport:
    """The classifier alone, on the candidates that the scan offers. A connective is ``True``."""
    documents, nodes, gold = zip(*classifier.examples(part), strict=True)
    said = classifier.judge(list(zip(documents, nodes, strict=True)))
    return LabelReport(gold, said, [document.id for document in documents])


def usual_answer(classifier: ConnectiveClassifier, train: Part, like: LabelReport) -> LabelReport:
    """The baseline that gives each candidate of a report the more frequent answer in training."""
    usual = Counter(gold for *_, gold in classifier.examples(train)).most_common(1)[0][0]
    return LabelReport(like.gold, [usual] * len(like.gold), like.documents)


def accuracy_by_word(
    classifier: ConnectiveClassifier, part: Part, reports: Mapping[str, LabelReport], top: int = 8
) -> dict[str, dict[str, Estimate]]:
    """Each report's accuracy on the candidates that spell one of the most frequent connectives."""
    candidates = [(form(d, node.tokens), gold) for d, node, gold in classifier.examples(part)]
    # Only words of the public list are named, since a user's corpus stays private.
    frequent = Counter(words for words, gold in candidates if gold and words in PDTB2)
    members = {
        word: [words == word for words, _ in candidates] for word, _ in frequent.most_common(top)
    }
    return {
        name: {f"{word} ({sum(rows)})": report.accuracy_on(rows) for word, rows in members.items()}
        for name, report in reports.items()
    }
