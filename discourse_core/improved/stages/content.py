"""What two arguments hold, and what they have in common, as numbers that trees can read."""

import numpy as np

from discourse_core.improved.stages.spans import Candidates
from discourse_core.improved.stages.words import Words, among, count
from discourse_core.learning.arrays import Array, Columns, running_total, spread

CUES = {
    "speakers": "我 我们",
    "hearers": "你 你们",
    "third persons": "他 她 它 他们",
    "demonstratives": "这 这个 这些 这样 这种",
    "copulas": "是",
    "modifiers": "的",
    "negations": "不 没有 没 不是 不会 不能",
    "modals": "会 要 可以 能 应该",
    "linking adverbs": "就 都 也 才 还",
    "verbs of saying": "说 觉得 知道 发现 认为 想 告诉 问",
}
MARKS = {"questions": "?", "colons": ":", "list commas": "、"}


def contents(words: Words, found: Candidates) -> Columns:
    """How many cues and marks of each kind the arguments have, and how alike they are."""
    masks = {kind: among(words.word, cues) for kind, cues in CUES.items()}
    masks |= {kind: among(words.after, marks) for kind, marks in MARKS.items()}
    masks["pauses"] = words.clause[0] == words.index
    totals = {kind: running_total(mask) for kind, mask in masks.items()}
    return {
        **count(totals, "in Arg1", found.start1, found.stop1),
        **count(totals, "in Arg2", found.start2, found.stop2),
        **_repeats(words, found),
        "ratio of lengths": (found.stop1 - found.start1) / (found.stop2 - found.start2),
    }


def _repeats(words: Words, found: Candidates) -> Columns:
    """How much of the later argument was last seen in the earlier one."""
    start, split = np.sort([found.start1, found.start2], axis=0)
    stop = np.maximum(found.stop1, found.stop2)
    row, at = spread(split, stop)
    numbers, nouns = {}, among(words.tag, "n nr ns nz vn v a")
    for name, column in ("words", words.word), ("endings", words.spelling["last1"]):
        seen = last_seen(column)[at]
        repeated = (start[row] <= seen) & (seen < split[row])
        shared = np.bincount(row, repeated, len(found))
        numbers[f"repeated {name}"] = shared
        numbers[f"repeated content {name}"] = np.bincount(row, repeated & nouns[at], len(found))
        numbers[f"likeness of {name}"] = shared / np.sqrt((stop - split) * (split - start) + 1)
    return numbers


def last_seen(column: Array) -> Array:
    """For each place, the nearest earlier one with the same value; else -1.

    >>> last_seen(np.array([7, 8, 7, 7]))
    array([-1, -1,  0,  2])
    """
    order, seen = np.argsort(column, kind="stable"), np.full(len(column), -1)
    seen[order[1:]] = np.where(np.diff(column[order]) == 0, order[:-1], -1)
    return seen
