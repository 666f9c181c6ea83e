"""Our files, and DISRPT's, after a spreadsheet has had them."""

import csv
import json

import pandas as pd
import pytest
from writers import write

from discourse_core import load_corpus
from discourse_core.parsing.corrections import load_any

HEADER = "doc", "unit1_txt", "unit2_txt", "dir", "rel_type", "label"
ROWS = [
    ("a", '" We left , "', 'because he said " go " .', "1<2", "explicit", "causal"),
    ("a", "It rained , hard ,", "so we left .", "1>2", "explicit", "causal"),
]


@pytest.mark.parametrize("quoting", [csv.QUOTE_ALL, csv.QUOTE_MINIMAL])
@pytest.mark.parametrize("separator", "\t,;")
def test_a_rels_file_with_quoted_cells(tmp_path, discourse, quoting, separator):
    plain = write(tmp_path / "a.rels", "".join("\t".join(row) + "\n" for row in [HEADER, *ROWS]))
    with (saved := tmp_path / "b.rels").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator, quoting=quoting).writerows([HEADER, *ROWS])
    assert load_corpus(plain).disrpt[0].pair.first == ROWS[0][1]
    assert load_corpus(saved).disrpt == load_corpus(plain).disrpt
    labelled = write(tmp_path / "c.rels", discourse("label", saved)[1])
    assert discourse("score", plain, labelled)[0] == 0


def test_an_unknown_type_is_reported(tmp_path):
    rows = "unit1,unit2,label,type\nWe left,as it rained,contingency,Explict\nIt rained,so we left,contingency,\n"
    corpus = load_corpus(write(tmp_path / "a.csv", rows + "It hurt,so we left,contingency,none\n"))
    assert corpus.warnings == ("a.csv: rows of the unknown type 'explict' are read as Implicit.",)
    assert len(corpus.instances) == 3 and not corpus.skipped


@pytest.mark.parametrize("offsets", ["", "5..17"])
def test_autocorrect_does_not_lose_an_argument(tmp_path, offsets):
    text = write(tmp_path / "a.txt", "Well we didn't go because it rained.")
    row = {"document": str(text), "type": "Explicit", "sense": "Contingency.Cause.Reason"}
    row |= {"arg1": "We didn’t go", "arg1_offsets": offsets, "arg2": "It rained"}
    pd.DataFrame([row | {"connective": "Because"}]).to_excel(tmp_path / "a.xlsx", index=False)
    [[relation]] = load_any(tmp_path / "a.xlsx").relations.values()
    assert relation.spans == ((5, 17), (26, 35), (18, 25))


def test_a_csv_that_lost_its_emoji(tmp_path, discourse):
    text = write(tmp_path / "a.txt", "We left Łódź 😀 because it rained.")
    output = discourse("parse", text, "--format", "csv")[1].removeprefix("\ufeff")
    whole = load_any(write(tmp_path / "a.csv", output)).relations
    lossy = output.replace("😀", "??").encode("cp1252", "replace").decode("cp1252")
    assert "?ód?" in lossy and load_any(write(tmp_path / "b.csv", lossy)).relations == whole


def test_a_corrected_workbook_is_gold_to_score_against(tmp_path, discourse):
    text = write(tmp_path / "a.txt", "We left because it rained.\n\nIf it snows, we stay.")
    table = pd.read_csv(write(tmp_path / "a.csv", discourse("parse", text, "--format", "csv")[1]))
    table.loc[0, "sense"] = "Comparison.Contrast"
    table.to_excel(tmp_path / "gold.xlsx", index=False)
    said = write(tmp_path / "a.jsonl", discourse("parse", text, "--format", "jsonl")[1])
    scores = json.loads(discourse("score", tmp_path / "gold.xlsx", said, "--json")[1])["all"]
    assert scores["arg12"] == [1, 1, 1] and scores["parser"] == [0.5, 0.5, 0.5]
