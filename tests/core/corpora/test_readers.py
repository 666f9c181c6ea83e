import csv
import io
import json
import shutil
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from writers import (
    annotator_line,
    span_list,
    write,
    write_annotator,
    write_conll,
    write_gum,
    write_hit,
)

from discourse_core import DiscourseError, load_corpus
from discourse_core.corpora.annotator import read_spans
from discourse_core.corpora.instances import cut_units
from discourse_core.corpora.schemes import is_original, sense_inventory
from discourse_core.corpora.senses import in_text_order
from discourse_core.corpora.tables import open_table
from discourse_core.document import UnitPair
from discourse_core.files import read_text
from discourse_core.tree import read_tree

ROWS = [
    ("因為下雨，", "所以我們沒出門。", "contingency"),
    ("他很累，", "但是他繼續工作。", "comparison"),
    ("房租漲了，", "她搬到了郊區。", "contingency"),
    ("北方吃麵，", "南方吃米。", "comparison"),
]


def gold(corpus):
    return {
        name: [
            (r.type, r.senses, *map(d.quote, (r.arg1, r.arg2, r.connective)))
            for r in corpus.relations[name]
        ]
        for name, d in corpus.documents.items()
    }


@pytest.mark.parametrize(
    "writer",
    [
        write_gum,
        write_conll,
        lambda c, f: write_conll(c, f, ("pdtb-parses.json", "pdtb-data.json")),
    ],
)
def test_english_formats_round_trip(english, tmp_path, writer):
    read = load_corpus(writer(english, tmp_path / "语料 库"))
    assert (gold(read), read.splits) == (gold(english), english.splits)
    for name, document in english.documents.items():
        for field in (
            "text",
            "tokens",
            "sentences",
            "paragraphs",
            "tags",
            "heads",
            "dependencies",
            "brackets",
        ):
            assert getattr(read.documents[name], field) == getattr(document, field)
    assert not read.warnings


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_annotator_files_however_saved(chinese, tmp_path, encoding, newline):
    read = load_corpus(write_annotator(chinese, tmp_path, encoding=encoding, newline=newline))
    assert read.instances == chinese.instances


def test_offsets_may_count_the_byte_order_mark_and_carriage_returns(tmp_path):
    write(tmp_path / "raw/a", "Title\nIt rained, so we left.\n", "utf-8-sig", "\r\n")
    line = annotator_line("explicit", "CONTINGENCY.Cause.result", [(8, 17)], [(22, 29)], [(19, 21)])
    write(tmp_path / "gold/a", line + "\n" + line.replace("result", "Reason"))
    senses = "Contingency.Cause.Result", "Contingency.Cause.Reason"
    assert gold(load_corpus(tmp_path)) == {
        "a": [("Explicit", senses, "It rained", "we left", "so")]
    }


def test_hit(chinese, tmp_path, discourse):
    read = load_corpus(write_hit(chinese, tmp_path))
    assert [i.pair for i in read.instances] == [i.pair for i in chinese.instances]
    assert is_original(read) and len(sense_inventory(read, "auto")) == 25
    assert "2-1-1 原因在先 reason first, paper: 1,043" in discourse("check", tmp_path)[1]
    path = next(tmp_path.glob("TXT/*.p3"))
    path.write_bytes(path.read_bytes().replace(b"RelNO:4-5", b"RelNO:5-1"))
    with pytest.raises(DiscourseError, match=r"line \d+: sense 5-1 is not 平行"):
        load_corpus(tmp_path)
    write(path, "<?xml version='1.0'?><doc/>")
    with pytest.raises(DiscourseError, match="TXT/"):
        load_corpus(tmp_path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030", "big5"])
@pytest.mark.parametrize("separator", ",;\t")
def test_tables_as_people_save_them(tmp_path, encoding, separator):
    rows = [
        ["我的語料"],
        [],
        ["Unit 1", "UNIT2", "Label "],
        ["", "", ""],
        *([a, b, c.upper()] for a, b, c in ROWS),
    ]
    path = write(
        tmp_path / "a.csv", "".join(separator.join(row) + "\n" for row in rows), encoding, "\r\n"
    )
    corpus = load_corpus(path)
    assert [(i.pair.first, i.pair.second, i.label) for i in corpus.instances] == ROWS
    assert corpus.skipped == {"rows above the header": 1}


@given(
    st.lists(st.tuples(*[st.text('a,;"因 ', min_size=1).map(str.strip).filter(bool)] * 2)),
    st.sampled_from(",;\t"),
)
def test_whatever_a_spreadsheet_writes_is_read_back(rows, separator):
    csv.writer(saved := io.StringIO(), delimiter=separator).writerows([("unit1", "unit2"), *rows])
    read = open_table(
        saved.getvalue().splitlines(keepends=True), "t", ("unit1", "unit2"), Counter()
    ).by_name()
    assert [(row["unit1"], row["unit2"]) for _, row in read] == rows


@given(
    st.lists(
        st.tuples(st.integers(0, 999), st.integers(0, 999)).map(lambda pair: tuple(sorted(pair)))
    )
)
def test_span_lists_round_trip(spans):
    assert list(read_spans(span_list(spans), "here")) == sorted(spans)


@given(st.text("雨天，。 a", min_size=4, max_size=12), st.data())
def test_units_are_an_unbroken_stretch(text, data):
    edges = sorted(data.draw(st.lists(st.integers(0, len(text)), min_size=4, max_size=4)))
    pair = cut_units(text, *edges)
    assert text[edges[0] :].startswith(pair.first + pair.second)
    assert edges[1] <= edges[0] + len(pair.first) <= edges[2]


def test_with_no_punctuation_the_cut_is_at_the_later_argument():
    assert cut_units("下雨时别去 。\n”", 0, 2, 3, 5) == UnitPair("下雨时", "别去 。")


@pytest.mark.parametrize(
    ("sense", "arg1_first", "label"),
    [
        ("Contingency.Cause.Result", True, "contingency.cause.reason-first"),
        ("Contingency.Cause+Belief.Reason+Belief", True, "contingency.cause+belief.reason-after"),
        ("Temporal.Asynchronous.Succession", False, "temporal.asynchronous.earlier-first"),
        ("Expansion.Conjunction", False, "expansion.conjunction"),
    ],
)
def test_labels_in_text_order(sense, arg1_first, label):
    assert in_text_order(sense, arg1_first) == label


def test_trees_that_are_empty_deep_or_the_wrong_size():
    assert len(read_tree("(())", range(3)).children) == 3
    with pytest.raises(DiscourseError, match="limit"):
        read_tree("(S " * 300 + "x" + ")" * 300, range(1))
    with pytest.raises(DiscourseError, match="1 leaves but the sentence has 2"):
        read_tree("(S (NN x))", range(2))


def truncate(path):
    path.write_bytes(path.read_bytes()[:-40])


def edit_parse(folder, change):
    parses = json.loads((path := folder / "en.dev/parses.json").read_text("utf-8"))
    change(next(iter(parses.values()))["sentences"][0])
    path.write_text(json.dumps(parses), encoding="utf-8")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (
            lambda f: truncate(f / "en.dev/relations.json"),
            "relations.json line 108: not a CoNLL relation",
        ),
        (lambda f: truncate(f / "en.dev/parses.json"), "not valid JSON"),
        (lambda f: (f / "en.dev/parses.json").write_bytes(bytes(range(256)) * 9), "binary"),
        (lambda f: shutil.copy(f / "en.test/relations.json", f / "en.dev"), "line 1: no document"),
        (lambda f: shutil.copytree(f / "en.dev", f / "en.test2"), "two splits"),
        (lambda f: shutil.rmtree(f / "en.dev/raw"), "Check the path"),
        (
            lambda f: [
                p.write_text("Title. " + p.read_text("utf-8"), encoding="utf-8")
                for p in f.glob("en.dev/raw/*")
            ],
            "miss their text",
        ),
        (lambda f: edit_parse(f, lambda s: s.update(parsetree="(S (NN x))")), "1 leaves"),
        (lambda f: edit_parse(f, lambda s: s.update(parsetree="(S " * 9000)), "bad tree"),
        (lambda f: edit_parse(f, lambda s: s.update(words=s["words"] * 500)), "over the limit"),
        (lambda f: edit_parse(f, lambda s: s.pop("words")), "not in the shared task's form"),
    ],
)
def test_check_refuses_damage(english, tmp_path, discourse, damage, message):
    damage(write_conll(english, tmp_path))
    status, _, errors = discourse("check", tmp_path)
    assert status == 1 and message in errors


