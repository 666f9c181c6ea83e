"""Make the small parser: a fine-tuned network teaches it, on gold relations and on plain text."""

from collections.abc import Sequence
from dataclasses import replace

import torch
from torch import nn

from discourse_core.corpora.corpus import Part
from discourse_core.document import Document
from discourse_core.encoder.export import export
from discourse_core.encoder.network import Network
from discourse_core.encoder.parser import NetworkParser
from discourse_core.encoder.pieces import spell
from discourse_core.encoder.recipe import STUDENT, Recipe
from discourse_core.encoder.small import SmallParser
from discourse_core.encoder.student import Distiller
from discourse_core.encoder.targets import make_examples
from discourse_core.encoder.training import calibrated
from discourse_core.encoder.transfer import transfer_set
from discourse_core.encoder.vocabulary import Vocabulary
from discourse_core.learning.pretrained import Base, load_pretrained

WIDTH = 256  # pieces that it parses at once; more are slower, and no better on dev


def distil(
    teacher: NetworkParser,
    encoder: str,
    part: Part,
    plain: Sequence[Document],
    recipe: Recipe = STUDENT,
) -> Network:
    """Train a small pretrained ``encoder`` on the gold of ``part`` and the teacher's view of ``plain``."""
    taught = list(transfer_set(teacher, plain))
    torch.manual_seed(recipe.seed)
    base = Base(encoder, layers=recipe.layers)
    student = new_student(base, [*part.documents, *plain], len(teacher.senses))
    examples = make_examples(part, student.vocabulary)
    trainer = Distiller(student, examples, teacher.senses, recipe, teacher.network, taught)
    for _ in trainer.epochs():
        pass
    student.load_learned(trainer.average)
    return student


def as_parser(
    student: Network, teacher: NetworkParser, held_out: Part, quantise: bool = True
) -> SmallParser:
    """Its probabilities are calibrated on ``held_out``, which neither network may have trained on."""
    parser = SmallParser(
        language=teacher.language,
        senses=teacher.senses,
        style=teacher.style,
        vocabulary=replace(student.vocabulary, width=min(WIDTH, student.vocabulary.width)),
        graphs=export(student, quantise),
        configuration=student.encoder.config.to_json_string(),
    )
    return calibrated(parser, held_out)


def new_student(base: Base, documents: Sequence[Document], senses: int) -> Network:
    """A pretrained encoder under new heads, with only the word pieces that these documents use."""
    tokenizer, encoder, _ = load_pretrained(base)
    whole = Vocabulary.of(tokenizer)
    used = {piece for document in documents for piece in spell(document, whole).pieces.tolist()}
    vocabulary, kept = whole.trimmed(used)
    # The embeddings stay frozen: most of them would be seen too seldom to learn anything.
    embeddings = encoder.get_input_embeddings().weight[kept]
    encoder.set_input_embeddings(nn.Embedding.from_pretrained(embeddings, freeze=True))
    encoder.config.update({"vocab_size": len(kept), "hidden_dropout_prob": 0.0})
    for layer in encoder.modules():
        if isinstance(layer, nn.Dropout):
            layer.p = 0
    return Network(encoder, vocabulary, senses)
