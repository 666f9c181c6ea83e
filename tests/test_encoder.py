"""The real encoder code, on a tiny BERT made here, so that no test needs the network."""

import os
import subprocess
import sys

import numpy as np
import pytest
from writers import write

from discourse_core import DiscourseError, label, parse
from discourse_core.document import UnitPair
from discourse_core.improved.frozen import pair_vectors, word_vectors
from discourse_core.learning.pretrained import WIDTH, Network, load_network
from discourse_core.study.sources import ROOT
from discourse_core.text import read_document

torch = pytest.importorskip("torch", reason="needs the encoder extra")
transformers = pytest.importorskip("transformers", reason="needs the encoder extra")


def make_model(folder, words, seed):
    vocabulary = {
        word: at
        for at, word in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(words)])
    }
    transformers.BertTokenizer(vocab=vocabulary).save_pretrained(folder)
    torch.manual_seed(seed)
    size = {
        "hidden_size": 32,
        "num_hidden_layers": 2,
        "num_attention_heads": 2,
        "intermediate_size": 32,
    }
    transformers.BertModel(
        transformers.BertConfig(vocab_size=len(vocabulary), **size)
    ).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="module")
def tiny(english, chinese, tmp_path_factory):
    """DISCOURSE_TEST_ENCODER swaps in a pretrained model."""
    words = {word.lower() for d in english.documents.values() for word in d.words}
    words |= {
        character for d in chinese.documents.values() for character in d.text if character.strip()
    }
    return os.environ.get("DISCOURSE_TEST_ENCODER") or make_model(
        tmp_path_factory.mktemp("tiny"), words, 0
    )


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("DISCOURSE_CACHE", str(tmp_path / "cache"))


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
    load_network(other)
    monkeypatch.setattr(Network, "states", lambda *_: 1 / 0)
    assert (pair_vectors(tiny, pairs) == first).all()
    for name, given in (other, pairs), (tiny, [UnitPair("we left", "the road")]):
        with pytest.raises(ZeroDivisionError):
            pair_vectors(name, given)


def test_a_folder_with_no_model_is_named(tmp_path):
    with pytest.raises(DiscourseError, match="Could not load the encoder"):
        load_network(str(tmp_path))


def test_train_parse_and_label(tiny, tmp_path, discourse):
    assert (
        discourse("train", "sample", "--system", "encoder", "--encoder", tiny, "--out", tmp_path)[0]
        == 0
    )
    english, chinese = tmp_path / "en-encoder.npz", tmp_path / "zh-encoder.npz"
    assert (
        parse("We missed the train because the river flooded the road.", model=english)[0].sense
        == "Contingency.Cause.Reason"
    )
    assert parse("", model=english) == []
    assert label("虽然他很累，", "但是他继续工作。", model=chinese).coarse == "comparison"
    assert (
        "<所以>"
        in discourse(
            "parse", write(tmp_path / "a.txt", "外面下大雨，所以我们没出门。"), "--model", chinese
        )[1]
    )


@pytest.mark.slow
@pytest.mark.parametrize("name", ["en_encoder", "zh_encoder"])
def test_the_chapters_run(tiny, tmp_path, name):
    given = ["-p", "corpus", "sample", "-p", "encoder", tiny, "-p", "out", "."] + [
        "-p",
        "folds",
        "2",
    ] * (name == "zh_encoder")
    subprocess.run(
        [sys.executable, "-m", "papermill", ROOT / f"notebooks/{name}.ipynb", "out.ipynb", *given],
        cwd=tmp_path,
        check=True,
    )
    assert len(list(tmp_path.glob("predictions/*-encoder-*"))) >= 2


def test_the_default_system_needs_no_torch():
    program = "import sys; from discourse_core import parse; parse('We left because it rained.'); print('torch' in sys.modules)"
    assert (
        subprocess.check_output([sys.executable, "-c", program], encoding="utf-8").strip()
        == "False"
    )
