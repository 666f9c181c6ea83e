import json
import tracemalloc
import zipfile
from pathlib import Path

import numpy as np
import pytest

from discourse_core import DiscourseError, label, parse
from discourse_core.document import UnitPair
from discourse_core.improved import parser as parser_module
from discourse_core.improved.labelling import features as pair_features
from discourse_core.improved.parser import train_parser
from discourse_core.improved.stages import boundaries, connectives, ranking, senses, tagger
from discourse_core.learning.arrays import code
from discourse_core.parsing import storage
from discourse_core.parsing.models import SHIPPED
from discourse_core.parsing.training import train_model
from discourse_core.text import read_document

STORED = Path(__file__).parents[2] / "stored"


@pytest.fixture(scope="module")
def parser(english):
    return train_parser(english.part("train"), syntax="dependencies")


def test_a_saved_model_predicts_the_same_and_holds_no_pickle(english, parser, tmp_path):
    storage.save_model(storage.Model("en", "sample", parser), tmp_path / "m.npz")
    documents = english.part("dev").documents
    assert storage.load_model(tmp_path / "m.npz").parser.predict(documents) == parser.predict(
        documents
    )
    with np.load(tmp_path / "m.npz", allow_pickle=False) as archive:
        assert all(archive[name].dtype != object for name in archive)


def test_bad_model_files(parser, tmp_path, monkeypatch):
    monkeypatch.setattr(storage, "FORMAT", 99)
    storage.save_model(storage.Model("en", "sample", parser), tmp_path / "new.npz")
    monkeypatch.undo()
    with pytest.raises(DiscourseError, match="format 99 is newer"):
        storage.load_model(tmp_path / "new.npz")
    (tmp_path / "cut.npz").write_bytes((tmp_path / "new.npz").read_bytes()[:999])
    zipfile.ZipFile(tmp_path / "empty.npz", "w").close()
    for name in "cut.npz", "empty.npz":
        with pytest.raises(DiscourseError, match="not a whole model file"):
            storage.load_model(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "key"), [("en-format1", "en"), ("zh-format1", "zh"), ("zh-format2", "zh-format2")]
)
def test_models_of_earlier_formats_still_give_their_answers(name, key):
    """If this fails, a feature has changed its meaning. Restore it, and name the new one anew."""
    model, case = (
        STORED / f"{name}.npz",
        json.loads((STORED / "answers.json").read_text("utf-8"))[key],
    )
    found = parse(case["text"], model=model)
    assert [r.sense for r in found] == case["senses"]
    assert [r.probability for r in found] == pytest.approx(case["probabilities"], abs=2e-3)
    assert list(label(*case["pair"], model=model)) == pytest.approx(case["label"], abs=2e-3)


def test_a_network_of_format_2_opens_whole_and_has_no_second_opinion():
    parser = storage.load_model(STORED / "network-format2.npz").parser
    assert (parser.weights, parser.senses, parser.calibration.threshold) == (
        b"weights",
        ["EntRel"],
        0.25,
    )
    assert parser.second_opinion is None


def test_the_shipped_models_fit_their_budget():
    for pattern, budget in ("*-improved.npz", 12_000_000), ("*", 69_000_000):
        assert 0 < sum(path.stat().st_size for path in SHIPPED.glob(pattern)) <= budget


