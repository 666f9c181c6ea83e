"""The 100 connectives of PDTB 2 (Prasad et al., 2008), and the head of a modified connective."""

from collections.abc import Sequence

PDTB2 = frozenset(
    connective.strip()
    for connective in """
    accordingly, additionally, after, afterward, also, alternatively, although, and, as,
    as a result, as an alternative, as if, as long as, as soon as, as though, as well, because,
    before, before and after, besides, but, by comparison, by contrast, by then, consequently,
    conversely, earlier, either … or, else, except, finally, for, for example, for instance,
    further, furthermore, hence, however, if, if and when, if … then, in addition, in contrast,
    in fact, in other words, in particular, in short, in sum, in the end, in turn, indeed,
    insofar as, instead, later, lest, likewise, meantime, meanwhile, moreover, much as,
    neither … nor, nevertheless, next, nonetheless, nor, now that, on the contrary,
    on the one hand … on the other hand, on the other hand, once, or, otherwise, overall, plus,
    previously, rather, regardless, separately, similarly, simultaneously, since, so, so that,
    specifically, still, then, thereafter, thereby, therefore, though, thus, till, ultimately,
    unless, until, when, when and if, whereas, while, yet
    """.split(",")
)
_HEADS = {c.replace(" …", "") for c in PDTB2} | {"particularly", "upon", "in the mean time"}


def head_of(words: Sequence[str]) -> range:
    """Where the head is: the longest listed connective, the last of equals, or else everything.

    >>> head_of(["Two", "weeks", "after"])
    range(2, 3)
    """
    lowered = [word.lower().strip(",") for word in words]
    for length in range(min(len(words), 8), 0, -1):
        for start in range(len(words) - length, -1, -1):
            if " ".join(lowered[start : start + length]) in _HEADS:
                return range(start, start + length)
    return range(len(words))
