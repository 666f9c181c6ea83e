"""The boxes that say where a page's figures come from, and what became of a claim."""

from typing import Any

from discourse_core.display.html import BLUE, GREEN, GREY, ORANGE, PINK, Html, box, escape
from discourse_core.display.tables import draw_table
from discourse_core.study.claims import CLAIMS

SAMPLE_NOTICE = (
    "This ran on the bundled sample: a few model-written, model-labelled clauses, recombined. "
    "Its scores say nothing about real text, and no verdict is drawn from them."
)
ORIGINALS = {"en": "PDTB 2", "zh": "HIT-CDTB"}
COLOURS = {"holds": GREEN, "fails": PINK, "inconclusive": GREY, None: ORANGE}


def source_notice(corpus: dict[str, Any]) -> Html:
    name, original = escape(corpus["name"]), ORIGINALS[corpus["language"]]
    if corpus["source"] == "sample":
        return box("Sample data.", SAMPLE_NOTICE, ORANGE)
    if corpus["source"] == "open":
        return box(
            f"Data: {corpus['name']}.",
            f"It stands in for the paper's {original}, so our figures test the paper's claims and "
            "do not reproduce its numbers. Brackets are 95% intervals.",
            BLUE,
        )
    return box("Your corpus.", f"This ran on {name}. Brackets are 95% intervals.", BLUE)


def draw_judgement(key: str, judged: dict[str, Any]) -> Html:
    verdict, checks = judged["verdict"], judged["checks"]
    title = f"Claim {key}: {verdict}." if verdict else f"Claim {key}: no verdict on the sample."
    table = {
        "caption": f"The paper's evidence: {CLAIMS[key].evidence} Ours:",
        "columns": [["ours"], ["claimed"], ["check"]],
        "rows": [check["what"] for check in checks],
        "cells": [[check["estimate"], check["claimed"], check["outcome"]] for check in checks],
    }
    return box(title, escape(CLAIMS[key].statement), COLOURS[verdict]) + draw_table(table)
