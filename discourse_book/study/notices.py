"""The boxes that say where a page's figures come from, and what became of a claim."""

from typing import Any

from discourse_book.display.tables import draw_table
from discourse_book.study.claims import JUDGED, KINDS, QUESTIONS
from discourse_book.study.verdicts import DEFAULT, DEPENDS, WORDS, tipping
from discourse_core.display.html import BLUE, GREEN, GREY, ORANGE, PINK, Html, box, escape
from discourse_core.text.languages import LANGUAGES

SAMPLE_NOTICE = (
    "This ran on the bundled sample: a few model-written, model-labelled clauses, recombined. "
    "Its scores say nothing about real text, and no verdict is drawn from them."
)
MET = {"holds": "yes", "fails": "no", "inconclusive": "unclear"}


def source_notice(corpus: dict[str, Any]) -> Html:
    name, original = escape(corpus["name"]), LANGUAGES[corpus["language"]].original_corpus
    if corpus["source"] == "sample":
        return box("Sample data.", SAMPLE_NOTICE, ORANGE)
    if corpus["source"] == "open":
        return box(
            f"Data: {corpus['name']}.",
            f"This open corpus stands in for the licensed {original}, so its figures will differ "
            "from those printed for that one. Brackets are 95% intervals.",
            BLUE,
        )
    return box("Your corpus.", f"This ran on {name}. Brackets are 95% intervals.", BLUE)


def draw_judgement(key: str, judged: dict[str, Any]) -> Html:
    """The verdict, the checks behind it, and what the other readings make of it."""
    claim, verdict = JUDGED[key], judged["verdict"]
    name = "Our question" if key in QUESTIONS else "Claim"
    body = escape(claim.statement)
    if key not in QUESTIONS:
        body += f" <small>({escape(claim.place)}; {KINDS[claim.kind]}.)</small>"
    title = f"{name} {key}: {verdict or 'no verdict on the sample'}."
    if claim.evidence:
        body += f"<br><small>Printed: {escape(claim.evidence)}</small>"
    drawn = box(title, body, _colour(claim.kind, verdict))
    tipped = tipping(judged)
    caption = f"Under {DEFAULT}: {judged['by default']}." if tipped else "Our rerun."
    drawn += _draw_checks(caption, judged["checks"])
    for other in dict.fromkeys(judged["readings"][name]["verdict"] for name in tipped):
        first, *alike = (name for name in tipped if judged["readings"][name]["verdict"] == other)
        caption = f"Under “{first}”: {other}."
        if alike:
            caption += f" Likewise: {'; '.join(alike)}."
        drawn += _draw_checks(caption, judged["readings"][first]["checks"])
    if verdict and (same := [name for name in judged.get("readings", ()) if name not in tipped]):
        note = f"Other readings with the same verdict as the default: {'; '.join(same)}."
        drawn += Html(f"<p><small>{escape(note)}</small></p>")
    return drawn


def _draw_checks(caption: str, checks: list[dict[str, Any]]) -> Html:
    return draw_table(
        {
            "caption": caption,
            "columns": [["found"], ["needed"], ["met?"]],
            "rows": [check["what"] for check in checks],
            "cells": [[c["estimate"], c["claimed"], MET.get(c["outcome"])] for c in checks],
        }
    )


def _colour(kind: str, verdict: str | None) -> str:
    words = WORDS[kind]
    return {words.some: BLUE, words.none: PINK, words.all: GREEN, DEPENDS: ORANGE}.get(
        verdict or "", GREY
    )
