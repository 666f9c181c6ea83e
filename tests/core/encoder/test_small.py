"""The shipped small parsers, which need no extra. The sentences are model-written."""

import csv
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from discourse_core import DiscourseError, label, load_parser, parse, parse_many
from discourse_core.encoder.small import SmallParser
from discourse_core.parsing.systems import SHIPPED
from discourse_core.text import read_document

with (Path(__file__).parents[2] / "cases/connectives.tsv").open(encoding="utf-8") as table:
    CASES = [tuple(row) for row in csv.reader(table, delimiter="\t")][1:]
# It finds these relations and their senses, but takes them for implicit ones.
UNMARKED = ("since then|since", "That is why")
MISSED = ("既然|就", "与其|不如")


@pytest.mark.parametrize(("text", "connectives", "senses"), CASES)
def test_a_students_first_sentences(text, connectives, senses, request):
    if connectives in MISSED:
        request.applymarker(pytest.mark.xfail(reason="the small network misses this pair"))
    found = parse(text)
    if not connectives:
        assert not found
        return
    right = [r for r in found if r.sense.startswith(tuple(senses.split("|")))]
    assert right
    if connectives not in UNMARKED:
        marked = {text[start:end] for r in right for start, end in r.connective}
        assert marked & set(connectives.split("|"))


def test_the_default_parses_without_pytorch():
    code = "import sys, discourse_core as d; d.parse('We left because it rained.'); print('torch' in sys.modules)"
    assert (
        subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").strip() == "False"
    )
    assert isinstance(load_parser("en"), SmallParser)


def test_a_text_gives_the_same_answer_alone_and_among_others():
    texts = [text for text, _, _ in CASES]
    texts.append(" ".join(text for text in texts if text.isascii()) * 5)
    assert [list(found) for found in parse_many(texts)] == [list(parse(text)) for text in texts]


def test_a_missing_space_changes_nothing():
    clean, typed = map(parse, ["It rained. However, we left.", "It rained.However,we left."])
    assert (
        [(r.sense, r.probability) for r in typed] == [(r.sense, r.probability) for r in clean] != []
    )


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize(
    "text", ["", "…", "a", "\u200b \x00", "x" * 9000, "[MASK] <s> because", "-" * 900]
)
def test_odd_texts_give_spans_inside_them(text, language):
    [found] = load_parser(language).predict([read_document(text, language)], 0)
    assert all(0 <= start < end <= len(text) for r in found for start, end in r.spans)


def test_each_stage_runs_alone():
    parser, text = load_parser("en"), "We stayed in because it rained."
    document = read_document(text, "en")
    [[connective]] = parser.find_connectives([document])
    [[relation]] = parser.find_arguments([document], [[connective.spans]])
    assert (document.quote(relation.arg1), document.quote(relation.arg2)) == (
        "We stayed in",
        "it rained.",
    )
    [[labelled]] = parser.label_senses([document], [[replace(relation, senses=())]])
    assert labelled.sense == "Contingency.Cause.Reason"


def test_chinese_pairs_keep_the_improved_labeller():
    pair = "因为下雨，", "所以我们没出门。"
    assert label(*pair) == label(*pair, system="improved")


def test_a_unit_with_no_word_is_refused():
    with pytest.raises(DiscourseError, match="first unit has no words"):
        label("...", "!!!")


def test_a_model_of_the_other_language_is_refused():
    with pytest.raises(DiscourseError, match="is a model for English"):
        load_parser("zh", model=SHIPPED / "en-small.npz")


def test_a_damaged_graph_is_reported():
    parser = load_parser("en")
    damaged = replace(parser, graphs=replace(parser.graphs, find_pairs=b"no graph"))
    with pytest.raises(DiscourseError, match="damaged"):
        damaged.predict([read_document("We left.", "en")])
