# ruff: noqa: F811
"""Teaching the small network, exporting it, and training it further."""

from dataclasses import replace

import numpy as np
import pytest
from tiny import cache, tiny, torch  # noqa: F401

from discourse_core import load_parser, parse
from discourse_core.corpora.corpus import Part
from discourse_core.encoder import decoding, transfer
from discourse_core.encoder.distillation import as_parser, distil
from discourse_core.encoder.export import export
from discourse_core.encoder.pieces import spell
from discourse_core.encoder.recipe import STUDENT, Recipe
from discourse_core.encoder.small import OnnxRuntime, SmallParser
from discourse_core.encoder.steps import TorchRuntime
from discourse_core.encoder.training import fine_tune
from discourse_core.evaluation.reports import ParserReport
from discourse_core.parsing.further import describe_change, with_rehearsal
from discourse_core.parsing.storage import Model, load_model, save_model
from discourse_core.text import read_document

NONE = Part([], [])
STORY = "The river flooded the road, so we missed the train. Then we walked. " * 30


def guesses(runtime, text):
    states = decoding.read_text(runtime, spell(read_document(text, "en"), runtime.vocabulary))
    return list(decoding.decode(runtime, states, decoding.find_anchors(states)))


@pytest.fixture(scope="module")
def network():
    return load_parser("en").to_train(dropout=0).eval()


@pytest.mark.parametrize("text", ["Go if you can.", STORY])
def test_the_graphs_compute_what_pytorch_does(network, text):
    ours = guesses(TorchRuntime(network), text)
    traced = guesses(OnnxRuntime(export(network, quantise=False), network.vocabulary), text)
    assert [guess[:3] for guess in traced] == [guess[:3] for guess in ours] != []
    for one, other in zip(ours, traced, strict=True):
        assert np.hstack(one[3:]) == pytest.approx(np.hstack(other[3:]), abs=1e-3)


def test_the_shipped_graphs_agree_with_the_network_that_they_hold(network):
    text = "We stayed in because it rained. The match was called off."
    ours, shipped = (
        [guess for guess in guesses(runtime, text) if guess.anchor_chance > 0.5]
        for runtime in (TorchRuntime(network), load_parser("en").runtime)
    )
    assert [guess[:3] for guess in shipped] == [guess[:3] for guess in ours] != []
    assert np.hstack(shipped[0][3:]) == pytest.approx(np.hstack(ours[0][3:]), abs=0.05)


def test_a_student_learns_from_one_gold_document_and_plain_text(
    english, tiny, tmp_path, monkeypatch
):
    train, test = english.part("train"), english.part("test")
    teacher = fine_tune(train, "en", tiny, Recipe(epochs=4, masking=0, dropout=0), NONE)
    recipe = replace(STUDENT, epochs=3, batch=200, adapter_rate=2e-3, head_rate=2e-3)
    one = Part(train.documents[:1], train.relations[:1])
    parser = as_parser(distil(teacher, tiny, one, train.documents[1:], recipe), teacher, NONE)
    said = parser.predict(test.documents)
    assert ParserReport(test, said).f1("connective").value > 0.25

    save_model(Model("en", "sample", parser), path := tmp_path / "small.npz")
    assert load_model(path).parser.predict(test.documents) == said
    monkeypatch.delattr(transfer, "_read_shard")  # what the teacher has read is not read again
    assert list(transfer.transfer_set(teacher, train.documents[1:]))


def test_a_trimmed_vocabulary_spells_its_own_words_as_before_and_others_by_letter():
    whole = load_parser("en").vocabulary
    known, other = (read_document(text, "en") for text in ("because it rained", "although"))
    trimmed, kept = whole.trimmed(spell(known, whole).pieces.tolist())
    assert [kept[at] for at in spell(known, trimmed).pieces] == spell(known, whole).pieces.tolist()
    assert len(spelt := spell(other, trimmed).pieces) == 8 and trimmed.unknown not in spelt


def test_training_goes_on_from_the_default_and_learns_a_correction(discourse, tmp_path):
    text = "We stayed in because it rained.\n\nThe shop shut because the oven broke. It was an old one.\n"
    (essay := tmp_path / "essay.txt").write_text(text, "utf-8")
    _, table, _ = discourse("parse", essay, "--format", "csv")
    corrected = table.replace("Contingency.Cause.Reason", "Contingency.Cause+belief.Reason+belief")
    (sheet := tmp_path / "corrected.csv").write_text(corrected, "utf-8")
    status, _, notes = discourse("train", sheet, "--out", model := tmp_path / "mine.npz")
    assert status == 0 and "No documents were held out" in notes
    assert isinstance(load_model(model).parser, SmallParser)
    said = {r.sense for r in parse(text, model=model) if r.explicit}
    assert said == {"Contingency.Cause+belief.Reason+belief"}
    [other] = parse("He was tired, but he came.", model=model)
    assert other.sense.startswith("Comparison")


def test_a_model_that_got_worse_is_not_passed_in_silence(english):
    good, part = load_parser("en"), english.part("dev")
    bad = replace(good, senses=good.senses[::-1])
    assert describe_change(good, bad, part).startswith("warning: the new model is worse")
    assert describe_change(bad, good, part).startswith("On ")


def test_rehearsal_takes_every_new_document_and_only_some_old_ones(english, monkeypatch):
    monkeypatch.setattr("discourse_core.parsing.further.REHEARSED", 1)
    dev, old = english.part("dev"), english.part("train")
    lesson = with_rehearsal(Part(dev.documents[:1], dev.relations[:1]), old, seed=0)
    assert lesson.documents[0] is dev.documents[0] and 2 <= len(lesson.documents) <= 3
