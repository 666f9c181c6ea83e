"""People's own files in, and a table out. The files under cases/ are model-written."""

import csv
import io
import json
import zipfile
from itertools import count, islice
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from discourse_core import DiscourseError, label, label_many, parse, parse_many, read_texts
from discourse_core.corpora.load import corpus_digest
from discourse_core.files import assuming_encoding
from discourse_core.parsing import pairs, windows

CASES = Path(__file__).parents[2] / "cases"
RAIN = "We left because it rained."
ESSAYS = [
    ["id", "Class", "text"],
    ["007", "=B", 'I walk to school because it is "near". However, I am often late.'],
    ["-1", "A\n1", " Buses are slow.\n\nIf more people cycled, the roads would clear."],
    ["9", "", "Hello."],
]


def save(path, content, encoding="utf-8"):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content.encode(encoding))
    return path


def save_table(path, rows):
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        book.active.append(["Notes"])
        sheet = book.create_sheet("Data")
        for row in rows:
            sheet.append(row)
            for cell in sheet[sheet.max_row]:
                cell.data_type = "s"
        book.save(path)
        return path
    if path.suffix == ".jsonl":
        return save(
            path, "".join(json.dumps(dict(zip(rows[0], r, strict=True))) + "\n" for r in rows[1:])
        )
    csv.writer(text := io.StringIO(), delimiter="," if path.suffix == ".csv" else "\t").writerows(
        rows
    )
    return save(path, text.getvalue(), "utf-16" if path.suffix == ".txt" else "utf-8")


def table(output, **options):
    return list(csv.DictReader(io.StringIO(output.removeprefix("\ufeff"), newline=""), **options))


def lines(output):
    return [json.loads(line) for line in output.splitlines()]


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".txt", ".xlsx", ".jsonl"])
def test_a_row_is_a_document_and_keeps_its_columns(suffix, tmp_path, discourse):
    path = save_table(tmp_path / f"essays{suffix}", ESSAYS)
    status, output, _ = discourse("parse", path, "--column", "Text", "--format", "jsonl")
    assert status == 0
    assert [
        (*row["Columns"].values(), row["Arg1"]["CharacterSpanList"]) for row in lines(output)
    ] == [
        (name, group, [list(span) for span in relation.arg1])
        for name, group, text in ESSAYS[1:]
        for relation in parse(text)
    ]
    assert read_texts(path, "text").iloc[:, 1:].to_numpy().tolist() == ESSAYS[1:]


def test_the_obvious_column_or_the_choices(tmp_path, discourse):
    found = table(discourse("parse", CASES / "tables/essays.csv", "--format", "csv")[1])
    assert [(row["id"], row["connective"]) for row in found if row["connective"]] == [
        ("s1", "because"), ("s1", "However"), ("s2", "If"),
    ]  # fmt: skip
    path = save(tmp_path / "a.csv", f"Year 9 essay\nessay_id;Full essay\n1;{RAIN}\n2;\n")
    status, output, errors = discourse("parse", path)
    assert status == 0 and "<because>" in output and "1 rows with no text" in errors
    for options in [], ["--column", "nope"]:
        status, _, errors = discourse(
            "parse", save(path, f"id,draft,final\n1,{RAIN},x\n"), *options
        )
        assert status == 1 and "'id', 'draft', 'final'" in errors


def test_csv_suits_a_spreadsheet_and_is_the_frame(tmp_path, discourse):
    output = discourse("parse", save_table(tmp_path / "a.csv", ESSAYS), "--format", "csv")[1]
    rows = table(output)
    assert output.startswith("\ufeffdocument,id,input_Class,connective,arg1,arg2,type,class,")
    assert {(row["id"], row["input_Class"]) for row in rows} == {("007", "'=B"), ("-1", "A\n1")}
    frame = pd.concat(found.to_frame() for found in parse_many(row[2] for row in ESSAYS[1:]))
    columns = list(frame.columns[1:])
    assert frame[columns].astype(str).to_dict("records") == [
        {c: r[c] for c in columns} for r in rows
    ]
    assert (rows[0]["class"], rows[0]["connective_offsets"]) == ("Contingency", "17..24")


def test_bad_json_lines_cost_only_themselves(tmp_path, discourse):
    good = json.dumps({"text": RAIN, "late": [1]})
    path = save(tmp_path / "a.jsonl", f'{{"text": "\\ud800"}}\n[1\n{{"text": 3}}\n{{}}\n{good}\n')
    status, output, errors = discourse("parse", path, "--format", "csv")
    assert status == 1 and "Bad inputs: 4" in errors
    assert [(row["late"], row["connective"]) for row in table(output)] == [("[1]", "because")]


