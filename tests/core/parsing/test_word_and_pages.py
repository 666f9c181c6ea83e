"""The words that Word and a browser show. The files under cases/ are model-written."""

import subprocess
import sys
import zipfile
from collections import Counter
from pathlib import Path

import pytest
from writers import write

from discourse_core import DiscourseError, files, read_texts
from discourse_core.parsing import pages
from discourse_core.parsing.inputs import Faults
from discourse_core.parsing.kinds import text_of
from discourse_core.parsing.texts import read_inputs

CASES = Path(__file__).parents[2] / "cases"
RAIN = "We left because it rained."


def read(path):
    skipped = Counter()
    return "".join(text_of(path, skipped)), skipped


def docx(path, body, **parts):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, xml in {"document": body, **parts}.items():
            archive.writestr(f"word/{name}.xml", f'<root xmlns="w" xmlns:w="w">{xml}</root>')
    return path


def run(text, properties=""):
    return f"<r><rPr>{properties}</rPr><t>{text}</t></r>"


def test_word_cases():
    assert read(CASES / "word/fields-and-breaks.docx")[0].split("\n\n") == [
        "As Table 1 shows, sales fell because it rained.",
        "We stayed in because it rained.\nHowever, we sang.",
        "On the 4th we left because CO2 levels rose.",
        "We stop because x=1 holds.",
    ]
    assert read(CASES / "word/pinyin.docx") == (
        "因为下雨，所以我们不去了。",
        {"phonetic guides": 1},
    )


def field(instruction, result):
    begin, separate, end = (
        f'<r><fldChar w:fldCharType="{s}"/></r>' for s in ("begin", "separate", "end")
    )
    return begin + instruction + separate + result + end


BOX = f"<txbxContent><p>{run('Boxed.')}</p></txbxContent>"


@pytest.mark.parametrize(
    ("body", "text", "skipped"),
    [
        (run("We ") + "<del><r><delText>wept</delText></r></del><ins>" + run("sang") + "</ins>", "We sang", {"tracked deletions": 1}),
        (f"<pPr><rPr><del/></rPr></pPr>{run('We ')}</p><p>{run('sang')}", "We sang", {"tracked deletions": 1}),
        (run("We") + run(" hid", "<vanish/>") + run(" sang", '<vanish w:val="0"/>'), "We sang", {"stretches of hidden text": 1}),
        (field("<r><instrText>IF</instrText></r>" + field("", run("1")), run("Shown")), "Shown", {}),
        (f"{run('We ')}<r><Choice>{BOX}</Choice><Fallback>{BOX}</Fallback></r>{run('sang')}", "We sang\n\nBoxed.", {}),
        (f"<sdt><sdtContent><unheardOf>{run('Kept')}</unheardOf></sdtContent></sdt>", "Kept", {}),
        ('<pPr><tabs><tab/></tabs><numPr><numId w:val="1"/></numPr></pPr><r><t>a</t><noBreakHyphen/><t>b</t><tab/><t>c</t></r>', "- a-b\tc", {}),
        (f"<f><num>{run('1')}</num><den>{run('2')}</den></f>", "1/2", {}),
    ],
)  # fmt: skip
def test_what_word_shows(tmp_path, body, text, skipped):
    assert read(docx(tmp_path / "a.docx", f"<p>{body}</p>")) == (text, skipped)


def test_a_footnote_comes_last_and_its_mark_is_counted(tmp_path):
    body = f"<p>{run('We left')}<r><footnoteReference/></r>{run(' as it rained.')}</p>"
    path = docx(tmp_path / "a.docx", body, footnotes=f"<p>{run(' In May.')}</p>")
    assert read(path) == ("We left as it rained.\n\nIn May.", {"footnote marks": 1})


def test_a_word_file_that_cannot_be_read_whole_is_refused(tmp_path, monkeypatch):
    with pytest.raises(DiscourseError, match="embedded file"):
        read(docx(tmp_path / "a.docx", "<altChunk/>"))
    monkeypatch.setattr(files, "MAX_XML_BYTES", 1000)
    with pytest.raises(DiscourseError, match="limit"):
        read(docx(tmp_path / "a.docx", "<p/>" * 300))


