"""``score`` finds a system's spans by their characters, whatever its tokens, spacing and names."""

import json
import re
from dataclasses import replace
from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st
from writers import write_conll

from discourse_book.evaluation.rivals import match_relations
from discourse_core.corpora.records import PARTS, Quote, to_records, write_records
from discourse_core.document import Span
from discourse_core.errors import DiscourseError
from discourse_core.evaluation.alignment import match_names
from discourse_core.evaluation.characters import translator
from discourse_core.evaluation.reports import ParserReport

SPACINGS = {
    "the same": lambda text: list(text),
    "spaced punctuation": lambda text: [f" {c}" if c in ".,'" else c for c in text],
    "Windows, with a mark": lambda text: [
        ("" if at else "\ufeff") + c.replace("\n", "\r\n") for at, c in enumerate(text)
    ],
    "no spaces": lambda text: [c.strip() for c in text],
}


def rows(part, spacing="the same", name="texts/{}.txt"):
    """The gold, as a parser with other tokens would write it after reading a respaced copy."""
    for document, relation in part.flat():
        pieces = SPACINGS[spacing](document.text)
        text, place = "".join(pieces), [0, *accumulate(map(len, pieces))]
        row = {"DocID": name.format(document.id), "Type": relation.type, "Sense": relation.senses}
        for key, spans in zip(
            PARTS, (relation.arg1, relation.arg2, relation.connective), strict=True
        ):
            moved = [[place[start], place[end]] for start, end in spans]
            row[key] = {
                "CharacterSpanList": moved,
                "RawText": " ".join(text[start:end] for start, end in moved),
                "TokenList": [start for start, _ in moved],
            }
        yield row


@pytest.fixture(scope="module")
def conll(english, tmp_path_factory):
    return write_conll(english, tmp_path_factory.mktemp("conll"))


@pytest.fixture
def score(discourse, tmp_path):
    def run(gold, predicted, *options, measure="parser"):
        (tmp_path / "out.jsonl").write_text(
            "".join(f"{json.dumps(r)}\n" for r in predicted), "utf-8"
        )
        status, out, err = discourse("score", gold, tmp_path / "out.jsonl", "--json", *options)
        return (None if status else json.loads(out)["all"][measure]), err

    return run


@pytest.fixture
def lone_gold(conll, tmp_path):
    (path := tmp_path / "gold.json").write_bytes((conll / "en.dev/relations.json").read_bytes())
    return path


@pytest.mark.parametrize("spacing", SPACINGS)
@pytest.mark.parametrize("gold", ["", "en.dev", "en.dev/relations.json"])
def test_spans_are_found_whatever_the_spacing(english, conll, score, spacing, gold):
    said = list(rows(english.part("dev"), spacing))
    assert score(conll / gold, said)[0] == [1, 1, 1]
    assert score(conll / gold, said[::2])[0][:2] == [1, len(said[::2]) / len(said)]


def test_a_gold_file_alone_serves_for_the_same_text_and_refuses_another(english, lone_gold, score):
    assert score(lone_gold, rows(english.part("dev")))[0] == [1, 1, 1]
    figures, err = score(lone_gold, rows(english.part("dev"), "no spaces"))
    assert figures is None and "Give the corpus folder" in err


def test_gold_with_no_text_refuses_what_it_cannot_check(english, tmp_path, score):
    write_records(tmp_path / "gold.json", to_records(*english.part("dev")))
    figures, err = score(tmp_path / "gold.json", rows(english.part("dev")))
    assert figures is None and "cannot be aligned" in err


def test_another_text_is_refused_with_its_line(english, conll, score):
    said = list(rows(english.part("dev")))
    said[3]["Arg2"]["RawText"] = re.sub(r"\w", "q", said[3]["Arg2"]["RawText"])
    figures, err = score(conll, said[3:4])
    assert figures is None and "line 1: 'q" in err
    assert score(conll, said)[0] is None


def test_offsets_with_no_text_must_fit_the_tokens(english, conll, score):
    def bare(spacing):
        for row in rows(english.part("dev"), spacing):
            yield row | {k: {"CharacterSpanList": row[k]["CharacterSpanList"]} for k in PARTS}

    assert score(conll, bare("the same"))[0] == [1, 1, 1]
    assert "do not fit" in score(conll, bare("no spaces"))[1]


