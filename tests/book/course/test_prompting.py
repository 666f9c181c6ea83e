"""The shared task of the third week, and prompting, on tiny models made here."""

import numpy as np
import pytest

from discourse_book.course.prompting import LanguageModel, Prompt, ask, likeliest, recites
from discourse_book.study.measures.implicit import (
    EdgeWords,
    Question,
    implicit_questions,
    parser_classes,
    score_classes,
    usual_class,
)
from discourse_core import DiscourseError, load_parser
from discourse_core.corpora.corpus import Part
from discourse_core.document import CLASSES, UnitPair

PAIRS = [UnitPair("we left " * n, "it {rained}") for n in (5, 1, 3)]
PROMPT = Prompt(
    "{first} blank {second}", {"so": "contingency", "because": "contingency", "but": "comparison"}
)


def test_questions_are_implicit_seeded_and_learnable(english):
    train = english.part("train")
    questions = implicit_questions(train)
    assert len(questions) == sum(r.type == "Implicit" for _, r in train.flat())
    drawn = implicit_questions(train, 5, seed=1)
    assert len(drawn) == 5 and drawn == implicit_questions(train, 5, 1) != implicit_questions(
        train, 5, 2
    )
    said = EdgeWords(questions)([question.pair for question in questions])
    floor = score_classes(questions, [usual_class(questions)] * len(questions)).accuracy
    assert (score_classes(questions, said).accuracy - floor).low > 0
    with pytest.raises(DiscourseError, match="no implicit relation"):
        implicit_questions(Part([], []))


def test_any_gold_class_counts():
    questions = [Question(PAIRS[0], ("temporal", "contingency"), name) for name in "ab"]
    assert score_classes(questions, ["contingency", "expansion"]).accuracy.value == 0.5


def test_a_parser_answers_with_one_of_the_four_classes():
    assert set(parser_classes(load_parser("en"), PAIRS)) <= set(CLASSES)


@pytest.fixture(scope="module", params=["encoder-decoder", "chat"])
def model(request, tmp_path_factory):
    torch = pytest.importorskip("torch", reason="needs the encoder extra")
    transformers = pytest.importorskip("transformers", reason="needs the encoder extra")
    folder = tmp_path_factory.mktemp("model")
    words = "[PAD] [UNK] [CLS] [SEP] [MASK] we left it rained blank so because but".split()
    tokenizer = transformers.BertTokenizer(vocab={word: at for at, word in enumerate(words)})
    torch.manual_seed(0)
    if request.param == "chat":
        tokenizer.chat_template = (
            "[CLS] {{ messages[0].content }} [MASK]"
            "{% if enable_thinking is not false %}{{ raise_exception('it would think') }}{% endif %}"
        )
        size = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
        config = transformers.LlamaConfig(
            vocab_size=len(words), intermediate_size=16, initializer_range=0.3, **size
        )
        network = transformers.LlamaForCausalLM(config)
    else:
        size = {"d_model": 16, "d_kv": 8, "d_ff": 16, "num_layers": 1, "num_heads": 2}
        config = transformers.T5Config(vocab_size=len(words), decoder_start_token_id=0, **size)
        network = transformers.T5ForConditionalGeneration(config)
    tokenizer.save_pretrained(folder)
    network.save_pretrained(folder)
    loaded = LanguageModel(str(folder))
    loaded.model.float()
    return loaded


def test_options_add_up_to_classes_alone_and_in_a_batch(model):
    options = model.weigh([PROMPT.fill(pair) for pair in PAIRS], list(PROMPT.options))
    chances = ask(model, PROMPT, PAIRS)
    assert chances[:, 1] == pytest.approx(options[:, :2].sum(axis=1))
    assert chances.sum(axis=1) == pytest.approx(1) and chances[:, 1].std() > 1e-3
    assert chances == pytest.approx(np.vstack([ask(model, PROMPT, [p]) for p in PAIRS]), abs=1e-4)
    assert set(likeliest(chances)) <= {"contingency", "comparison"}
    assert len(model.continuations(["we left", "it"], 3)) == 2


def test_options_that_cannot_be_scored_are_refused(model):
    with pytest.raises(DiscourseError, match="first word piece"):
        model.weigh(["we left"], ["so we", "so it"])
    with pytest.raises(DiscourseError, match="'cause' is not a class"):
        ask(model, Prompt("{first} {second}", {"so": "cause"}), PAIRS)


def test_a_model_that_opens_with_something_else_is_refused(model):
    def insist(_, __, logits):
        logits[..., model.tokenizer.convert_tokens_to_ids("blank")] += 50

    hook = model.model.lm_head.register_forward_hook(insist)
    with hook, pytest.raises(DiscourseError, match="but with 'blank'"):
        ask(model, PROMPT, PAIRS)


def test_reciting_means_writing_the_missing_words():
    class Parrot:
        def continuations(self, openings, pieces):
            assert openings == ["To be, or", "We left as"]
            return ["not to BE, that is", "usual"]

    assert recites(Parrot(), ["To be, or not to be,", "We left as it was late"], 3) == [True, False]