def test_page_cases():
    assert read(CASES / "pages/unclosed-tags.html")[0].count("because") == 300
    assert read(CASES / "pages/declared-charset.html")[0] == "We left Łódź because it rained."
    assert read(CASES / "pages/not-shown.html") == (
        "We stayed in because it rained.\n\nWe sang although we were tired.",
        {"hidden elements": 2, "deleted passages": 1},
    )


@pytest.mark.parametrize(
    ("page", "text"),
    [
        (f'<p>One<img src="data:,{"A" * 11_000_000}"><p>Two', "One\n\nTwo"),
        ("<style>.ad {display: none}</style><p class=ad>Buy<p>One<i style='visibility:hidden'>x</i>", "One"),
        ("<p>CO<sub>2</sub> rose<sup><a href='#n'>1</a></sup> on the 4<sup>th</sup>.", "CO2 rose on the 4th."),
        ("<p><ruby>因<rp>(</rp><rt>yīn</rt></ruby>为", "因为"),
        ("<table><tr><td>One<td><p>Two<p>Three</table>", "One\n\nTwo\n\nThree"),
        ('<meta charset="iso-8859-1"><p>Łódź', "Łódź"),  # saved again, as UTF-8
    ],
    ids=range(6),
)  # fmt: skip
def test_what_a_browser_shows(tmp_path, page, text):
    assert read(write(tmp_path / "a.html", page))[0] == text


@pytest.mark.parametrize("page", ["<p>a<!-- <p>b", "<p>a<script>f()<p>b", '<p>a<a href="x><p>b', "<p hidden>a", "<b>" * 11])  # fmt: skip
def test_a_page_that_cannot_be_read_whole_is_refused(tmp_path, monkeypatch, page):
    monkeypatch.setattr(pages, "MOST_TAGS", 10)
    with pytest.raises(DiscourseError, match=r"never closed|shows no text|limit"):
        read(write(tmp_path / "a.html", page))


def test_only_markdown_loses_code_and_says_so(tmp_path, discourse):
    def parsed(name, *options):
        path = write(tmp_path / name, f"# Rain\n\n{RAIN}\n\n```\n{RAIN}\n```\n")
        _, output, errors = discourse("parse", path, "--system", "improved", *options)
        return output.count("<because>"), "1 blocks of code" in errors and "1 headings" in errors

    assert parsed("a.txt") == (2, False)
    assert parsed("a.md") == parsed("a.txt", "--markdown") == (1, True)


@pytest.mark.parametrize("suffix", [".conllu", ".tok"])
def test_a_token_a_line_is_not_prose(tmp_path, suffix):
    with pytest.raises(DiscourseError, match="running text"):
        read_texts(write(tmp_path / f"a{suffix}", "1\tWe\t_\n"))


def test_the_output_is_not_an_input(tmp_path):
    write(tmp_path / "a.txt", RAIN)
    with (tmp_path / "out.txt").open("wb") as out:
        command = [
            sys.executable,
            "-m",
            "discourse_core",
            "parse",
            tmp_path,
            "--system",
            "improved",
        ]
        done = subprocess.run(
            command, stdout=out, stderr=subprocess.PIPE, encoding="utf-8", timeout=300
        )
    assert done.returncode == 0 and "out.txt: passed over" in done.stderr
    assert (tmp_path / "out.txt").read_text("utf-8").count("== ") == 1


@pytest.mark.parametrize("grows", [0, 1], ids=["while it is read", "before its turn"])
def test_nor_is_a_copy_that_another_program_writes(tmp_path, grows):
    paths = [write(tmp_path / name, f"{RAIN}\n") for name in ("a.txt", "b.txt")]
    with pytest.raises(DiscourseError, match="still growing"):
        for text in read_inputs(paths, None, Faults(stop=True)):
            for line in text.pieces:
                with paths[grows].open("a", encoding="utf-8") as copy:
                    copy.write(line)