def test_tokens_past_the_end_are_refused(english, conll, tmp_path, discourse):
    record = to_records(*english.part("dev"))[0]
    write_records(tmp_path / "out.jsonl", [replace(record, arg2=(99_999,))])
    status, _, err = discourse("score", conll, tmp_path / "out.jsonl")
    assert status == 1 and "line 1: these token numbers" in err


def test_names_lose_their_folders_suffix_and_case_but_are_never_guessed():
    known = ["wsj_1000", "a/talk", "b/talk", "notes.txt", "v1.2"]
    names = ["raw\\WSJ_1000.TXT", "x/a/talk.txt", "talk.txt", "notes", "t/v1.2.md", "v1.3"]
    assert list(match_names(names, known).values()) == ["wsj_1000", "a/talk", "notes.txt", "v1.2"]


def test_standard_input_is_matched_by_its_text(english, conll, score):
    one = english.select(english.splits["dev"][:1])
    figures, err = score(conll, rows(one, name="stdin"))
    assert figures[0] == 1 > figures[1] and "nothing is predicted for" in err
    assert score(conll, rows(one, name="stdin"), "--split", "predicted")[0] == [1, 1, 1]


def test_strangers_and_second_copies_are_refused(english, conll, lone_gold, score):
    stranger = {"DocID": "other", "Type": "Implicit", "Sense": ["EntRel"]}
    stranger |= {"Arg1": {"TokenList": [0]}, "Arg2": {"TokenList": [1]}}
    for gold in conll, lone_gold:
        assert "no document 'other'" in score(gold, [stranger])[1]
    twice = [*rows(english.part("dev")), *rows(english.part("dev"), name="copy/{}")]
    assert "are both the document" in score(conll, twice)[1]


def test_predictions_for_two_splits_are_not_charged_with_the_others(english, conll, score):
    figures, err = score(conll, [*rows(english.part("dev")), *rows(english.part("test"))])
    assert figures == [1, 1, 1] and "dev and test" in err


def test_a_build_aligns_the_predictions_that_it_is_given(english, tmp_path):
    path, part = tmp_path / "mine.jsonl", english.part("test")
    path.write_text("\n".join(map(json.dumps, rows(part, "spaced punctuation"))), "utf-8")
    assert ParserReport(part, records=match_relations(path, english)["test"]).f1().value == 1
    path.write_text("\n".join(map(json.dumps, rows(english.part("train")))), "utf-8")
    with pytest.raises(DiscourseError, match="not a held-out document"):
        match_relations(path, english)


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["a", "ab", "b.", "因"]), *[st.sampled_from(["", " ", "\r\n"])] * 2
        ),
        min_size=1,
    ),
    st.data(),
)
def test_quotes_that_cover_a_text_keep_their_characters(words, data):
    theirs, ours = ("".join(word[0] + word[side] for word in words) for side in (1, 2))
    starts = [[0, *accumulate(len(w[0] + w[side]) for w in words)] for side in (1, 2)]
    spans = [[Span(at, at + len(w[0])) for at, w in zip(s, words, strict=False)] for s in starts]
    quotes = [Quote(span, theirs[slice(*span)]) for span in spans[0]]
    translate = translator(data.draw(st.permutations(quotes)), ours)
    assert list(map(translate, spans[0])) == spans[1]


def test_a_repeated_sentence_is_placed_by_its_distance():
    sentence = "It rained , so we left . "
    translate = translator([Quote(Span(75, 99), sentence.strip())], "It rained, so we left. " * 6)
    assert translate(Span(75, 99)) == Span(69, 91)


@pytest.mark.parametrize("trial", ["en-trial/raw/wsj_1000", "zh-trial/raw/chtb_0001"])
def test_parse_then_score_on_the_trial_files(shared, trial, discourse, score, tmp_path):
    raw = shared / "formats/conll" / trial
    said = list(
        map(
            json.loads,
            discourse("parse", raw, "--system", "improved", "--format", "jsonl")[1].splitlines(),
        )
    )
    folder = raw.parents[1]
    (tmp_path / "alone.json").write_bytes((folder / "relations.json").read_bytes())
    figures = [
        score(gold, said, measure="arg12")[0]  # not senses: the Chinese trial has others
        for gold in (folder, folder / "relations.json", tmp_path / "alone.json")
    ]
    assert figures[0] == figures[1] == figures[2]
    assert figures[0][2] > 0
