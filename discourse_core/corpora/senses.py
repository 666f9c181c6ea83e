"""Sense inventories, and the spelling of senses."""

import re
import unicodedata

from discourse_core.document import CLASSES

SHARED_TASK_ENGLISH = (
    "Temporal.Asynchronous.Precedence",
    "Temporal.Asynchronous.Succession",
    "Temporal.Synchrony",
    "Contingency.Cause.Reason",
    "Contingency.Cause.Result",
    "Contingency.Condition",
    "Comparison.Contrast",
    "Comparison.Concession",
    "Expansion.Conjunction",
    "Expansion.Instantiation",
    "Expansion.Restatement",
    "Expansion.Alternative",
    "Expansion.Alternative.Chosen alternative",
    "Expansion.Exception",
    "EntRel",
)
# The Chinese Discourse Treebank's senses are flat. Placing them under the classes is our choice.
CDTB_CLASSES = {
    "Temporal": "Temporal",
    **dict.fromkeys(("Causation", "Conditional", "Purpose"), "Contingency"),
    "Contrast": "Comparison",
    **dict.fromkeys(("Alternative", "Conjunction", "Expansion", "Progression"), "Expansion"),
}
SHARED_TASK_CHINESE = (*CDTB_CLASSES, "EntRel")
_SPELLINGS = {"entrel": "EntRel", "norel": "NoRel", "cmparison": "Comparison"}
_ROLES = {
    "reason": "arg2-as-reason",
    "result": "arg1-as-reason",
    "precedence": "arg1-as-earlier",
    "succession": "arg2-as-earlier",
}


def spell(sense: str) -> str:
    """One spelling for a sense, whatever its letter case and stray spaces.

    >>> spell(" EXPANSION.level-of-detail. ARG2-AS-DETAIL")
    'Expansion.Level-of-detail.Arg2-as-detail'
    """
    visible = re.sub(r"[\s\x00-\x1f]+", " ", unicodedata.normalize("NFKC", sense))
    levels = (level.strip().lower() for level in visible.split("."))
    return ".".join(_SPELLINGS.get(level, level.capitalize()) for level in levels if level)


def split_senses(cell: str) -> list[str]:
    """The senses that someone typed in one cell, whatever they put between them.

    >>> split_senses("Temporal.Synchronous, expansion.conjunction or Comparison.Contrast")
    ['Temporal.Synchronous', 'Expansion.Conjunction', 'Comparison.Contrast']
    """
    next_class = rf"(?=(?:{'|'.join(CLASSES)}|entrel)\b)"
    pieces = re.split(
        rf"(?i)[;,|/\n；，、]|(?:\s+and|\s+or|\s*[&+])?(?:\s+|(?<=[&+])){next_class}", cell
    )
    return [sense for sense in map(spell, pieces) if sense]


def under_class(sense: str) -> str:
    """A Chinese Discourse Treebank sense with its class in front. Any other sense is unchanged."""
    return f"{CDTB_CLASSES[sense]}.{sense}" if CDTB_CLASSES.get(sense, sense) != sense else sense


def has_class(sense: str) -> bool:
    """Whether the sense lies under one of the four top-level classes."""
    return sense.lower().partition(".")[0] in CLASSES


def in_text_order(sense: str, arg1_first: bool) -> str:
    """Restate a sense by text order, as the 2016 paper does, and not by argument number.

    >>> in_text_order("Contingency.Cause.Reason", arg1_first=False)
    'contingency.cause.reason-first'
    """
    levels = sense.lower().split(".")
    if len(levels) == 3:
        third = re.sub(r"\+(belief|speechact)", "", levels[2])
        levels[2] = _ROLES.get(third, third)
        if found := re.fullmatch(r"arg([12])-as-(.+)", levels[2]):
            first = (found[1] == "1") == arg1_first
            levels[2] = f"{found[2]}-{'first' if first else 'after'}"
    return ".".join(levels)