def test_word_and_html_are_read_as_their_text(tmp_path):
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    with zipfile.ZipFile(tmp_path / "a.docx", "w") as word:
        word.writestr(
            "word/document.xml",
            f'<w:document {space}><w:body><w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr><w:r><w:t>Later</w:t></w:r></w:p>'
            "<w:p><w:r><w:t>We left be</w:t></w:r><w:ins><w:r><w:rPr><w:b/></w:rPr><w:t>cause it rained.</w:t></w:r></w:ins></w:p>"
            "<w:tbl><w:tr><w:tc><w:p><w:r><w:t>A &amp; B</w:t></w:r></w:p></w:tc></w:tr></w:tbl></w:body></w:document>",
        )
    save(
        tmp_path / "b.HTML",
        "<style>p {}</style><h1>Later</h1><p>We left\n be<b>cause</b> it rained.<script>so()</script></p><div>A &amp; B</div>",
    )
    save(tmp_path / "~$a.docx", "Word's lock")
    assert read_texts(tmp_path).text.tolist() == [f"Later\n\n{RAIN}\n\nA & B"] * 2


def test_a_page_keeps_its_lists(tmp_path, discourse):
    page = "<p>We cancelled the trip because:</p><ul><li><p>the road was closed.</p></li></ul>"
    assert "[Arg2: the road was closed.]" in discourse("parse", save(tmp_path / "a.html", page))[1]


@pytest.mark.parametrize("content", ["", "id,text\n"])
def test_an_empty_table_is_an_error(content, tmp_path):
    with pytest.raises(DiscourseError, match=r"no header row|no row to parse"):
        read_texts(save(tmp_path / "a.csv", content))


@pytest.mark.parametrize(
    ("name", "said"),
    [("a.pdf", "pdftotext"), ("a.RTF", ".docx"), ("a.xls", ".xlsx"), ("a.docx", "not a readable Word"), ("a.xlsx", "not a readable Excel")],
)  # fmt: skip
def test_other_kinds_are_refused_with_the_way_round(name, said, tmp_path, discourse):
    status, output, errors = discourse("parse", save(tmp_path / name, RAIN))
    assert (status, output) == (1, "") and said in errors


def test_linked_folders_are_read_once(tmp_path):
    save(tmp_path / "far/a.txt", RAIN)
    save(tmp_path / "texts/b.txt", RAIN)
    try:
        for link, target in ("texts/link", "far"), ("far/loop", "texts"), ("texts/up", "."):
            (tmp_path / link).symlink_to(tmp_path / target)
    except OSError:
        pytest.skip("needs the right to make links")
    assert [Path(name).name for name in read_texts(tmp_path / "texts").document] == [
        "b.txt",
        "a.txt",
    ]


@pytest.mark.parametrize("name", ["en-gb18030.txt", "en-stray-byte.txt", "zh-windows-big5.txt"])
def test_a_guessed_encoding_is_named(name, discourse):
    assert "--encoding" in discourse("parse", CASES / "text" / name)[2]


def test_a_given_encoding_is_used_for_what_is_not_unicode(tmp_path, discourse):
    old = (CASES / "text/en-gb18030.txt").read_bytes()
    (tmp_path / "a.txt").write_bytes(old)
    save(tmp_path / "b.txt", old.decode("gb18030"))
    status, output, errors = discourse("parse", tmp_path, "--encoding", "gb18030")
    assert (status, errors) == (0, "") and output.count("didn’t") == 2
    assert (
        "line 4: not valid utf-8"
        in discourse("parse", CASES / "text/en-stray-byte.txt", "--encoding", "utf-8")[2]
    )
    assert (
        "所以" in discourse("parse", CASES / "text/zh-windows-big5.txt", "--encoding", "cp950")[1]
    )


def test_another_encoding_is_another_corpus():
    path = CASES / "text/en-gb18030.txt"
    with assuming_encoding("gb18030"):
        given = corpus_digest(path)
    assert given != corpus_digest(path)


def test_markup_is_in_no_argument():
    found = parse(
        "We left because the **rent** doubled. However, we miss it.\n\n## Later\nBut prices fell.",
        markdown=True,
    )
    assert len(found) > 1 and not any(set("*#") & set(found.quote(r.spans)) for r in found)


