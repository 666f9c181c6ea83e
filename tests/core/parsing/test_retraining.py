"""Parse, correct, and train again. The texts and the corrections are model-written."""

import csv
import io
import re
import shlex
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from writers import write

from discourse_book.study.sources import ROOT
from discourse_core import DiscourseError, load_corpus, parse
from discourse_core.corpora.combine import training_corpus
from discourse_core.document import Span
from discourse_core.parsing.corrections import load_any
from discourse_core.parsing.quotes import Quoted, place_parts
from discourse_core.parsing.storage import load_model, text_digest

TEXTS = {
    "a.txt": "We left early because it was raining. The train was late.\r\n\r\nIf it snows, we will stay 🙂 and read.",
    "b.md": "# Notes\n\nShe sang, and he danced. They were happy, although they were poor.\n",
}
MANUAL = (ROOT / "docs/retraining.md").read_text("utf-8")


@pytest.fixture(autouse=True)
def texts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in TEXTS.items():
        write(tmp_path / "texts" / name, text)


def plain(text, relations):
    def words(spans):
        return [" ".join(re.sub("[🙂\ufffd]", "", text[a:b]).split()) for a, b in spans]

    return [(r.type, r.sense, *map(words, (r.arg1, r.arg2, r.connective))) for r in relations]


def read(corpus):
    return [plain(d.text, found) for d, found in zip(*corpus.select(corpus.documents), strict=True)]


def save(rows, path, encoding="utf-8-sig", **how):
    with path.open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), **how)
        writer.writeheader()
        writer.writerows(rows)
    return path


@pytest.fixture
def rows(discourse):
    output = discourse("parse", "texts", "--format", "csv")[1]
    return list(csv.DictReader(io.StringIO(output.lstrip("\ufeff"))))


@pytest.mark.parametrize("form", ["jsonl", "csv", "annotator"])
def test_output_reads_back_as_it_was_parsed(tmp_path, discourse, form):
    options = ["--out", "out"] if form == "annotator" else []
    status, output, _ = discourse("parse", "texts", "--format", form, *options)
    path = tmp_path / "out" if options else write(tmp_path / f"out.{form}", output)
    assert status == 0 and read(load_any(path)) == [plain(t, parse(t)) for t in TEXTS.values()]


def test_texts_are_found_again_in_their_table(tmp_path, discourse, monkeypatch):
    save([{"id": name, "story": text} for name, text in TEXTS.items()], tmp_path / "all.csv")
    output = discourse("parse", "all.csv", "--column", "story", "--format", "csv")[1]
    monkeypatch.chdir(tmp_path / "texts")
    corpus = load_any(write(tmp_path / "out.csv", output), column="story")
    assert [document.text for document in corpus.documents.values()] == list(TEXTS.values())
    (tmp_path / "all.csv").unlink()
    with pytest.raises(DiscourseError, match=r"out\.csv line 2: the text 'all\.csv:2' is not here"):
        load_any(tmp_path / "out.csv")


def test_corrections_in_a_spreadsheet(tmp_path, rows):
    changed = rows[0] | {"sense": "temporal.synchronous", "arg1": "left early", "arg1_offsets": ""}
    added = dict.fromkeys(rows[0], "") | {
        "document": rows[0]["document"],
        "type": "explicit",
        "sense": "Expansion.Conjunction",
        "arg1": "we will stay",
        "connective": "and",
        "arg2": "read",
    }
    corpus = load_any(save([changed, added], tmp_path / "a.csv", "utf-16", delimiter=";"))
    assert read(corpus) == [
        [
            (
                "Explicit",
                "Temporal.Synchronous",
                ["left early"],
                plain(TEXTS["a.txt"], parse(TEXTS["a.txt"]))[0][3],
                ["because"],
            ),
            ("Explicit", "Expansion.Conjunction", ["we will stay"], ["read"], ["and"]),
        ]
    ]
    assert "the class is not that of the sense" in corpus.warnings[0]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"arg1": "left early"}, "arg1 is 'left early', but at its offsets.*empty the other"),
        ({"arg1": "We departed", "arg1_offsets": ""}, "not in the text"),
        ({"arg1": "", "arg1_offsets": "1..13"}, "miss the text's words"),
        ({"type": "Explict"}, "the type is 'Explict'"),
        ({"connective": "", "connective_offsets": ""}, "no connective"),
    ],
)
def test_a_slip_is_named_with_its_line(tmp_path, rows, change, message):
    with pytest.raises(DiscourseError, match=rf"a\.csv line 2: .*{message}"):
        load_any(save([rows[0] | change], tmp_path / "a.csv"))


