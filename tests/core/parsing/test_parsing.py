"""Raw text, through the functions and the commands, with the shipped models."""

import csv
import io
import json
import subprocess
import sys
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st
from writers import write, write_annotator

from discourse_core import DiscourseError, find_connectives, label, load_corpus, parse
from discourse_core.parsing import windows
from discourse_core.text import read_document

STORY = (
    "The bridge was closed because the river had flooded. We didn't mind, although it meant a long "
    "drive. If the water drops, the road will open on Friday. However, more rain is expected."
)
CHINESE = "雖然他很累，但是他還是繼續工作。因為明天要交報告，所以他不能休息。"


def summary(found):
    return [(r.sense, *(" ".join(found.quote(s).split()) for s in (r.arg1, r.arg2))) for r in found]


def rows(output):
    return [json.loads(line) for line in output.splitlines()]


def test_english():
    found = parse(STORY)
    assert [found.quote(r.connective) for r in found if r.explicit] == [
        "because",
        "although",
        "If",
        "However",
    ]
    assert (
        "Contingency.Condition.Arg2-as-cond",
        "the road will open on Friday.",
        "the water drops,",
    ) in summary(found)


def test_chinese_in_either_script_with_offsets_into_the_users_text():
    found = parse(CHINESE)
    assert [found.quote(r.connective) for r in found if r.explicit] == [
        "雖然 … 但是",
        "因為 … 所以",
    ]
    assert found == parse("虽然他很累，但是他还是继续工作。因为明天要交报告，所以他不能休息。")


def test_wrapping_line_ends_and_curly_quotes_change_nothing():
    expected = summary(parse(STORY))
    assert summary(parse(textwrap.fill(STORY, 50).replace("\n", "\r\n"))) == expected
    assert parse(STORY.replace("'", "’")) == parse(STORY)
    assert [r.sense for r in parse(textwrap.fill(CHINESE, 12))] == [r.sense for r in parse(CHINESE)]


@pytest.mark.parametrize("text", ["", " \n", "...", "Hello.", "I bought bread and milk.", "你好。"])
def test_no_relation(text):
    assert parse(text) == []


@given(
    st.lists(
        st.sampled_from(
            [
                *"and but if then It rained we left , . ? ( “ $ 因为 所以 下雨 ， 。 😀 \x01".split(
                    " "
                ),
                "\n",
                "\n\n",
            ]
        )
    ),
    st.sampled_from(["en", "zh"]),
)
def test_any_text_gives_well_formed_relations(words, language):
    text = " ".join(words)
    document = read_document(text, language)
    assert "".join("".join(text[a:b] for a, b in document.tokens).split()) == "".join(text.split())
    for relation in parse(text, language):
        assert relation.arg1 and relation.arg2 and 0 <= relation.probability <= 1
        assert all(0 <= start < end <= len(text) for start, end in relation.spans)
        assert not set(document.indices(relation.arg1)) & set(document.indices(relation.arg2))


def test_sentences_and_paragraphs():
    document = read_document(
        'A Title\nMr. Li said, "Go." She went to the U.S. in May. [3] It was\nhot.\n\n- One\n- Two',
        "en",
    )
    assert [document.quote(document.spans(s)) for s in document.sentences] == [
        "A Title", 'Mr. Li said, "Go."', "She went to the U.S. in May. [3]", "It was\nhot.", "One", "Two",
    ]  # fmt: skip
    assert document.paragraphs == (0, 1, 1, 1, 2, 3)


def test_windows_change_nothing(monkeypatch, tmp_path, discourse):
    """For the improved parser. A network hears a little of whatever is in its window."""
    path = write(tmp_path / "a.txt", "\n\n".join([STORY] * 40))

    def answers():
        found = parse(path.read_text("utf-8"), system="improved")
        return found, discourse("parse", path, "--format", "jsonl", "--system", "improved")

    whole = answers()
    monkeypatch.setattr(windows, "WINDOW", 2000)
    monkeypatch.setattr(windows, "MARGIN", 1500)
    assert answers() == whole


def test_other_languages_are_refused():
    with pytest.raises(DiscourseError, match="neither English nor Chinese"):
        parse("Nous sommes restés à la maison parce que la pluie est tombée.")


def test_connectives_alone_and_labels():
    assert [STORY[slice(*found.spans[0])] for found in find_connectives(STORY)] == [
        "because",
        "although",
        "If",
        "However",
    ]
    assert label("If it rains,", "we will stay in.").fine == "contingency.condition.cond-first"
    assert label("他很累，", "但是他继续工作。").coarse == "comparison"


