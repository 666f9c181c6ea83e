"""Every self-check, against right answers written in several ways and plausible wrong ones."""

import math
import statistics
from collections import Counter
from fractions import Fraction
from functools import reduce
from itertools import count, pairwise

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.metrics import accuracy_score, cohen_kappa_score, f1_score

from discourse_book.course.checks import check
from discourse_book.course.exercises import EXERCISES
from discourse_book.course.exercises.kinds import Function
from discourse_core import DiscourseError


def agreed(a, b):
    return sum(x == y for x, y in zip(a, b, strict=True)) / len(a)


def beyond(chance, a, b):
    return (agreed(a, b) - chance) / (1 - chance)


def greedy(ranked):
    while ranked:  # uses up its argument
        best = ranked.pop(0)
        yield list(best)
        ranked[:] = [pair for pair in ranked if not set(pair) & set(best)]


def once(ranked, clash):
    return reduce(
        lambda kept, p: kept if any(clash(p, k) for k in kept) else [*kept, p], ranked, []
    )


def levels(nodes):
    return (
        [n.label for n in nodes] + levels([c for n in nodes for c in n.children]) if nodes else []
    )


def beside(node, step=1):
    if not node.parent:
        return []
    return [c.label for c in node.parent.children[::step] if c is not node] + beside(
        node.parent, step
    )


def leaves(tree):
    return (tree,) if isinstance(tree, int) else leaves(tree[0]) + leaves(tree[1])


def joins(tree):
    return set() if isinstance(tree, int) else {leaves(tree)} | joins(tree[0]) | joins(tree[1])


def moves(tree, after=True):
    if isinstance(tree, int):
        return ["shift"]
    below = moves(tree[0], after) + moves(tree[1], after)
    return [*below, "reduce"] if after else ["reduce", *below]


def patient(scores, patience, better=lambda a, b: a > b):
    best, waited = 0, 0
    for at in range(1, len(scores)):
        best, waited = (at, 0) if better(scores[at], scores[best]) else (best, waited + 1)
        if waited == patience:
            break
    return best + 1


def total(p, name, class_of=None):
    return sum(v for k, v in p.items() if (class_of[k] if class_of else k.split(".")[0]) == name)


TREE = ["shift"] * 3 + ["reduce NS condition", "reduce SN cause", "shift", "reduce NN sequence"]

