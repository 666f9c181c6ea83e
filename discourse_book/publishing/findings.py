"""The study's headline findings, from stored results, for the README and the book's own pages.

Any experiment or figure may be missing: a user's corpus may lack it, or an older file predate it.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from typing import Any

from discourse_book.study.claims import CLAIMS
from discourse_core.display.html import Html
from discourse_core.display.relations import draw_relation
from discourse_core.document import EXPLICIT, Relation, Span

Values = Mapping[str, Mapping[str, Any]]  # each experiment's recorded values

# What users get comes first. A place is an experiment, and then the keys within its values.
TASKS = {
    "English, raw text, test": {
        "improved": "en_raw parser test",
        "small": "en_small raw test",
        "encoder": "en_encoder raw test",
    },
    "English, raw text, unseen genres": {
        "improved": "en_raw parser blind",
        "small": "en_small raw blind",
        "encoder": "en_encoder raw blind",
    },
    "Chinese, raw text, last fold": {
        "improved": "zh_parsing strict_last_fold",
        "small": "zh_parsing small_last_fold",
        "encoder": "zh_network strict_last_fold",
    },
    "English, syntax given, test": {
        "baseline": "en_parser baseline test",
        "our rerun": "en_parser parser test",
        "improved": "en_improved parser test",
    },
    "Chinese, units given, classes": {
        "baseline": "zh_coarse majority",
        "our rerun": "zh_coarse accuracy",
        "improved": "zh_improved accuracy coarse",
        "encoder": "zh_encoder accuracy coarse",
    },
    "Chinese, units given, subtypes": {
        "baseline": "zh_fine majority",
        "our rerun": "zh_fine accuracy",
        "improved": "zh_improved accuracy fine",
        "encoder": "zh_encoder accuracy fine",
    },
}
SYSTEMS = ("our rerun", "improved", "small", "encoder")
HEADLINES = {
    "zh_coarse": "Chinese classes, weighted F1",
    "zh_fine": "Chinese subtypes, weighted F1",
    "en_parser": "English parser F1",
}
# Each verdict as said of one claim and of several, in the order of a summary.
SAID = {
    "carries over": ("carries over to our corpora", "carry over to our corpora"),
    "partly carries over": ("partly carries over", "partly carry over"),
    "does not carry over": ("does not carry over", "do not carry over"),
    "depends": ("depends on how its paper is read", "depend on how the paper is read"),
    "inconclusive": ("is inconclusive", "are inconclusive"),
    "true by construction": ("is true by construction", "are true by construction"),
    "the same here": (
        "describes a corpus, and ours is alike",
        "describe corpora, and ours are alike",
    ),
    "differs here": (
        "describes the paper's corpus, from which ours differs",
        "describe the papers' corpora, from which ours differ",
    ),
}


def look_up(values: Values, place: str) -> dict[str, float] | None:
    """The estimate at a place, if the results have one there."""
    found: Any = values
    for key in place.split():
        found = found.get(key, {})
    return found if "value" in found else None


def _tasks(values: Values) -> dict[str, dict[str, tuple[str, Any]]]:
    """By task and system: an experiment, and its figure. With no test split, dev is reported."""
    tested = any(look_up(values, f"{name} parser test") for name in ("en_raw", "en_parser"))
    split = "test" if tested else "dev"
    found: dict[str, dict[str, tuple[str, Any]]] = defaultdict(dict)
    for task, places in TASKS.items():
        for system, place in places.items():
            if figure := look_up(values, place.replace("test", split)):
                found[task.replace("test", split)][system] = place.split()[0], figure
    return found


def scoreboard(values: Values) -> dict[str, dict[str, Any]]:
    """Each system's score on each task, as series to plot."""
    board = {
        system: {task: own[system][1] for task, own in _tasks(values).items() if system in own}
        for system in ("improved", "small", "encoder", "our rerun", "baseline")
    }
    return {system: scores for system, scores in board.items() if scores}


def score_table(values: Values, recorded: Collection[str] = ()) -> str:
    """The same in Markdown, with a dagger on each figure of an experiment in ``recorded``."""
    rows = [["task", *SYSTEMS], ["---"] * (1 + len(SYSTEMS))]
    for task, own in _tasks(values).items():
        cells = {
            s: f"{f['value']:.3f}" + ("†" if name in recorded else "")
            for s, (name, f) in own.items()
        }
        rows.append([task, *(cells.get(system, "–") for system in SYSTEMS)])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def count_verdicts(judged: Mapping[str, Mapping[str, Any]]) -> str:
    """A sentence on the authors' claims. Our own questions do not count.

    >>> count_verdicts({key: {"verdict": "depends"} for key in ("zh2", "en1", "q1")})
    'Of 2 claims, 2 depend on how the paper is read.'
    """
    counts = Counter(judged[key]["verdict"] for key in CLAIMS if key in judged)
    del counts[None]
    phrases = []
    for verdict in dict.fromkeys([*SAID, *counts]):
        if count := counts[verdict]:
            said = SAID[verdict][count > 1] if verdict in SAID else f"with the verdict “{verdict}”"
            phrases.append(f"{count} {said}")
    return f"Of {counts.total()} claims, {'; '.join(phrases)}." if phrases else ""


def across_readings(values: Values) -> dict[str, dict[str, Any]]:
    """Each headline score under each reading of its paper."""
    found = {title: values.get(name, {}).get("readings") for name, title in HEADLINES.items()}
    return {title: scores for title, scores in found.items() if scores}


def draw_example() -> Html:
    """The relation that opens the book."""
    arg1, connective, arg2 = (Span(0, 14),), (Span(15, 22),), (Span(23, 37),)
    relation = Relation(EXPLICIT, ("Contingency.Cause.Reason",), arg1, arg2, connective)
    return draw_relation("We stayed home because it was raining.", relation)
