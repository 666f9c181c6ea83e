"""The PDTB Annotator's menus. It replaces a sense that they lack, so a project brings its own."""

from collections.abc import Iterable

NO_CONNECTIVE = "NONE"  # the tool's own word for it
_ROLES = {
    "Contingency.Condition": "cond",
    "Contingency.Negative-condition": "negcond",
    "Contingency.Purpose": "goal",
    "Comparison.Concession": "denier",
    "Expansion.Exception": "excpt",
    "Expansion.Instantiation": "instance",
    "Expansion.Level-of-detail": "detail",
    "Expansion.Manner": "manner",
    "Expansion.Substitution": "subst",
    "Expansion.Progression": "progr",  # this and the next are TED-CDB's; the rest are PDTB 3's
    "Expansion.Background": "backgr",
}
SENSES = (
    *(f"{sense}.Arg{number}-as-{role}" for sense, role in _ROLES.items() for number in (1, 2)),
    *(
        f"Contingency.Cause{kind}.{role}{kind}"
        for kind in ("", "+Belief", "+SpeechAct")
        for role in ("Reason", "Result")
    ),
    *"""Temporal.Synchronous Temporal.Asynchronous.Precedence Temporal.Asynchronous.Succession
    Contingency.Cause.Negative-result Contingency.Condition+SpeechAct
    Contingency.Negative-purpose.Arg2-as-neggoal
    Contingency.Negative-condition+SpeechAct Comparison.Contrast Comparison.Similarity
    Comparison.Concession+SpeechAct.Arg2-as-denier+SpeechAct Expansion.Conjunction
    Expansion.Disjunction Expansion.Equivalence""".split(),
)
# The features of attribution, which we do not mark. Each menu's first entry is its default.
_ATTRIBUTION = {
    "ConnSource": "Wr Ot Arb",
    "ConnType": "Comm PAtt Ftv Ctrl",
    "ConnPolarity": "Null Neg",
    "ConnDet": "Null Indet",
    "ArgSource": "Inh Wr Ot Arb",
    "ArgType": "Null Comm PAtt Ftv Ctrl",
    "ArgPolarity": "Null Neg",
    "ArgDet": "Null Indet",
}


def tool_spelling(sense: str) -> str:
    """A sense as the tool spells it.

    >>> tool_spelling("Contingency.Cause+speechact.Result+speechact")
    'Contingency.Cause+SpeechAct.Result+SpeechAct'
    """
    sense = sense.replace("+belief", "+Belief").replace("+speechact", "+SpeechAct")
    return sense.replace(".Negresult", ".Negative-result").replace("-as-except", "-as-excpt")


def options_file(senses: Iterable[str], connectives: Iterable[str]) -> str:
    """``Options.cfg``, with these senses beside the usual ones. Dots show a sense's depth."""
    paths = {tuple(sense.split(".")) for sense in (*SENSES, *senses)}
    tree = sorted({path[:depth] for path in paths for depth in range(1, len(path) + 1)})
    menus = {name: ["0", *values.split()] for name, values in _ATTRIBUTION.items()}
    menus["Class"] = ["." * (len(path) - 1) + path[-1] for path in tree]
    menus["Conn"] = [NO_CONNECTIVE, *connectives]
    return "".join(
        "\n".join([f"#### {name} ####", *entries, "#" * 20, ""]) for name, entries in menus.items()
    )
