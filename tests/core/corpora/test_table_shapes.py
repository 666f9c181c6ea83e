"""A table's separator, header and sheet, from its shape. The files under cases/ are model-written."""

import csv
import io
from collections import Counter
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from writers import write

from discourse_core import DiscourseError, parse, read_texts
from discourse_core.corpora.tables import open_table

CASES = Path(__file__).parents[2] / "cases/tables"
RAIN, HURT = "We stayed in because it rained.", "We left because it hurt."
SANG = "We sang although we were tired."


def rows(path, column=None):
    return read_texts(path, column).iloc[:, 1:].to_numpy().tolist()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("cell-says-text.csv", [["1", "Email", RAIN], ["2", "Text", HURT], ["3", "Phone", SANG]]),
        ("prose-says-text.csv", [["1", RAIN], ["2", "I write by phone, text, or email, because I travel."], ["3", SANG]]),
        ("title-names-column.csv", [["1", "B", RAIN], ["2", "A", HURT]]),
        ("indented.tsv", [["1", f"It was a dull day.\n\t{RAIN}"]]),
        ("three-sheets.xlsx", [["A", RAIN], ["A", HURT]]),
        ("formatted-blanks.xlsx", [["1", RAIN]]),
    ],
)  # fmt: skip
def test_cases(name, expected):
    assert rows(CASES / name) == expected


def test_a_surveys_questions_and_ids_are_named_and_not_parsed(capsys):
    assert rows(CASES / "survey-export.csv", "Q1") == [["R_1", "I left because the pay was low."]]
    assert "line 2 and line 3" in capsys.readouterr().err


def test_scraped_cells_read_as_clean_text():
    found = [parse(text) for text in read_texts(CASES / "scraped.csv").text]
    assert [[each.quote(r.connective) for r in each if r.explicit] for each in found] == [
        ["because", "However"], ["because"], ["because"],
    ]  # fmt: skip
    assert found[0].quote(found[0][0].arg1) == "We didn&#39;t go"


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        (f"Essays, year 9\nid,essay,grade\n1,{RAIN},B\n", [RAIN]),
        (f"Essay,,\n,,\nid,essay,grade\n1,{RAIN},B\n", [RAIN]),
        (f"Study,Rain\nDate,2024\n\nid,text\n1,{RAIN}\n", [RAIN]),
        (f"sep=;\nid;text\n1;{RAIN}\n", [RAIN]),
        (f",text\n0,{RAIN}\n", [RAIN]),
        (f'id, text\n1, "{RAIN}"\n', [RAIN]),
        (f"Export\nWhen,Tell us why.,text\nMonday,No,{RAIN}\n", [RAIN]),
        ("text\nWe left, as it rained.\nWe sang, so he left.\n", ["We left, as it rained.", "We sang, so he left."]),
        (f"text\nyes; sure\n{RAIN}\n", ["yes; sure", RAIN]),
        (f"Year 9\ntext\n{RAIN}\n", [RAIN]),
        ('id;text\n1;"Dear Sir, hello\nyes, text\nno, thanks"\n', ["Dear Sir, hello\nyes, text\nno, thanks"]),
    ],
)  # fmt: skip
def test_the_shape_shows_the_header(tmp_path, content, texts):
    assert read_texts(write(tmp_path / "a.csv", content)).text.tolist() == texts


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"id,channel,draft\n1,Text,{RAIN}\n", "which column.*'id', 'channel', 'draft'"),
        (f"Essay\nid,draft\n1,{RAIN}\n", "which column.*'id', 'draft'"),
        (f"draft\n{RAIN}\nText\n{HURT}\n", "which column.*'draft'"),
        ("id;draft\n1;By phone, text, or mail.\n", "which column.*'id', 'draft'"),
        ("text,a;text\nx,y;z\n", "both .* could be the separator"),
        (f"Kind,essay\n\nid,text\n1,{RAIN}\n", "both line 1 and line 3 could be the header"),
        ("id,text\n1,We left, as it rained.\n", "line 2: 3 cells under a header of 2"),
    ],
)
def test_a_doubt_is_named(tmp_path, content, message):
    with pytest.raises(DiscourseError, match=message):
        read_texts(write(tmp_path / "a.csv", content))


@given(
    st.lists(st.tuples(*[st.lists(st.sampled_from(["text", "a", " ", *',;|\t"\n.']), min_size=1).map(lambda cell: "x" + "".join(cell))] * 2), min_size=1),
    st.sampled_from(",;|\t"),
)  # fmt: skip
def test_a_table_is_what_the_csv_module_wrote(body, separator):
    csv.writer(saved := io.StringIO(), delimiter=separator).writerows([("id", "text"), *body])
    table = open_table(saved.getvalue().splitlines(keepends=True), "t", ["text"], Counter())
    assert [tuple(cells) for _, cells in table.rows] == body


@pytest.fixture
def book():
    book = openpyxl.Workbook()
    book.active.append(["id", "text"])
    book.active.append([7, RAIN])
    return book


def test_what_a_workbook_does_not_give_is_reported(book, tmp_path, discourse):
    book.active["A2"].number_format = "000"
    book.active["D2"] = "A note"
    book.active.append([8, "=B2"])
    book.active.append(["=A3+1", HURT])
    book.save(path := tmp_path / "a.xlsx")
    status, output, errors = discourse("parse", path, "--format", "csv", "--system", "improved")
    assert status == 1 and ":2,007,because" in output and ":4,,because" in output
    assert "line 3: a formula has no stored value" in errors and "1 formulas" in errors
    assert "1 cells beyond the header, the first in line 2" in errors


def test_two_sheets_that_fit_are_named(book, tmp_path):
    book.copy_worksheet(book.active).title = "Again"
    book.save(path := tmp_path / "a.xlsx")
    with pytest.raises(DiscourseError, match="'Sheet', 'Again'"):
        read_texts(path)


def test_a_stray_cell_far_away_is_refused(book, tmp_path):
    book.active["CZ900000"] = "x"
    book.save(path := tmp_path / "a.xlsx")
    with pytest.raises(DiscourseError, match="row 900,000 and column 104"):
        read_texts(path)