# fmt: off
ANSWERS = {  # (right, wrong)
    "arg2": (["It was late", " it was  late, ", "“it was late.”", ["it", "was", "late"]], ["Since it was late", "we took a taxi", "late", 2]),
    "discourse uses": ([[3, 2], {2, 3}, (2, 3), ["2", "3"], "2 and 3", np.array([2, 3])], [[1, 2], [2], [1, 2, 3, 4], 2, [2.5, 3]]),
    "english links": ([["yet", "Although ... still"], {("although", "still"), "yet"}, "although-still, yet"], [["although...yet", "still"], ["although...still"], ["although", "yet", "still"]]),
    "kept markers": (
        [["因为...所以", "也"], ("因為……所以", "也"), [("因为", "所以"), "也"], ["yīnwèi suǒyǐ", "ye"], "因为。。。所以、也"],
        [["也", "因为…所以"], ["因为", "所以", "也"], ["因为…所以"], ["所以…因为", "也"], ["因为…所以", "所以", "也"]],
    ),
    "softmax": ([softmax, lambda s: (round(math.exp(x) / sum(map(math.exp, s)), 3) for x in s)], [np.exp, lambda s: softmax(s[::-1]), lambda s: sorted(softmax(s), reverse=True), lambda s: softmax(np.abs(s))]),
    "unsure": ([lambda p, m: np.sort(np.array(p)[np.array(p) < m]), lambda p, m: filter(m.__gt__, sorted(p))], [lambda p, m: sorted(x for x in p if x <= m), lambda p, m: [x for x in p if x < m], lambda p, m: sorted({x for x in p if x < m}), lambda p, m: sorted(x for x in p if x < 0.5)]),
    "kappa": (
        [cohen_kappa_score, lambda a, b: beyond(sum(a.count(x) * b.count(x) for x in set(b)) / len(a) ** 2, a, b), lambda a, b: Fraction(cohen_kappa_score(a, b))],
        [agreed, lambda a, b: beyond(1 / len({*a, *b}), a, b), lambda a, b: beyond(0.5, a, b), lambda a, b: max(0, cohen_kappa_score(a, b)), lambda a, b: beyond(sum(n * dict(Counter(b))[x] for x, n in Counter(a).items()) / len(a) ** 2, a, b), lambda a, b: cohen_kappa_score(a, b, labels=["a", "b", "c"])],
    ),
    "has negation": ([lambda a, b: [bool({"不", "没"} & set(u)) for u in (a, b)], lambda *u: tuple(min(1, x.count("不") + x.count("没")) for x in u)], [lambda *u: [x.count("不") + x.count("没") for x in u], lambda *u: [("不" in x) + ("没" in x) for x in u], lambda *u: [0, 0], lambda *u: ["不" in x for x in u], lambda a, b: ["不" in a or "没" in a, not ("不" in a or "没" in a)]]),
    "majority": ([lambda a, b: np.mean(np.array(b) == Counter(a).most_common(1)[0][0]), lambda a, b: Fraction(b.count(max(a, key=a.count)), len(b))], [lambda a, b: b.count(statistics.mode(b)) / len(b), lambda a, b: b.count(a[1]) / len(b), lambda a, b: b.count(statistics.mode(a))]),
    "pair once": ([greedy, lambda r: set(once(r, lambda p, k: set(p) & set(k)))], [lambda r: [r[0], r[-1]], lambda r: r[::2], lambda r: once(r, lambda p, k: p[0] == k[0] or p[1] == k[1]), lambda r: once(r[::-1], lambda p, k: set(p) & set(k))]),
    "weighted mean": ([lambda s, c: np.average(s, weights=c), lambda s, c: round(np.dot(s, c) / sum(c), 3)], [lambda s, c: np.mean(s), np.dot, lambda s, c: np.dot(s, c) / len(c)]),
    "pmi": ([lambda b, x, y, n: np.log(b / n) - np.log(x / n) - np.log(y / n), lambda b, x, y, n: math.log(b * n / x / y)], [lambda b, x, y, n: math.log2(b * n / x / y), lambda b, x, y, n: math.log(b * n / x / x), lambda b, x, y, n: b * n / x / y]),
    "text order": ([lambda r, f: ["reason-after", "reason-first"][(r == 1) == f], lambda r, f: "Reason first" if (r == 2) != f else "reason_after"], [lambda r, f: "reason-after" if r == 2 and f else "reason-first", lambda r, f: "reason-first" if r == 1 else "reason-after", lambda r, f: f]),
    "macro f1": ([lambda g, p: f1_score(g, p, labels=sorted(set(g)), average="macro"), lambda g, p: np.mean([2 * list(zip(g, p, strict=True)).count((c, c)) / (g + p).count(c) for c in set(g)])], [accuracy_score, lambda g, p: f1_score(g, p, average="macro"), lambda g, p: f1_score(g, p, average="weighted")]),
    "backoff": ([lambda p: max({k.split(".")[0] for k in p}, key=lambda c: total(p, c)), lambda p: max(p, key=lambda k: total(p, k.split(".")[0])).split(".")[0].title()], [lambda p: max(p, key=p.get).split(".")[0], lambda p: statistics.mode(k.split(".")[0] for k in p), lambda p: max(p, key=lambda k: total(p, k.split(".")[0]))[0]]),
    "level order": ([lambda r: levels([r]), lambda r: (n.label for n in r.level_order())], [lambda r: levels([r])[1:], lambda r: list(r.level_order()), lambda r: [n.label for n in sorted(r.level_order(), key=lambda n: n.tokens.start)]]),
    "siblings": ([beside, lambda n: tuple(beside(n))], [lambda n: beside(n, -1), lambda n: beside(n)[::-1], lambda n: beside(n)[:3]]),
    "filter": ([lambda p, u: {i for i, (a, b) in enumerate(pairwise(p)) if a == b and u.isdisjoint([i, i + 1])}, lambda p, u: [i for i in np.flatnonzero(np.diff(p) == 0) if i not in u and i + 1 not in u]], [lambda p, u: [i for i in range(len(p) - 1) if not u & {i, i + 1}], lambda p, u: [i for i in range(len(p) - 1) if p[i] == p[i + 1] and i not in u], lambda p, u: []]),
    "rare senses": ([lambda c, m: 1 - sum(n for n in c.values() if n < m * sum(c.values())) / sum(c.values()), lambda c, m: sum(s for n in c.values() if (s := n / sum(c.values())) >= m)], [lambda c, m: sum(s for n in c.values() if (s := n / sum(c.values())) > m), lambda c, m: 1 - min(c.values()) / sum(c.values()), lambda c, m: 1]),
    "pipeline": ([np.prod, lambda s: math.exp(sum(map(math.log, s)))], [min, np.mean, lambda s: math.prod(s[:3])]),
    "one to one": ([lambda g, p: sum(min(g.count(x), p.count(x)) for x in set(g)), lambda g, p: float(len([g.remove(x) for x in p if x in g]))], [lambda g, p: len(set(g) & set(p)), lambda g, p: sum(x in g for x in p), lambda g, p: sum(x in p for x in g)]),
    "worth adding": ([lambda p, c, t: 2 * (c + p) / (t + 1) > 2 * c / t, lambda p, c, t: np.float64(p * t) >= c, lambda p, c, t: int(p > c / t)], [lambda p, c, t: p > 2 * c / t, lambda p, c, t: p > 0.5, lambda p, c, t: p - c / t, lambda p, c, t: 0.2 < p < 0.3]),
    "early stopping": ([patient, lambda s, p: np.int64(patient(s, p))], [lambda s, p: np.argmax(s) + 1, lambda s, p: patient(s, p) - 1, lambda s, p: patient(s, p + 1), lambda s, p: patient(s, p, lambda a, b: a < b)]),
    "adapter size": ([lambda i, o, r: i * r + r * o, lambda i, o, r: np.zeros((i + o, r)).size], [lambda i, o, r: i * o, lambda i, o, r: 2 * i * r, lambda i, o, r: i * r * o]),
    "connective vote": ([lambda p, k: max(k.values(), key=lambda c: total(p, c, k)), lambda p, k: k[max(p, key=lambda w: total(p, k[w], k))].upper()], [lambda p, k: k[max(p, key=p.get)], lambda p, k: max(p, key=p.get), lambda p, k: "cause"]),
    "remove bias": ([lambda s, u: np.divide(s, u) / np.divide(s, u).sum(), lambda s, u: softmax(np.log(s) - np.log(u))], [np.divide, np.subtract, lambda s, u: np.multiply(s, u) / np.dot(s, u)]),
    "build a tree": ([TREE, tuple(a.upper() for a in TREE), [a.replace(" ", "-") for a in TREE], ", ".join(TREE)], [TREE[:-1], [a.replace("SN", "NS") for a in TREE], [a.split()[0] for a in TREE], sorted(TREE, reverse=True)]),
    "tree to actions": ([moves, lambda t: tuple(m.upper() for m in moves(t))], [lambda t: moves(t, after=False), lambda t: sorted(moves(t), reverse=True), lambda t: moves(t)[:-1]]),
    "parseval": ([lambda g, p: len(joins(g) & joins(p)) / len(joins(p)), lambda g, p: 1 - len(joins(g) ^ joins(p)) / (2 * len(joins(g)))], [lambda g, p: float(g == p), lambda g, p: len(joins(g) & joins(p)) / len(joins(g) | joins(p)), lambda g, p: len(joins(g) & joins(p)) / len(leaves(g))]),
}
# fmt: on


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", EXERCISES)
def test_right_answers_pass_and_wrong_ones_fail(name):
    right, wrong = ANSWERS[name]
    assert [repr(check(name, answer)) for answer in right] == ["Correct."] * len(right)
    assert not [at for at, answer in enumerate(wrong) if check(name, answer)]


@pytest.mark.parametrize("name", EXERCISES)
def test_each_expected_mistake_gets_its_own_hint(name):
    for hint, mistake in EXERCISES[name].mistakes.items():
        assert check(name, mistake).message.endswith(hint)


@pytest.mark.parametrize("name", EXERCISES)
def test_an_odd_answer_is_refused_with_no_crash_and_no_false_hint(name):
    odd = [None, ..., "", [], {}, [[1], [2, 3]], object(), math.nan, 1j, np.eye(2), [None], "²"]
    functions = [lambda: 1, lambda *_: 1 / 0, lambda *_: count(), *(lambda *_, v=v: v for v in odd)]
    exercise = EXERCISES[name]
    for answer in odd + functions if isinstance(exercise, Function) else odd:
        outcome = check(name, answer)
        assert not outcome and not any(hint in outcome.message for hint in exercise.mistakes)


def test_only_the_failing_case_prints(capsys):
    check("pipeline", lambda shares: print(shares) or shares[0] * 0.4)
    assert capsys.readouterr().out == "[0.5]\n"


def test_a_mistyped_name_is_explained():
    with pytest.raises(DiscourseError, match="Did you mean 'kappa'"):
        check("kapa", None)
