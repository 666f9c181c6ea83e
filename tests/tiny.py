"""A tiny BERT made here, so that no test needs the network."""

import os

import pytest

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
