"""Open models of format 1, which knew each feature by its place in a list and not by name."""

import json
from itertools import chain
from pathlib import Path
from typing import Any

from discourse_core.learning.features import listed


def name_features(model: dict[str, Any]) -> None:
    """Add to a file's header the name of each place, from ``format1.json``, which never changes."""
    names = json.loads(Path(__file__).with_name("format1.json").read_text("utf-8"))

    def name(part: dict[str, Any] | None, *entries: str) -> None:
        if part:
            linear = part.get("linear", part)
            linear |= {"templates": [], "bags": []}
            for key, listing in chain.from_iterable(names[entry].items() for entry in entries):
                target = linear if key in ("templates", "bags") else part
                target[key] = target.get(key, []) + listed(listing)

    if labeller := model["labeller"]:
        labeller["facts"] = listed(names["facts"])
        name(labeller["model"], "labeller")
        name(labeller["links"], "links")
    if parser := model["parser"]:
        stages, tagger = parser["stages"], parser["tagger"] or {"steps": [], "heads": None}
        tree = " with a tree" if parser["syntax"] == "dependencies" or tagger["heads"] else ""
        parser["calibration"]["inputs"] = listed(names["evidence"])
        for number, step in enumerate(tagger["steps"], 1):
            name(step, f"tagger {number}")
        name(tagger["heads"], "heads")
        name(stages["boundaries"], "boundaries" + tree)
        name(stages["connectives"]["model"], "connectives" + tree)
        vectors = ["ranking's vectors"] if parser["encoder"] else []
        for ranker in stages["explicit"], stages["non_explicit"]:
            name(ranker, "ranking" + tree, *vectors)
        for senses in stages["senses"]["models"]:
            name(senses, "senses" + tree)