def test_code_stays_code_across_windows(monkeypatch):
    text = f"{RAIN}\n\n```\n" + f"{RAIN}\n" * 200 + f"```\n\n{RAIN}"
    monkeypatch.setattr(windows, "WINDOW", 1000)
    monkeypatch.setattr(windows, "MARGIN", 300)
    found = parse(text, markdown=True)
    assert (len(found), found.text, found.word_count) == (2, text, 10)


def test_label_keeps_every_good_row(tmp_path, discourse):
    status, output, _ = discourse("label", CASES / "tables/bad-quote.csv", "--format", "jsonl")
    assert status == 0
    assert [row["unit1"] for row in lines(output)] == [
        "We left",
        '"Stop" he said',
        "She sang",
        "He ran",
    ]
    path = save(
        tmp_path / "a.csv", 'unit1,unit2\n"Stop,so he did\nShe sang,so I left\n"He, too",ran\n'
    )
    status, output, errors = discourse("label", path, "--format", "jsonl")
    assert status == 1 and "line 2: a quote" in errors
    assert [row["line"] for row in lines(output)] == [3, 4]


def test_label_reports_empty_units(discourse):
    status, output, errors = discourse(
        "label", CASES / "tables/empty-unit.csv", "--format", "jsonl"
    )
    assert (
        (status, output) == (1, "")
        and "line 2: the second" in errors
        and "line 3: the first" in errors
    )


def test_label_names_each_language_and_reads_excel(tmp_path, discourse):
    rows = [
        line.split(",")
        for line in (CASES / "tables/latin-terms.csv").read_text("utf-8").splitlines()
    ]
    path = save_table(tmp_path / "a.xlsx", [*rows, ["If it rains,", "we stay."]])
    found = table(discourse("label", path)[1], delimiter="\t")
    assert [(row["language"], row["coarse"]) for row in found] == [
        ("zh", "contingency"),
        ("en", "contingency"),
    ]


def test_class_and_subtype_agree(english):
    texts = [d.quote(d.spans(s)) for d in english.documents.values() for s in d.sentences][:400]
    labels = list(label_many(zip(texts, reversed(texts), strict=True), "en"))
    assert all(found.fine.partition(".")[0] == found.coarse for found in labels)


def test_batches_are_sized_by_their_text(monkeypatch):
    sizes = []
    monkeypatch.setattr(
        pairs,
        "_label_batch",
        lambda _, rows, choice: sizes.append(len(rows)) or zip(rows, rows, strict=True),
    )
    list(label_many([("a " * 2450, "b " * 2450)] * 50, "en"))
    assert sum(sizes) == 50 and max(sizes) < 12


@pytest.mark.parametrize("bad", [None, float("nan"), pd.NA, b"a", "We \ud800 left"])
def test_what_is_not_text_is_named(bad):
    for call in (
        lambda: parse(bad),
        lambda: label(bad, "so"),
        lambda: list(label_many([("so", bad)])),
    ):
        with pytest.raises(DiscourseError):
            call()
    stream = parse_many(pd.Series([RAIN, bad], index=["a", "b"], dtype=object))
    assert next(stream).name == "a"
    with pytest.raises(DiscourseError, match="Text 'b'"):
        next(stream)
    errors = []
    assert [len(found) for found in parse_many([bad, RAIN], on_error=errors.append)] == [0, 1]
    assert len(errors) == 1


def test_a_byte_order_mark_changes_nothing_but_offsets():
    text = "Because it rained, we left."
    assert parse("\ufeff" + text) == parse(" " + text) != []
    assert label("\ufeff因为下雨,", "所以没去.") == label("因为下雨，", "所以没去。")


@given(
    st.lists(st.sampled_from([RAIN, "", "因为下雨，所以我没去。", ESSAYS[2][2], "..."]), max_size=5)
)
def test_many_give_what_each_gives(texts):
    assert [(found.text, found) for found in parse_many(texts)] == [(t, parse(t)) for t in texts]


def test_many_are_streamed():
    assert [found.name for found in islice(parse_many(RAIN for _ in count()), 2)] == [0, 1]
    units = [["If it rains,", "we stay."], ["他很累，", "但是他来了。"], ["1", "2"]]
    assert list(label_many(pd.DataFrame(units))) == [label(*pair) for pair in units]
    for wrong in RAIN, pd.DataFrame({"text": [RAIN]}), None:
        with pytest.raises(DiscourseError):
            parse_many(wrong)
