"""Lab 1's claims about the parser, checked against the parser."""

import pytest

from discourse_book.course.labs import errors
from discourse_book.course.labs.readings import fate_of, locate
from discourse_core import parse

_, SORTED_ERRORS, MINIMAL_PAIRS, *_ = errors.RUBRIC
TEXT = "Because it was late, I ran. We paid $5 because it rained. We left because it rained."
LEFT = "[1 We left] [c because] [2 it rained]"
WHILE = "[1 She likes tea] [c while] [2 he likes coffee]."
REAL_PAIRS = [
    ("She makes tea while he makes coffee.", WHILE, "comparison", "senses"),
    ("I smile when the shop opens.", "I know when the shop opens.", "none", "connectives"),
]


@pytest.mark.parametrize(
    ("marked", "sense", "fate"),
    [
        (LEFT, "contingency", "right"),
        ("[1 i ran] [c because] [2 It was late.]", "Contingency.Cause.Reason", "right"),
        ("[1 We paid $5] [c because] [2 it rained]", "con", "right"),
        (LEFT, "temporal", "wrong sense"),
        (LEFT, "contingency.cause.result", "wrong sense"),
        ("[1 left] [c because] [2 it rained]", "contingency", "Arg1 wrong"),
        ("[1 We left] [c because] [2 rained]", "contingency", "Arg2 wrong"),
        ("[1 We] [2 left]", "expansion", "not found"),
    ],
)
def test_a_reading_meets_its_fate(marked, sense, fate):
    assert fate_of(locate(marked, sense, TEXT), parse(TEXT, system="improved")) == fate


def test_chinese_is_located_too():
    text = "因为下雨，所以我们没出门。"
    reading = locate("[c 因为][2 下雨]，[c 所以][1 我们没出门]", "contingency", text)
    assert [text[start:end] for start, end in reading.spans] == [
        "我们没出门",
        "下雨",
        "因为",
        "所以",
    ]


@pytest.mark.parametrize(
    ("relations", "points"),
    [
        ([(LEFT, "contingency", "right")], 0.5),
        ([(LEFT, "contingency", "right")] * 7, 0.5),
        ([(LEFT, "contingency", fate) for fate in ("not found", "right")], 0),
        ([(LEFT, "contingency", "wrong sense")], 0),
        ([("[1 Pigs fly] [c because] [2 it rained]", "con", "not found"), "no row"], 0),
    ],
)
def test_only_true_fates_earn_points(relations, points):
    variables = {"system": "improved", "my_text": TEXT, "my_relations": relations}
    assert SORTED_ERRORS.judge(variables).points == points


@pytest.mark.parametrize(
    ("pairs", "points", "note"),
    [
        (REAL_PAIRS, 2.7, "2 of 3 hold"),
        (REAL_PAIRS[:1] * 3, 1.3, "listed once"),
        ([("a b", f"a {c}", "senses") for c in "cde"], 0, "4 words"),
        ([("a b", "[1 a] [2 c]", "expansion", "boundaries")], 0, "4 words"),
        ([("We left because it snowed.", LEFT, "contingency", "senses")], 0, "gets"),
        ([(*REAL_PAIRS[0][:3], "arguments")], 0, "not from arguments"),
        ([("Nothing here is at all alike.", *REAL_PAIRS[0][1:])], 0, "not minimal"),
        (
            [("We left because it snowed.", "We left because it rained.", "senses")],
            None,
            "unchecked",
        ),
    ],
)
def test_only_pairs_on_which_the_parser_fails_earn_points(pairs, points, note):
    score = MINIMAL_PAIRS.judge({"system": "improved", "my_pairs": pairs})
    assert score.points == points and note in score.note


def test_claims_are_checked_against_the_student_s_own_parser():
    assert "'mine'" in MINIMAL_PAIRS.judge({"system": "mine", "my_pairs": REAL_PAIRS}).note


def test_the_comparison_has_the_corpus_s_figures():
    assert all(fate in errors.draw_corpus_fates().markup for fate in errors.FATES)
