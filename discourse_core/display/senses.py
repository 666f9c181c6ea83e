"""What each sense means, in plain words."""

import re

from discourse_core.corpora.senses import under_class

# By the role that the last level names: {0} is the argument that has the role, and {1} the other.
_ROLES = {
    "reason": "{0} gives the reason for {1}",
    "earlier": "{0} happens before {1}",
    "cond": "{1} holds if {0} does",
    "negcond": "{1} holds unless {0} does",
    "goal": "{0} is the purpose of {1}",
    "denier": "{0} holds, although {1} would lead one to expect otherwise",
    "detail": "{0} says in more detail what {1} says",
    "instance": "{0} is an example of {1}",
    "manner": "{0} says how {1} is done",
    "subst": "{0} holds instead of {1}",
    "except": "{0} is an exception to {1}",
    "excpt": "{0} is an exception to {1}",
    "progr": "{0} goes a step further than {1}",
    "backgr": "{0} gives the background to {1}",
}
_LEVELS = {
    "temporal": "the two are related in time",
    "asynchronous": "one happens before the other",
    "precedence": "Arg1 happens first, and then Arg2",
    "succession": "Arg1 happens after Arg2",
    **dict.fromkeys(("synchronous", "synchrony"), "the two happen at the same time"),
    "contingency": "one causes the other, or depends on it",
    **dict.fromkeys(("cause", "causation"), "one causes the other"),
    "reason": "Arg2 gives the reason for Arg1",
    "result": "Arg2 is the result of Arg1",
    "negresult": "Arg1 keeps Arg2 from happening",
    **dict.fromkeys(("condition", "conditional"), "one holds if the other does"),
    "negative-condition": "one holds unless the other does",
    "purpose": "one is the purpose of the other",
    "comparison": "the two are compared",
    "contrast": "the two are set side by side, to show how they differ",
    "similarity": "the two are set side by side, to show how they are alike",
    "concession": "one holds, although the other would lead one to expect otherwise",
    "expansion": "one adds to the other",
    "conjunction": "Arg2 adds a further point to Arg1",
    **dict.fromkeys(("disjunction", "alternative"), "the two are alternatives"),
    **dict.fromkeys(("equivalence", "restatement"), "the two say the same in other words"),
    **dict.fromkeys(("substitution", "chosen alternative"), "one holds instead of the other"),
    "level-of-detail": "one says in more detail what the other says",
    "instantiation": "one is an example of the other",
    "exception": "one is an exception to the other",
    "manner": "one says how the other is done",
    "progression": "one goes a step further than the other",
    "entrel": "the two are about the same person or thing, and have no other link",
    "norel": "the two are next to each other, and are not related",
    "hypophora": "Arg1 asks a question, and Arg2 answers it",
}


def explain(sense: str) -> str:
    """A sentence for the deepest level of the sense that we know, or "" if we know none.

    >>> from discourse_core.display.senses import explain
    >>> explain("Comparison.Concession.Arg1-as-denier")
    'Arg1 holds, although Arg2 would lead one to expect otherwise.'
    >>> explain("contingency.cause.reason-first")
    'The first unit gives the reason for the second.'
    """
    levels = re.sub(r"\+\w+", "", under_class(sense).lower()).split(".")
    for level in reversed(levels):
        words = _with_role(level) or _LEVELS.get(level)
        if words:
            return f"{words[0].upper()}{words[1:]}."
    return ""


def _with_role(level: str) -> str:
    holders = {
        r"arg1-as-(\w+)": ("Arg1", "Arg2"),
        r"arg2-as-(\w+)": ("Arg2", "Arg1"),
        r"(\w+)-first": ("the first unit", "the second"),
        r"(\w+)-after": ("the second unit", "the first"),
    }
    for pattern, names in holders.items():
        if found := re.fullmatch(pattern, level):
            return _ROLES.get(found[1], "").format(*names)
    return ""
