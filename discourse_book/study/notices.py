"""The boxes that say where a page's figures come from, and what became of a claim."""

from typing import Any

from discourse_book.display.tables import draw_table
from discourse_book.study.claims import JUDGED, KINDS, QUESTIONS
from discourse_book.study.deciding import Decided, deciding, figure, in_words, what_tips
from discourse_book.study.verdicts import DEFAULT, DEPENDS, WORDS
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
    """The verdict, the checks behind it, and the figure that decides it under each reading."""
    decided = deciding(judged)
    caption = f"Under {DEFAULT}: {decided[DEFAULT].verdict}." if len(decided) > 1 else "Our rerun."
    drawn = _draw_verdict(key, judged) + _draw_checks(caption, judged["checks"])
    if len(decided) > 1:
        drawn += _draw_readings(decided)
    return drawn


def _draw_verdict(key: str, judged: dict[str, Any]) -> Html:
    claim, verdict = JUDGED[key], judged["verdict"]
    name = "Our question" if key in QUESTIONS else "Claim"
    body = escape(claim.statement)
    if key not in QUESTIONS:
        body += f" <small>({escape(claim.place)}; {KINDS[claim.kind]}.)</small>"
    notes = {"Printed": claim.evidence}
    if verdict:
        label = "Deciding figure, by default" if judged.get("readings") else "Deciding figure"
        notes[label] = in_words(deciding(judged)[DEFAULT])
        notes["What tips it"] = " ".join(what_tips(judged))
        if verdict != WORDS[claim.kind].all:
            notes["Why"] = claim.obstacle
    for label, note in notes.items():
        if note:
            body += f'<div style="margin-top:.4em"><em>{label}:</em> {escape(note)}</div>'
    title = f"{name} {key}: {verdict or 'no verdict on the sample'}."
    return box(title, body, _colour(claim.kind, verdict))


def _draw_checks(caption: str, checks: list[dict[str, Any]]) -> Html:
    return draw_table(
        {
            "caption": caption,
            "columns": [["found"], ["needed"], ["met?"]],
            "rows": [check["what"] for check in checks],
            "cells": [[figure(c), c["claimed"], MET.get(c["outcome"])] for c in checks],
        }
    )


def _draw_readings(decided: dict[str, Decided]) -> Html:
    """A row for each deciding figure. If one check decides them all, the caption names it."""
    rows = [(title, each.verdict, c) for title, each in decided.items() for c in each.checks]
    first, *others = dict.fromkeys(check["what"] for _, _, check in rows)
    caption = "The deciding figure under each reading"
    return draw_table(
        {
            "caption": f"{caption}." if others else f"{caption}: {first}.",
            "columns": [["found"], ["met?"], ["verdict"]],
            "rows": [f"{title}: {check['what']}" if others else title for title, _, check in rows],
            "cells": [[figure(check), MET[check["outcome"]], word] for _, word, check in rows],
        }
    )


def _colour(kind: str, verdict: str | None) -> str:
    words = WORDS[kind]
    return {words.some: BLUE, words.none: PINK, words.all: GREEN, DEPENDS: ORANGE}.get(
        verdict or "", GREY
    )
