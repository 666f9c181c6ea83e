"""Text as learners type it, and as it is copied from papers, pages and transcripts."""

import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from discourse_core import DiscourseError, label, parse
from discourse_core.text import HAN, read_document

CASES = Path(__file__).parents[2] / "cases/text"
BRIDGE = "The council closed the bridge in March. However, the ferry kept running. As a result, few people were late."


def case(name):
    return (CASES / name).read_text(encoding="utf-8")


def as_read(text, language="en"):
    """All that any system sees of a text."""
    document = read_document(text, language)
    return (
        document.words,
        document.space_before,
        document.sentences,
        document.paragraphs,
        document.tags,
    )


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        (case("no-space-after-stop.txt"), BRIDGE),
        (case("space-before-stop.txt"), BRIDGE),
        (case("footnote-numbers.txt"), BRIDGE),
        (case("transcript.txt"), "The council closed the bridge in March.\nBut the ferry kept running."),
        ("we left.it rained,so we ran", "we left. it rained, so we ran"),
        ("Why?I asked Mr.Li in 1990.Then,3 men came.", "Why? I asked Mr. Li in 1990. Then, 3 men came."),
        ('He said,"Go."We went.', 'He said, "Go." We went.'),
        ("We left，because it rained。Then we ate。", "We left, because it rained. Then we ate."),
        ("It shut.[1][2] We left,[3-5] as it rained.¹² Then we ate.", "It shut. We left, as it rained. Then we ate."),
        ("It shut.7 We left,8 as in 1990.6 Then we ate.", "It shut. We left, as in 1990. Then we ate."),
        ("Ann Li: We left.\nBo: But why?", "We left.\nBut why?"),
        ("[00:01] Ann: so we left\n[00:04] Bo: but why", "so we left\n\nbut why"),
        ("Speaker 1  0:03\nWe left.\n\nSpeaker 2  0:09\nBut why?", "We left.\n\nBut why?"),
        ("We didn&#39;t go, be\u200bcause A &amp;amp; B left.<br/><br/>So?", "We didn't go, because A & B left.\n\nSo?"),
    ],
)  # fmt: skip
def test_typed_english_is_read_as_clean_english(typed, clean):
    assert as_read(typed) == as_read(clean)


@pytest.mark.parametrize(
    ("copied", "clean"),
    [
        (case("zh-citations.txt"), "因为今天下大雨，所以比赛取消了。但是大家还是很高兴。"),
        (case("zh-from-pdf.txt"), "因为今天下大雨，所以比赛取消了。而且明天也不能训练。"),
        (
            "因为⻛大①，所以⻋\u2060没来。 [2]但是﹐他来了【3】。",
            "因为风大，所以车没来。但是，他来了。",
        ),
        ("张三：因为下雨，我没去。\n李四：但是我去了。", "因为下雨，我没去。\n但是我去了。"),
    ],
)
def test_copied_chinese_is_read_as_clean_chinese(copied, clean):
    assert as_read(copied, "zh") == as_read(clean, "zh")
    assert [r.sense for r in parse(copied)] == [r.sense for r in parse(clean)] != []


@pytest.mark.parametrize(
    "text",
    [
        case("formulas.txt"),
        case("scene-break.txt"),
        "# 1 reason: we stayed.\n```\nWe left.\n| a | b |\n|---|---|\n",
        "It cost 3.50 or 1,000 at 9:30, see a[1] and m² in Fig.3 The end.",
        "As shown in [3], the range [1, 5] holds. We met in room\n12. Then we left.",
        "Note: we left.\n\nIt rained.\n\nHowever: we came back.\n\nHowever: it was shut.",
        "它被命名为.45 Auto。",
        "Step 1: we left.\nStep 2: we came back.",
        "他说：下雨了。\n他说：别去。",
    ],
)
def test_every_character_of_plain_text_is_in_a_token(text):
    document = read_document(text, "zh" if HAN.search(text) else "en")
    written = "".join(text[start:end] for start, end in document.tokens)
    assert "".join(written.split()) == "".join(text.split()) and not document.omissions


def test_names_and_numbers_keep_their_spacing():
    text = "See Node.js, notes.txt and a.b@c.org at example.com/A.Go, e.g. the U.S. Ph.D. of .5 or 3.50 ... then go."
    document = read_document(text, "en")
    assert not document.respaced and len(document.sentences) == 1


def quoted(found, part):
    return [found.quote(getattr(relation, part)) for relation in found]


def test_the_cases_give_their_relations():
    assert quoted(parse(case("scene-break.txt")), "connective") == ["because", "but", "If"]
    assert quoted(parse(case("formulas.txt")), "connective").count("because") == 2
    assert "closed the bridge" in quoted(parse(case("transcript.txt")), "arg1")[-1]
    found = parse(case("zh-from-pdf.txt"))
    assert quoted(found, "connective") == ["因\u200b为 … 所\u200b以", "⽽且"]


@pytest.mark.parametrize("name", ["zh-citations.txt", "footnote-numbers.txt"])
def test_a_footnote_mark_is_counted_and_in_no_argument(name):
    found = parse(case(name))
    assert found and found.left_out == {"footnote marks": 2}
    assert not any(re.search(r"[\d\[\]]", found.quote(relation.spans)) for relation in found)


def test_labelling_reads_units_in_the_same_way():
    assert label("因\u200b为下⼤⾬[1]，", "所以没去。") == label("因为下大雨，", "所以没去。")
    assert label("It rained ,", "so we didn&#39;t go.") == label("It rained,", "so we didn't go.")
    with pytest.raises(DiscourseError, match="has no words"):
        label("It rained.", "\u200b")


@given(st.lists(st.sampled_from([*"Go it Ann: 12 . , ? \" ) [1] ² &amp; <br> ﬁ ⼤ \u200b - 1. [0:01]".split(), " ", "\n"])), st.sampled_from(["en", "zh"]))  # fmt: skip
def test_nothing_is_lost_unless_it_is_listed(pieces, language):
    document = read_document(text := "".join(pieces), language)
    spans = [*document.tokens, *(omission.span for omission in document.omissions)]
    covered = {at for span in spans for at in range(*span)}
    assert all(at in covered or mark in " \n\u200b" for at, mark in enumerate(text))
    edges = [edge for token in document.tokens for edge in token]
    assert edges == sorted(edges)
