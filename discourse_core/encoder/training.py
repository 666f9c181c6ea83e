"""Fine-tune the network on a corpus, and calibrate it on documents that it did not see."""

import hashlib
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from discourse_core.corpora.corpus import Part
from discourse_core.document import Document, Relation
from discourse_core.encoder.calibration import Curve
from discourse_core.encoder.mixing import train_second_opinion
from discourse_core.encoder.parser import NetworkParser
from discourse_core.encoder.reading import read
from discourse_core.encoder.recipe import Recipe
from discourse_core.errors import DiscourseError
from discourse_core.files import cache_folder
from discourse_core.improved.stages.output import Style
from discourse_core.learning.pretrained import as_base, load_pretrained
from discourse_core.text.languages import get_language

FEWEST_STEPS = 40  # in an epoch: a small corpus gets smaller batches
HELD_OUT = 10  # with no documents to calibrate on, one in this many is kept for that


def fine_tune(
    part: Part,
    language: str = "en",
    encoder: str | None = None,
    recipe: Recipe | None = None,
    held_out: Part | None = None,
    start: NetworkParser | None = None,
    watch: Callable[[int, float, NetworkParser], object] | None = None,
    progress: bool = True,
) -> NetworkParser:
    """Train the network on ``part``, from a pretrained ``encoder`` or from the parser ``start``.

    Probabilities are calibrated on ``held_out``, or else on a tenth of the documents, which is then
    not trained on. ``watch(epoch, loss, parser)`` is called after each epoch. The same call after an
    interruption goes on from the last whole epoch.
    """
    recipe = recipe or Recipe()
    if held_out is None:
        part, held_out = hold_out(part)
    base = (
        start.base
        if start
        else replace(
            as_base(encoder or get_language(language).encoder), layers=recipe.layers, digest=None
        )
    )
    pretrained = load_pretrained(base)  # first, since it names the extra if that is missing
    import torch

    from discourse_core.encoder.loop import Trainer
    from discourse_core.encoder.network import Network, as_safetensors
    from discourse_core.encoder.targets import Example, make_target

    examples = [
        Example(d, read(d, pretrained.tokenizer), [t for r in gold if (t := make_target(d, r))])
        for d, gold in zip(*part, strict=True)
        if d.tokens
    ]
    found = {sense for example in examples for target in example.targets for sense in target.senses}
    if not found:
        raise DiscourseError("Training needs running text with relations. Give it more documents.")
    known = start.senses if start else []
    senses, rank = known + sorted(found - set(known)), start.rank if start else recipe.rank
    pieces = sum(len(example.reading.pieces) for example in examples)
    recipe = replace(recipe, batch=min(recipe.batch, pieces // FEWEST_STEPS))

    torch.manual_seed(recipe.seed)
    network = Network(pretrained, rank, len(senses), recipe.dropout)
    if start:
        network.load_learned(start.weights)
    style, curve = Style.learn(part), start.curve if start else Curve()
    untrained = NetworkParser(
        language, pretrained.base, rank, senses, style, as_safetensors(network.learned()), curve
    )
    job = (
        recipe,
        untrained,
        untrained.weights,
        [(e.reading.pieces.tolist(), e.targets) for e in examples],
    )
    checkpoint = cache_folder() / "training" / hashlib.sha256(ascii(job).encode()).hexdigest()

    trainer = Trainer(network, examples, senses, recipe)
    for epoch, loss in trainer.epochs(checkpoint, progress):
        if watch:
            watch(epoch, loss, replace(untrained, weights=as_safetensors(network.learned())))
    # A second opinion cannot be trained further, and an old one would vote against any new sense.
    second = start.second_opinion if start and senses == known else train_second_opinion(part)
    weights = as_safetensors(trainer.average)
    return calibrated(replace(untrained, weights=weights, second_opinion=second), held_out)


def hold_out(part: Part) -> tuple[Part, Part]:
    """The documents to train on, and those to calibrate on. A small corpus can spare none."""
    names = sorted(document.id for document in part.documents)
    held = set(names[::HELD_OUT]) if len(set(names)) >= 2 * HELD_OUT else set()
    return part.where(lambda d: d.id not in held), part.where(lambda d: d.id in held)


def calibrated(parser: NetworkParser, part: Part) -> NetworkParser:
    """The parser with a curve fitted to its right and wrong guesses on these documents."""
    evidence, right = [], []
    for document, gold, found in zip(*part, parser.propose(part.documents), strict=True):
        accepted: dict[object, set[str]] = defaultdict(set)
        for relation in gold:
            accepted[_arguments(document, relation)].update(relation.senses)
        evidence += [each for _, each in found]
        right += [r.sense in accepted[_arguments(document, r)] for r, _ in found]
    return replace(parser, curve=parser.curve.refit(evidence, right, len(part.flat())))


def _arguments(document: Document, relation: Relation) -> object:
    return document.word_indices(relation.arg1), document.word_indices(relation.arg2)
