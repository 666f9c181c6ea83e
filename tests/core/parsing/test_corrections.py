"""A correction is honoured or refused. The texts and the corrections are model-written."""

import csv
import json
import re
from pathlib import Path

import pytest
from writers import write

from discourse_core import DiscourseError, load_corpus
from discourse_core.document import Relation, Span
from discourse_core.parsing.annotator import write_project
from discourse_core.parsing.corrections import load_any
from discourse_core.parsing.parsed import Parsed

TESTS = Path(__file__).parents[2]
TEXT = "We left early because it rained."
ROW = {
    "type": "Explicit", "sense": "Contingency.Cause.Reason", "arg1": "We left early",
    "arg1_offsets": "0..13", "connective": "because", "arg2": "it rained.",
}  # fmt: skip


def corrected(folder, **changes):
    row = {"document": write(folder / "a.txt", TEXT)} | ROW | changes
    with (folder / "a.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([row, row.values()])
    return folder / "a.csv"


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"type": "EntRel", "connective": ""}, "the type is EntRel, but the sense"),
        ({"type": "Implicit", "sense": "EntRel", "connective": ""}, "the type is Implicit"),
        ({"type": "Implicit"}, "has no connective"),
        ({"arg1": "We … left early"}, "at its offsets"),
        ({"arg1_offsets": "0..2;3..13"}, "at its offsets"),
        ({"sense": "Contingency.Cause.Reason, Result"}, "'Result' is not under"),
        ({"sense": ""}, "no sense"),
        ({"arg2": ""}, "an argument is empty"),
    ],
)
def test_half_a_correction_is_refused(tmp_path, changes, message):
    with pytest.raises(DiscourseError, match=f"line 2: .*{message}"):
        load_any(corrected(tmp_path, **changes))


@pytest.mark.parametrize(
    "between", [";", ", ", " / ", "|", " and ", " or ", " ", "\n", " + ", "&", "，"]
)
def test_two_senses_in_one_cell_are_two_senses(tmp_path, between):
    senses = "Contingency.Cause+belief.Reason+belief", "Temporal.Synchronous"
    [[relation]] = load_any(corrected(tmp_path, sense=between.join(senses))).relations.values()
    assert relation.senses == senses


def test_an_edited_class_of_a_pair(tmp_path):
    def load(coarse, fine):
        row = f"因为下雨，,所以没去。,{coarse},{fine}\n"
        return load_corpus(write(tmp_path / "a.csv", "unit1,unit2,coarse,fine\n" + row * 2))

    assert load("comparison", "").instances[0].label == "comparison"
    with pytest.raises(DiscourseError, match="line 2: coarse is 'comparison', but fine"):
        load("comparison", "contingency.cause.reason-first")
    with pytest.raises(DiscourseError, match="2 labels in one cell"):
        load("", "contingency.cause; temporal.synchronous")


@pytest.mark.parametrize("form", ["csv", "jsonl"])
def test_output_of_release_d9f8157_opens_whole(form, monkeypatch):
    """It took other words from Word and HTML files, so its offsets into those no longer hold."""
    monkeypatch.chdir(TESTS / "cases")
    stored = TESTS / "stored/corrected/d9f8157.jsonl"
    rows = [json.loads(line) for line in stored.read_text("utf-8").splitlines()]
    corpus = load_any(stored.with_suffix(f".{form}"))

    def letters(text):
        return re.sub(r"[\s…]", "", text)

    assert not corpus.skipped and [
        (d.id, r.sense, *(letters(d.quote(spans)) for spans in (r.arg1, r.arg2, r.connective)))
        for d, r in corpus.select(corpus.documents).flat()
    ] == [
        (row["DocID"], *row["Sense"], *(letters(row[part]["RawText"]) for part in ("Arg1", "Arg2", "Connective")))
        for row in rows
    ]  # fmt: skip
    # A sentence that the page has twice is found at its own place.
    essay, relations = corpus.documents["pages/essay.html"], corpus.relations["pages/essay.html"]
    assert essay.text.index("We left", 20) in [r.arg1[0].start for r in relations]


def test_too_small_a_corpus_is_refused_with_the_way_round(tmp_path, discourse):
    path = corrected(tmp_path)
    with path.open("a", encoding="utf-8") as file:
        file.write(f"{tmp_path / 'a.txt'},Implicit,Expansion.Conjunction,We left,,,it rained.\n")
    status, _, errors = discourse(
        "train", path, "--system", "improved", "--out", tmp_path / "m.npz"
    )
    assert status == 1 and "gives 2 relations" in errors and "discourse train open FILE" in errors
    assert not (tmp_path / "m.npz").exists()


def test_a_project_is_complete_for_the_annotator(tmp_path):
    senses = "Contingency.Cause.Negresult", "Expansion.Progression.Arg2-as-progr", "Temporal.Mine"
    relations = [Relation("Implicit", (s,), (Span(0, end),), (Span(22, 31),)) for s, end in zip(senses, (2, 7, 13), strict=True)]  # fmt: skip
    write_project([Parsed(TEXT, relations)], tmp_path)
    lines = [
        line.split("|") for line in (tmp_path / "ann/01/text.txt").read_text("utf-8").splitlines()
    ]
    menu = (tmp_path / "Options.cfg").read_text("utf-8").split("\n")
    assert [line[7] for line in lines] == ["NONE"] * 3
    assert {"..Negative-result", "..Arg2-as-progr", ".Mine"} < set(menu)
    assert [r.senses for r in load_corpus(tmp_path).relations["text"]] == [(s,) for s in senses]