@pytest.mark.parametrize("member", ["header.npy", "array0.npy"])
def test_a_file_that_expands_too_far_is_refused_before_it_is_expanded(
    tmp_path, monkeypatch, member
):
    monkeypatch.setattr(storage, "LARGEST_HEADER" if "header" in member else "LARGEST", 10**7)
    with zipfile.ZipFile(tmp_path / "big.npz", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(member, bytes(2 * 10**7))
    tracemalloc.start()
    with pytest.raises(DiscourseError, match="would expand to 20 MB, over the limit of 10 MB"):
        storage.load_model(tmp_path / "big.npz")
    assert tracemalloc.get_traced_memory()[1] < 10**6
    tracemalloc.stop()


def test_a_header_cannot_ask_for_one_array_many_times(tmp_path):
    array = {"array": "array0", "dtype": "|u1", "shape": [3]}
    model = {"kind": "Model", "language": "en", "corpus": [array, array]}
    header = np.frombuffer(json.dumps({"format": 2, "model": model}).encode(), np.uint8)
    np.savez(tmp_path / "twice.npz", header=header, array0=np.zeros((1, 3), np.uint8))
    with pytest.raises(DiscourseError, match="not a whole model file"):
        storage.load_model(tmp_path / "twice.npz")


def test_a_model_knows_its_training_texts_by_digest(english, tmp_path):
    storage.save_model(train_model(english), tmp_path / "m.npz")
    known = storage.load_model(tmp_path / "m.npz").parser_texts
    for split, expected in ("train", True), ("dev", False):
        for document in english.part(split).documents:
            assert (storage.text_digest(document.text.replace(" ", "\n ")) in known) == expected


def test_a_format_1_model_with_an_encoder_still_gives_its_answers(monkeypatch):
    def word_vectors(name, documents):  # the stand-in that the stored model was trained with
        codes = [code(word) for document in documents for word in document.words]
        return np.sin(np.outer(np.array(codes) % 1000, [1, 2, 3, 4])).astype("f2")

    monkeypatch.setattr(parser_module, "word_vectors", word_vectors)
    answers = json.loads((STORED / "answers.json").read_text("utf-8"))
    model = storage.load_model(STORED / "encoder-format1.npz")
    (found,) = model.parser.predict([read_document(answers["en"]["text"], "en")])
    assert [r.sense for r in found] == answers["encoder"]["senses"]
    assert [r.probability for r in found] == pytest.approx(
        answers["encoder"]["probabilities"], abs=2e-3
    )


def test_adding_and_moving_features_spoils_no_saved_parser(english, tmp_path, monkeypatch):
    train, documents = english.part("train"), english.part("dev").documents
    storage.save_model(storage.Model("en", "sample", train_parser(train)), tmp_path / "m.npz")
    paths = tmp_path / "m.npz", STORED / "en-format1.npz", SHIPPED / "en-improved.npz"
    before = [storage.load_model(path).parser.predict(documents) for path in paths]

    for module, name, new in [
        (boundaries, "TEMPLATES", "word[2] & mark"),
        (connectives, "CONTEXT", "word[2]"),
        (connectives, "CATEGORIES", "label[2]"),
        (ranking, "TEMPLATES", "anchor & layout"),
        (ranking, "CATEGORIES", "anchor"),
        (senses, "TEMPLATES", "tag[-1]"),
        (tagger, "SPELLING", "shape[2]"),
        (tagger, "ARCS", "word & head"),
    ]:
        monkeypatch.setattr(module, name, [new, *reversed(getattr(module, name))])
    numbers, describe = ranking._numbers, senses.describe

    def more_numbers(at, *rest):
        return {"new": at.high - at.low, **dict(reversed(numbers(at, *rest).items()))}

    def more_bags(words, found):
        features = describe(words, found)
        features.add_bag("new", np.arange(len(found)), words.word[found.start1], length=9)
        return features

    monkeypatch.setattr(ranking, "_numbers", more_numbers)
    monkeypatch.setattr(senses, "describe", more_bags)
    assert [storage.load_model(path).parser.predict(documents) for path in paths] == before
    stages = train_parser(train).stages  # a new model does take them up
    assert stages.explicit.numbers[0] == "new" and "new" in stages.senses.models[0].bags
    assert stages.boundaries.templates[0] == "word[2] & mark"


def test_adding_and_moving_facts_spoils_no_saved_labeller(monkeypatch):
    model = storage.load_model(STORED / "zh-format1.npz").labeller
    pairs = [UnitPair("天气很热，", "他喜欢喝茶。"), UnitPair("如果你去，", "我就去。")]
    before, facts, contexts = model.label(pairs), pair_features._facts, pair_features._contexts

    def shuffled(dictionaries):
        return [{"new": 1, **dict(reversed(d.items()))} for d in dictionaries]

    pair_features.known_facts()
    monkeypatch.setattr(pair_features, "_facts", lambda *given: shuffled(facts(*given)))
    monkeypatch.setattr(pair_features, "_contexts", lambda *given: shuffled(contexts(*given)))
    assert model.label(pairs) == before


def test_a_model_that_needs_an_unknown_feature_is_refused(english):
    model = storage.load_model(STORED / "en-format1.npz").parser
    model.stages.boundaries.templates[0] = "word[0] & colour"
    with pytest.raises(DiscourseError, match="needs the feature 'colour'"):
        model.predict(english.part("dev").documents)
    model = storage.load_model(STORED / "zh-format1.npz").labeller
    model.facts[0] = "colour"
    with pytest.raises(DiscourseError, match="needs the feature 'colour'"):
        model.label([UnitPair("天气很热，", "他喜欢喝茶。")])
