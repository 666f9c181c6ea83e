"""The figures of the CoNLL-2016 shared task's scorer, quirks included, in linear time."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from decimal import ROUND_HALF_UP, Decimal
from operator import attrgetter

from discourse_core.corpora.inventory import head_of
from discourse_core.corpora.records import Record
from discourse_core.corpora.senses import SHARED_TASK_CHINESE, SHARED_TASK_ENGLISH
from discourse_core.evaluation.scorer import MEASURES, SUBSETS, Scores, Tally


def score_official(gold: Sequence[Record], predicted: Sequence[Record]) -> Scores:
    """Score as the shared task did."""
    scores: Scores = {}
    for subset, keep in SUBSETS.items():
        truths, guesses = list(filter(keep, gold)), list(filter(keep, predicted))
        seen = seen_senses(truths)
        found = {m: official_tally(m, truths, guesses, seen).scores() for m in MEASURES}
        precision, recall, f1 = map(_round, found["parser"])
        scores[subset] = found | {"parser": (precision, recall, f1)}
    return scores


def official_tally(
    measure: str, gold: Sequence[Record], predicted: Sequence[Record], seen: set[str]
) -> Tally:
    if measure == "connective":
        return connective_tally(gold, predicted)
    if measure == "parser":
        return parser_tally(gold, predicted, seen)
    # The original compares lists of tokens, so order and repeats count.
    compared = attrgetter("document", *(["arg1", "arg2"] if measure == "arg12" else [measure]))
    matched = Counter(map(compared, gold)) & Counter(map(compared, predicted))
    return Tally(matched.total(), len(predicted), len(gold))


def _round(value: float) -> float:
    return float(Decimal(value).quantize(Decimal("0.0001"), ROUND_HALF_UP))


def valid_senses(gold: Sequence[Record]) -> Collection[str]:
    """The English list if more first senses are on it than on the Chinese one."""
    english = sum(record.senses[0] in SHARED_TASK_ENGLISH for record in gold)
    chinese = sum(record.senses[0] in SHARED_TASK_CHINESE for record in gold)
    chinese -= sum(record.senses[0] == "EntRel" for record in gold)  # counted as English
    return SHARED_TASK_ENGLISH if english > chinese else SHARED_TASK_CHINESE


def connective_tally(gold: Sequence[Record], predicted: Sequence[Record]) -> Tally:
    """A prediction must lie within the gold connective and contain its head."""
    gold, predicted = [r for r in gold if r.explicit], [r for r in predicted if r.explicit]
    by_token = defaultdict(list)
    for p, record in enumerate(predicted):
        for index in record.connective or [-1]:
            by_token[record.document, index].append(p)
    used: set[int] = set()
    for record in gold:
        span = record.connective
        head = {span[at] for at in head_of(record.connective_words) if at < len(span)} or set(span)
        for p in by_token[record.document, min(head, default=-1)]:
            if p not in used and head <= set(predicted[p].connective) <= set(span):
                used.add(p)
                break
    return Tally(len(used), len(predicted), len(gold))


def seen_senses(gold: Sequence[Record], valid: Collection[str] | None = None) -> set[str]:
    """The valid senses that are the first sense of some gold relation."""
    return {record.senses[0] for record in gold} & set(valid or valid_senses(gold))


def parser_tally(gold: Sequence[Record], predicted: Sequence[Record], seen: set[str]) -> Tally:
    counted = [record for record in gold if record.senses[0] in seen]
    guesses = {(r.document, r.arg1, r.arg2): r.senses[0] for r in predicted}  # the last one wins
    correct = total = 0
    for record in counted:
        sense = guesses.get((record.document, record.arg1, record.arg2))
        correct += sense in record.senses
        total += sense in record.senses or sense in seen
    truths = {(r.document, r.arg1, r.arg2) for r in gold}
    for record in predicted:
        if (record.document, record.arg1, record.arg2) not in truths:
            # The original's flaw: a spurious relation with an unseen sense counts as correct.
            correct += record.senses[0] not in seen
            total += record.senses[0] in seen
    return Tally(correct, total, len(counted))
