"""A corpus is never changed, and the sample keeps its identity."""

import hashlib
from dataclasses import FrozenInstanceError, astuple, replace

import pytest

from discourse_core.corpora.damage import inspect
from discourse_core.corpora.schemes import restrict_instances
from discourse_core.corpora.splits import deal_splits


def test_narrowing_a_corpus_leaves_the_first_as_it_was(chinese):
    before = len(chinese.instances), dict(chinese.skipped), chinese.warnings
    narrow = inspect(restrict_instances(chinese, ["temporal", "comparison"]))
    assert (
        narrow.skipped["instances outside the sense inventory"]
        == before[0] - len(narrow.instances)
        > 0
    )
    assert (len(chinese.instances), dict(chinese.skipped), chinese.warnings) == before
    with pytest.raises(FrozenInstanceError):
        chinese.name = "other"


def test_dealt_splits_are_a_caution_and_no_damage(english):
    corpus = deal_splits(replace(english, splits={})).warned(["damage"])
    assert corpus.warnings == ("damage",) and "no splits were given" in corpus.cautions[-1]


def test_the_sample_is_the_one_that_its_digest_stands_for(english, chinese):
    """If the sample is meant to change, put the new value here and in ``SAMPLE_DIGEST``."""
    content = [
        (name, document.text, document.brackets, list(map(astuple, corpus.relations[name])))
        for corpus in (english, chinese)
        for name, document in corpus.documents.items()
    ]
    assert (
        hashlib.sha256(repr(content).encode()).hexdigest()
        == "c5158bf45d4088a7c9e30b706611d77b6ddc389e4d408083527a67de056cc38b"
    )