def test_check_warns_of_what_it_leaves_out(tmp_path, discourse):
    write(tmp_path / "raw/a", "It rained, so we left.")
    arguments = [(0, 9)], [(14, 21)]
    lines = [
        annotator_line("Implicit", "Expansion.Conjunction", *arguments),
        annotator_line("Implicit", "Contingncy.Cause", *arguments),
        annotator_line("Implicit", "Expansion.Conjunction", [(0, 9)], []),
        annotator_line("Implicit", "Expansion.Conjunction", [(0, 9)], [(0, 9)]),
        annotator_line("Implicit", "Expansion.Conjunction", [(0, 9)], [(14, 99)]),
        annotator_line("NoRel", "", *arguments),
    ]
    write(tmp_path / "gold/a", "".join(lines))
    status, report, _ = discourse("check", tmp_path)
    assert status == 0 and "2 relations," in report
    for expected in (
        "line 2: left out, for an unknown sense",
        "line 3: left out, for an empty",
        "line 4: the two",
        "line 5: left out, for offsets",
        "1  NoRel",
    ):
        assert expected in report


def test_a_class_with_one_instance_is_named_and_left_out(tmp_path):
    rows = [("unit1", "unit2", "label"), *ROWS, ("他來了，", "我走了。", "temporl")]
    corpus = load_corpus(write(tmp_path / "a.csv", "\n".join(map(",".join, rows))))
    assert (
        len(corpus.instances) == 4
        and "line 6: the only instance of 'temporl'" in corpus.warnings[0]
    )


def test_splits(english, tmp_path):
    folder = write_conll(english, tmp_path)
    assert (
        len(
            load_corpus(
                folder, splits={"train": ["en.train", "*_dev?"], "test": ["en.test"]}
            ).splits["train"]
        )
        == 36
    )
    with pytest.raises(DiscourseError, match="in both train and dev"):
        load_corpus(folder, splits={"train": ["*"], "dev": ["en.dev"]})
    with pytest.raises(DiscourseError, match="no document or folder matches"):
        load_corpus(folder, splits={"train": ["wsj_*"]})


def test_pdtb2_senses_choose_the_shared_task(english, tmp_path):
    assert sense_inventory(english, "auto") is None
    for path in write_conll(english, tmp_path).glob("*/relations.json"):
        text = path.read_text("utf-8")
        for suffix in ".Arg2-as-denier", ".Arg1-as-denier", ".Arg2-as-instance":
            text = text.replace(suffix, "")
        path.write_text(text, encoding="utf-8")
    assert len(sense_inventory(load_corpus(tmp_path), "auto")) == 15


def test_a_long_ascii_head_does_not_garble_what_follows(tmp_path):
    text = "plain\n" * 800_000 + "因为"
    assert read_text(write(tmp_path / "a.txt", text))[-9:] == text[-9:]
