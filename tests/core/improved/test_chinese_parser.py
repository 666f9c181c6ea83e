"""What the Chinese parser has besides its pointers: the corrector, contents, and split markers."""

from dataclasses import replace

import lightgbm
import numpy as np
import pytest
from scipy.special import softmax

from discourse_core.corpora.written import as_written
from discourse_core.improved.parser import read_words
from discourse_core.improved.stages import senses
from discourse_core.improved.stages.connectives import ConnectiveFinder
from discourse_core.improved.stages.content import contents
from discourse_core.improved.stages.gold import as_candidates, place
from discourse_core.learning.arrays import code
from discourse_core.learning.boosted import Corrector
from discourse_core.learning.features import Features
from discourse_core.learning.linear import Linear
from discourse_core.text import read_document


@pytest.fixture(scope="module")
def placed(chinese):
    part = as_written(chinese.select(chinese.documents))
    words = read_words(part.documents, "tags")
    return words, place(words, part.relations)


def test_a_choice_is_learned_within_each_group():
    group = np.repeat(np.arange(300), 3)
    level = np.random.default_rng(0).integers(3, size=300)[group] + np.tile([0, 1, 2], 300)
    features = Features(900, {"level": level}, ["level"])
    model = Linear.fit_choice(features, np.tile([False, False, True], 300), group, c=1)
    assert (model.scores(features).reshape(300, 3).argmax(axis=1) == 2).all()


def test_the_corrector_learns_from_its_numbers_and_scores_as_lightgbm_does():
    size = np.random.default_rng(0).integers(30, size=1500)
    even, classes = np.full((1500, 4), 0.25), size // 10  # the last class never occurs
    corrector = Corrector.fit(even, {"size": size}, classes, seed=0)
    amended = corrector.amend(even, {"size": size})
    assert np.mean(amended.argmax(axis=1) == classes) > 0.9
    booster = lightgbm.Booster(model_str=corrector.trees)
    raw = booster.predict(np.column_stack([size, np.log(even)]), raw_score=True, num_threads=1)
    assert amended == pytest.approx(softmax(raw, axis=1))


def test_corrected_senses_are_probabilities(placed, monkeypatch):
    assert senses.SenseLabeller.fit(placed[0], placed[1][:200], 0.06, True).corrector is None
    monkeypatch.setattr(senses, "ENOUGH_TO_CORRECT", 0)
    labeller, found = senses.SenseLabeller.fit(*placed, 0.06, True), as_candidates(placed[1])
    table = labeller.probabilities(placed[0], found)
    assert labeller.corrector and table.sum(axis=1) == pytest.approx(1)
    said = np.array(labeller.senses)[table.argmax(axis=1)]
    assert np.mean(said == [item.relation.sense for item in placed[1]]) > 0.8
    assert labeller.probabilities(placed[0], found[np.arange(0)]).size == 0


def test_repeated_words_are_counted_as_a_plain_loop_does(placed):
    words, found = placed[0], as_candidates(placed[1])
    expected = []
    for row in range(len(found)):
        start, split = sorted([found.start1[row], found.start2[row]])
        stop = max(found.stop1[row], found.stop2[row])
        expected.append(len({*words.word[start:split]} & {*words.word[split:stop]}))
    assert contents(words, found)["repeated words"].tolist() == expected and any(expected)


def test_a_later_part_is_found_past_a_false_start():
    words = read_words([read_document("当老师的朋友来的时候，我们走了。", "zh")], "tags")
    finder = ConnectiveFinder([[[code("当")], [code("的"), code("时候")]]], persistent=True)
    assert finder.candidates(words).parts() == [((0, 1), (5, 7))]
    assert not len(replace(finder, persistent=False).candidates(words))
