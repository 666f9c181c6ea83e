# ruff: noqa: F811
"""The fine-tuned network: its parts against plain loops, and its training on the sample."""

import itertools
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from tiny import cache, tiny, torch  # noqa: F401

from discourse_core import DiscourseError
from discourse_core.corpora.corpus import Part
from discourse_core.encoder import heads, mixing
from discourse_core.encoder.adapters import add_adapters, merge_adapters
from discourse_core.encoder.evidence import INPUTS, Evidence, as_columns, probabilities
from discourse_core.encoder.output import to_relation
from discourse_core.encoder.recipe import Recipe
from discourse_core.encoder.targets import cut, make_batches, make_examples, make_target
from discourse_core.encoder.training import fine_tune, hold_out
from discourse_core.encoder.vocabulary import Vocabulary
from discourse_core.evaluation.reports import ParserReport
from discourse_core.improved.stages.calibration import Calibration, Guesses
from discourse_core.improved.stages.output import Style
from discourse_core.learning.pretrained import Base, load_pretrained
from discourse_core.parsing.storage import Model, load_model, save_model
from discourse_core.text import read_document

NONE = Part([], [])


@pytest.fixture(scope="module")
def parser(english, tiny, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DISCOURSE_CACHE", str(tmp_path_factory.mktemp("cache")))
        recipe = Recipe(epochs=6, masking=0, dropout=0)
        return fine_tune(english.part("train"), "en", tiny, recipe, english.part("dev"))


def first(part, count):
    return Part(part.documents[:count], part.relations[:count])


def test_it_learns_to_parse_documents_that_it_has_not_seen(parser, english):
    part = english.part("test")
    report = ParserReport(part, parser.predict(part.documents))
    assert report.f1("connective").value > 0.6 and report.f1("parser", "explicit").value > 0.3


def test_it_is_given_no_syntax(parser, english):
    documents = english.part("dev").documents[:2]
    bare = [replace(d, tags=(), heads=(), dependencies=(), brackets=()) for d in documents]
    assert parser.predict(bare) == parser.predict(documents) != [[], []]


def test_a_document_gives_the_same_answer_alone_and_in_a_batch(parser, english):
    documents = [*english.part("test").documents[:3], read_document("", "en")]
    assert parser.predict(documents, 0) == [parser.predict([d], 0)[0] for d in documents]


def test_a_long_text_is_read_to_its_end(parser):
    sentence = "We missed the train because the river flooded the road. "
    [found] = parser.predict([read_document(sentence * 150, "en")], 0)
    assert found[-1].arg2[0].start > len(sentence) * 145


@pytest.mark.parametrize("text", ["", "…", "a", "\u200b \x00", "x" * 9000, "[MASK] <s> because"])
def test_odd_texts_give_spans_inside_them(parser, text):
    [found] = parser.predict([read_document(text, "en")], 0)
    assert all(0 <= start < end <= len(text) for r in found for start, end in r.spans)


def test_each_stage_runs_alone_and_agrees_with_the_whole(parser, english):
    text = parser.read(english.part("test").documents[:1])
    [whole] = parser.predict(text, 0)
    best = max((r for r in whole if r.explicit), key=lambda r: r.probability)
    [connectives] = parser.find_connectives(text)
    assert best.connective in [connective.spans for connective in connectives]
    [[relation]] = parser.find_arguments(text, [[best.connective, ()]])
    assert (relation.arg1, relation.arg2) == (best.arg1, best.arg2)
    [[labelled]] = parser.label_senses(text, [[replace(relation, senses=())]])
    assert labelled.sense == best.sense


def test_a_saved_model_holds_safetensors_and_gives_the_same_answers(parser, english, tmp_path):
    from safetensors.numpy import load

    save_model(Model("en", "sample", parser), path := tmp_path / "model.npz")
    with zipfile.ZipFile(path) as archive:
        assert not any("frozen" in name for name in load(archive.read("parser.safetensors")))
    documents = english.part("dev").documents[:2]
    assert load_model(path).parser.predict(documents) == parser.predict(documents)
    with pytest.raises(DiscourseError, match="damaged"):
        replace(parser, weights=parser.weights[:-9]).predict(documents)


def test_interrupted_training_ends_where_unbroken_training_does(english, tiny, tmp_path):
    part, recipe, seen = first(english.part("train"), 1), Recipe(epochs=2), []

    def interrupt(*_):
        raise KeyboardInterrupt

    whole = fine_tune(part, "en", tiny, recipe, NONE)
    with pytest.raises(KeyboardInterrupt):
        fine_tune(part, "en", tiny, recipe, NONE, watch=interrupt)
    resumed = fine_tune(part, "en", tiny, recipe, NONE, watch=lambda epoch, *_: seen.append(epoch))
    assert seen == [2] and resumed.weights == whole.weights
    assert not list(tmp_path.glob("cache/training/*"))


def test_training_can_go_on_from_a_parser_and_add_a_sense(parser, english):
    part = first(english.part("train"), 1)
    part.relations[0] = (replace(part.relations[0][0], senses=("New",)), *part.relations[0][1:])
    still = Recipe(epochs=1, adapter_rate=0, head_rate=0)
    further = fine_tune(part, recipe=still, held_out=NONE, start=parser)
    assert further.senses == [*parser.senses, "New"] and further.calibration is parser.calibration
    assert further.find_connectives(part.documents) == parser.find_connectives(part.documents)


def test_a_second_opinion_settles_a_close_call_and_not_a_clear_one(english, monkeypatch):
    assert mixing.train_second_opinion(first(english.part("train"), 1)) is None
    monkeypatch.setattr(mixing, "ENOUGH", 1)
    second = mixing.train_second_opinion(english.part("train"))
    document, gold = next(
        (d, r) for d, r in english.part("dev").flat() if d.quote(r.connective) == "because"
    )
    wordless = replace(gold, arg1=())
    senses = ["Unheard of", gold.sense]
    close, clear, alone = mixing.mix(
        [[0.6, 0.4], [0.999, 0.001], [0.5, 0.5]], senses, second, document, [gold, gold, wordless]
    )
    assert close[0] < 0.5 < clear[0] and sum(close) == pytest.approx(1) and alone == [0.5, 0.5]


def test_a_second_opinion_is_saved_and_kept_until_a_sense_is_new(
    parser, english, tmp_path, monkeypatch
):
    monkeypatch.setattr(mixing, "ENOUGH", 1)
    mixed = replace(parser, second_opinion=mixing.train_second_opinion(english.part("train")))
    save_model(Model("en", "sample", mixed), path := tmp_path / "model.npz")
    documents = [*english.part("dev").documents[:2], read_document("…", "en")]
    said = load_model(path).parser.predict(documents, 0)
    assert said == [mixed.predict([d], 0)[0] for d in documents] != parser.predict(documents, 0)
    part, still = first(english.part("train"), 1), Recipe(epochs=1, adapter_rate=0, head_rate=0)
    further = fine_tune(part, recipe=still, held_out=NONE, start=mixed)
    assert further.second_opinion is mixed.second_opinion
    part.relations[0] = tuple(replace(r, senses=("New",)) for r in part.relations[0])
    further = fine_tune(part, recipe=still, held_out=NONE, start=mixed)
    assert further.second_opinion.senses == ["New"]


def test_calibration_documents_are_not_trained_on(english):
    whole = english.select(english.documents)
    kept, held = ({d.id for d in side.documents} for side in hold_out(whole))
    assert held and not kept & held and kept | held == set(english.documents)


def test_an_epoch_covers_each_token_once_in_crops_that_fit(english, tiny):
    vocabulary = Vocabulary.of(load_pretrained(Base(tiny)).tokenizer)
    examples, random = make_examples(english.part("dev"), vocabulary), np.random.default_rng(0)
    crops = [crop for example in examples for crop in cut(example, 20, random)]
    crops = list(itertools.chain(*make_batches(crops, 64, random)))
    assert sorted((e.document.id, at) for e, kept in crops for at in kept) == sorted(
        (e.document.id, at) for e in examples for at in range(len(e.document.tokens))
    )
    assert max(len(crop.spelling.pieces) for crop in crops) <= 20


def test_a_target_turns_back_into_its_relation(english):
    part = english.part("dev")
    for document, gold in part.flat():
        target = make_target(document, gold)
        style = Style.learn(first(part, 1))
        again = to_relation(document, style, target.pair, target.connective, gold.explicit)
        for side in "arg1", "arg2":
            assert document.word_indices(getattr(again, side)) == document.word_indices(
                getattr(gold, side)
            )


def test_arg2_can_interrupt_arg1_and_altlex_stays_in_its_argument():
    document = read_document("The road, because it rained, was shut.", "en")
    found = to_relation(document, Style(False, False), [0, 8, 4, 5], [3], True)
    assert (document.quote(found.arg1), document.quote(found.arg2)) == (
        "The road … was shut",
        "it rained",
    )
    document = read_document("It rained. That is why we left.", "en")
    found = to_relation(document, Style(True, False), [0, 1, 3, 7], [3, 4, 5], False)
    assert found.type == "AltLex"
    assert [document.quote(s) for s in (found.arg1, found.arg2, found.connective)] == [
        "It rained.",
        "That is why we left.",
        "That is why",
    ]


def test_the_best_pairs_are_those_of_a_plain_search():
    torch.manual_seed(0)
    edges = torch.randn(3, 4, 7).log_softmax(-1)
    pairs, scores = heads.best_pairs(heads.Pointed(torch.arange(7).repeat(3, 1), None, edges, None))
    for anchor in range(3):
        chance = {
            (a, b, c, d): float(sum(edges[anchor, k, at] for k, at in enumerate((a, b, c, d))))
            for a, b, c, d in itertools.product(
                *edges[anchor].topk(heads.BEST_WORDS).indices.tolist()
            )
            if a <= b < c <= d or c <= d < a <= b or a < c <= d < b
        }
        best = sorted(chance, key=chance.get, reverse=True)[: heads.BEST_PAIRS]
        assert list(map(tuple, pairs[anchor].tolist())) == best
        assert scores[anchor].tolist() == pytest.approx([chance[pair] for pair in best], abs=1e-5)


def test_merged_adapters_compute_the_same():
    torch.manual_seed(0)
    layers, inputs = torch.nn.Sequential(torch.nn.Linear(5, 4)), torch.randn(3, 5)
    before = layers(inputs)
    add_adapters(layers, 2)
    assert torch.equal(layers(inputs), before)
    torch.nn.init.normal_(layers[0].up.weight)
    adapted = layers(inputs)
    merge_adapters(layers)
    assert torch.allclose(layers(inputs), adapted, atol=1e-5) and not torch.allclose(
        adapted, before
    )


def test_calibration_corrects_a_network_that_is_too_sure():
    random = np.random.default_rng(0)
    evidence = [Evidence(bool(at % 2), *random.uniform(0.5, 1, 3)) for at in range(4000)]
    truth = np.array(probabilities(Calibration(), evidence)) / 2
    assert truth[0] == pytest.approx(np.prod(evidence[0][1:]) / 2)
    right = random.random(4000) < truth
    others, explicit = (Guesses(as_columns(evidence[at::2]), right[at::2]) for at in (0, 1))
    learned = Calibration.learn(INPUTS, explicit, others, 4000)
    assert np.abs(probabilities(learned, evidence) - truth).mean() < 0.03