@pytest.mark.parametrize(
    ("first", "second", "sense"),
    [
        ("We can go by bus", "or on foot.", "expansion.disjunction"),
        ("Call me", "when ready.", "temporal.synchronous"),
        ("It was small", "but heavy.", "comparison"),
    ],
)
def test_a_connective_that_opens_a_short_second_unit_decides_the_label(first, second, sense):
    assert label(first, second).fine.startswith(sense)


def test_one_bad_file_is_reported_and_the_rest_are_kept(tmp_path, discourse):
    write(tmp_path / "a b.txt", STORY, "utf-16")
    (tmp_path / "b.txt").write_bytes(bytes(range(256)) * 9)
    write(tmp_path / "sub/中文.txt", CHINESE, "big5")
    status, output, errors = discourse("parse", tmp_path, "--format", "jsonl")
    assert status == 1 and "b.txt: this is a binary file" in errors
    assert {row["Language"] for row in rows(output)} == {"en", "zh"}
    for row in rows(output):
        text = STORY if row["Language"] == "en" else CHINESE
        assert (
            " ".join(text[a:b] for a, b in row["Arg1"]["CharacterSpanList"])
            == row["Arg1"]["RawText"]
        )
    assert discourse("parse", tmp_path, "--format", "jsonl", "--jobs", 2)[:2] == (status, output)


def test_standard_input():
    done = subprocess.run(
        [sys.executable, "-m", "discourse_core", "parse"], input=STORY.encode(), capture_output=True
    )
    assert b"[Arg1: The bridge was closed] <because>" in done.stdout and not done.stderr


def test_text_stays_text(tmp_path, discourse):
    path = write(
        tmp_path / "a.txt",
        "=SUM(1) cost $5 in <b>town</b> \x1b[2J today because we paid $6 for it.\n\n" + STORY,
    )
    assert (
        "<b>" not in (page := discourse("parse", path, "--format", "html")[1])
        and "&lt;b&gt;" in page
    )
    assert "\x1b" not in discourse("parse", path)[1]
    cells = discourse("parse", path, "--format", "rels")[1].split("\t")
    assert any("SUM" in cell for cell in cells) and not any(cell.startswith("=") for cell in cells)


def test_rels_output_reads_back(tmp_path, discourse):
    output = discourse("parse", write(tmp_path / "a.txt", STORY), "--format", "rels")[1]
    corpus = load_corpus(write(tmp_path / "a.rels", output))
    assert [r.sense for found in corpus.relations.values() for r in found] == [
        r.sense for r in parse(STORY)
    ]


def test_label_keeps_the_good_rows(tmp_path, discourse):
    path = write(
        tmp_path / "p.csv",
        "Title\nUnit1;Unit2\n因为下雨，;所以我没去。\nonly one\n=1+1 is easy,;but this is hard.\n",
        "gb18030",
    )
    status, output, errors = discourse("label", path)
    table = list(csv.DictReader(io.StringIO(output), delimiter="\t"))
    assert status == 1 and "line 4" in errors and "1 rows above the header" in errors
    assert [(row["line"], row["coarse"]) for row in table] == [
        ("3", "contingency"),
        ("5", "comparison"),
    ]
    assert table[1]["unit1"].startswith("'=")
    assert rows(discourse("label", path, "--format", "jsonl")[1])[1]["unit1"].startswith("=")


def test_train_then_parse_with_the_model(english, tmp_path, discourse):
    corpus, model = write_annotator(english, tmp_path / "corpus"), tmp_path / "mine.npz"
    assert discourse("train", corpus, "--system", "improved", "--out", model)[0] == 0
    assert (
        parse("We missed the train because the river flooded the road.", model=model)[0].sense
        == "Contingency.Cause.Reason"
    )
    assert "exists" in discourse("train", corpus, "--out", model)[2]
    assert (
        "is a model for en"
        in discourse("parse", write(tmp_path / "a.txt", CHINESE), "--model", model)[2]
    )


def test_the_reason_in_a_paired_cause_comes_first():
    found = parse("因为他生病了，所以他没来上课。")
    reason = found[0].arg1 if found[0].sense.endswith("Result") else found[0].arg2
    assert "生病" in found.quote(reason)
    assert label("因为他生病了，", "所以他没来上课。").fine == "contingency.cause.reason-first"
