# ruff: noqa: F811
"""Pretrained encoders: pinning them, their frozen vectors, and the commands that use them."""

import subprocess
import sys

import numpy as np
import pytest
from tiny import cache, make_model, tiny  # noqa: F401

from discourse_book.study.sources import ROOT
from discourse_core import DiscourseError, label, load_runs, parse
from discourse_core.document import UnitPair
from discourse_core.improved.frozen import pair_vectors, word_vectors
from discourse_core.learning.pretrained import PINNED, Base, as_base, best_device, load_pretrained
from discourse_core.learning.states import WIDTH, Frozen, load_frozen
from discourse_core.parsing.storage import load_model
from discourse_core.text import read_document
from discourse_core.text.languages import LANGUAGES


def test_long_input_is_windowed_and_not_cut(tiny):
    document = read_document("the river flooded the road . " * WIDTH, "en")
    vectors = word_vectors(tiny, [document])
    assert len(vectors) == len(document.tokens) and np.abs(vectors).sum(axis=1).all()
    one, other = pair_vectors(
        tiny, [UnitPair("we left", "it rained " * 400 + end * 200) for end in ("road ", "map ")]
    )
    assert np.abs(one - other).max() > 0.01


def test_the_cache_goes_by_model_and_content(tiny, tmp_path, monkeypatch):
    pairs = [UnitPair("we left", "the train")]
    first, other = pair_vectors(tiny, pairs), make_model(tmp_path / "other", {"we"}, 1)
    load_frozen(other)
    monkeypatch.setattr(Frozen, "states", lambda *_: 1 / 0)
    assert (pair_vectors(tiny, pairs) == first).all()
    for name, given in (other, pairs), (tiny, [UnitPair("we left", "the road")]):
        with pytest.raises(ZeroDivisionError):
            pair_vectors(name, given)


def test_a_folder_with_no_model_is_named(tmp_path):
    with pytest.raises(DiscourseError, match="Could not load the encoder"):
        load_frozen(str(tmp_path))


def test_changed_weights_are_refused(tmp_path):
    folder = make_model(tmp_path, {"we"}, 0)
    pinned = load_pretrained(Base(folder)).base
    assert load_pretrained(pinned).base == pinned
    for words, seed in ({"we"}, 1), ({"us"}, 0):
        make_model(tmp_path, words, seed)
        with pytest.raises(DiscourseError, match="not the one that this model was trained on"):
            load_pretrained(pinned)


def test_the_default_encoders_are_pinned_even_by_name():
    assert [as_base(language.encoder) for language in LANGUAGES.values()] == list(PINNED)
    assert all(base.revision and base.digest for base in PINNED)


def test_emulated_bfloat16_is_not_used_on_a_gpu(monkeypatch):
    import torch

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(
        torch.cuda, "is_bf16_supported", lambda including_emulation=True: including_emulation
    )
    assert best_device() == ("cuda", torch.float32)


@pytest.mark.parametrize(
    ("flag", "expected"),
    [
        ("avx512_bf16", "bfloat16"),
        ("amx_bf16", "bfloat16"),
        ("bf16", "float32"),
    ],  # the last is ARM's
)
def test_bfloat16_is_used_on_x86_alone(monkeypatch, flag, expected):
    import torch

    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {flag: True})
    assert best_device() == ("cpu", getattr(torch, expected))


def test_train_parse_label_evaluate_and_train_further(tiny, english, chinese, tmp_path, discourse):
    """This tests the path. What the network learns is tested in test_network.py."""
    assert discourse("train", "sample", "--encoder", tiny, "--epochs", 2, "--out", tmp_path)[0] == 0
    for corpus in english, chinese:
        path, text = (
            tmp_path / f"{corpus.language}-encoder.npz",
            next(iter(corpus.documents.values())).text,
        )
        [possible] = load_model(path).parser.predict([read_document(text, corpus.language)], 0)
        assert possible and set(parse(text, model=path)) <= set(possible)
        assert load_model(path).parser.base.digest
    assert load_model(path).labeller.encoder.digest
    assert label("虽然他很累，", "但是他继续工作。", model=path).coarse == "comparison"

    path, further = tmp_path / "en-encoder.npz", tmp_path / "further.npz"
    assert parse("", model=path) == []
    assert 0 < label("We missed the train", "because it rained.", model=path).fine_probability <= 1
    assert (
        "parser"
        in discourse("evaluate", "sample", "--language", "en", "--model", path, "--json")[1]
    )
    command = "train", "sample", "--epochs", 1, "--out", further, "--start", path, "--language"
    assert "not a fine-tuned Chinese network" in discourse(*command, "zh")[2]
    assert discourse(*command, "en")[0] == 0
    assert load_model(further).parser.base == load_model(path).parser.base


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "more", "figure", "predictions"),
    [
        ("en_encoder", "epochs 1", "raw/test", 3),
        ("zh_network", "epochs 1", "strict_last_fold", 0),
        ("zh_encoder", "folds 2", "accuracy/coarse", 2),
    ],
)
def test_the_chapters_run(tiny, tmp_path, name, more, figure, predictions):
    given = ["-p", "corpus", "sample", "-p", "encoder", tiny, "-p", "out", ".", "-p", *more.split()]
    subprocess.run(
        [sys.executable, "-m", "papermill", ROOT / f"notebooks/{name}.ipynb", "out.ipynb", *given],
        cwd=tmp_path,
        check=True,
    )
    [(_, run)] = load_runs(tmp_path).iterrows()
    assert run["notebook"] == name and run[f"{figure}_low"] <= run[figure] <= run[f"{figure}_high"]
    assert len(list(tmp_path.glob("*/predictions/*-encoder-*"))) == predictions


def test_the_default_system_needs_no_torch():
    program = "import sys; from discourse_core import parse; parse('We left because it rained.'); print('torch' in sys.modules)"
    assert (
        subprocess.check_output([sys.executable, "-c", program], encoding="utf-8").strip()
        == "False"
    )