def test_a_text_that_has_changed_is_refused(tmp_path, discourse):
    path = write(tmp_path / "a.jsonl", discourse("parse", "texts", "--format", "jsonl")[1])
    write(tmp_path / "texts/a.txt", "Well. " + TEXTS["a.txt"])
    with pytest.raises(DiscourseError, match=r"line 1: .*If the text has changed"):
        load_any(path)


@given(st.permutations("one two three four five six seven".split()), st.sampled_from([" ", " \n"]))
def test_words_alone_give_their_spans(words, space):
    text = space.join([words[3], *words])  # the connective occurs twice

    def span(first, last):
        return Span(text.rindex(words[first]), text.rindex(words[last]) + len(words[last]))

    parts = {
        "arg1": " ".join(words[:3]),
        "arg2": f"{words[4]} … {words[6]}",
        "connective": words[3],
    }
    assert place_parts({name: Quoted(own, ()) for name, own in parts.items()}, text, None, "") == (
        (span(0, 2),),
        (span(4, 4), span(6, 6)),
        (span(3, 3),),
    )


def test_a_second_parse_never_replaces_corrections(tmp_path, discourse):
    command = "parse", "texts", "--format", "annotator", "--out", "project"
    assert discourse(*command)[0] == discourse(*command)[0] == 0
    edited = write(tmp_path / "project/ann/01/a.txt", "mine")
    status, _, errors = discourse(*command)
    assert status == 1 and "a.txt exists" in errors and edited.read_text("utf-8") == "mine"


def test_corrected_labels_are_a_corpus(tmp_path, discourse):
    path = write(tmp_path / "a.csv", "unit1,unit2\n" + "因为下雨，,所以我们没出门。\n" * 2)
    output = discourse("label", path)[1].replace("reason-first", "mine")
    labels = [i.label for i in load_corpus(write(tmp_path / "b.tsv", output)).instances]
    assert labels == ["contingency.cause.mine"] * 2


def test_corrected_chinese_adds_to_both_the_parser_and_the_labeller(tmp_path, discourse, chinese):
    text = write(tmp_path / "zh.txt", "因为下雨，所以我们没出门。他很累，但是他继续工作。")
    own = load_any(write(tmp_path / "a.csv", discourse("parse", text, "--format", "csv")[1]))
    both = training_corpus([chinese, own])
    assert both.splits["train"] == [*chinese.documents, str(text)] and not own.warnings
    assert [i.pair.first for i in both.instances[len(chinese.instances) :]] == [
        "因为下雨，",
        "他很累，",
    ]


def test_what_each_corpus_gives_to_training(english, chinese):
    train, dev, test = (english.splits[split] for split in ("train", "dev", "test"))
    assert training_corpus([english]).splits == {"train": train, "dev": dev}
    assert training_corpus([english], everything=True).splits == {"train": list(english.documents)}
    # A later corpus, with no splits of its own, that has a test text and annotates a dev text anew.
    own = replace(english.only([test[0], dev[0]]), name="own", dealt=True)
    both = training_corpus([english, own])
    assert both.splits == {"train": [*train, dev[0], test[0]], "dev": dev[1:]}
    with pytest.raises(DiscourseError, match="add --all"):
        training_corpus([english.only(test)])
    with pytest.raises(DiscourseError, match="one language"):
        training_corpus([english, chinese])


def test_the_manuals_loop(tmp_path, discourse):
    """The sample stands in for the open corpus, and a replacement for the person."""
    parsing, checking, training, again = re.findall(r"(?m)^discourse (.*)", MANUAL)[:4]
    command, _, saved = parsing.partition(" > ")
    output = discourse(*shlex.split(command))[1]
    write(tmp_path / saved, output.replace("Contingency.Cause.Reason", "Contingency.Mine"))
    assert "1  Contingency.Mine" in discourse(*shlex.split(checking))[1]
    status, _, errors = discourse(
        *shlex.split(training.replace(" open ", " sample ")), "--system", "improved"
    )
    assert status == 0 and "Contingency.Mine" in errors
    trained = load_model(tmp_path / shlex.split(training)[-1]).parser_texts
    assert {text_digest(text) for text in TEXTS.values()} < set(trained)
    write(tmp_path / "more/c.txt", "We stayed at home because it was raining.")
    assert "<because>" in discourse(*shlex.split(again))[1]


def test_the_manuals_spacy_component(capsys):
    pytest.importorskip("spacy")
    exec(re.search(r"(?s)```python\n(import spacy.*?)```", MANUAL)[1], {})
    assert capsys.readouterr().out == "because Contingency.Cause.Reason\n"
