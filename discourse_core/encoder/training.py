"""Fine-tune the network on a corpus, and calibrate it on documents that it did not see."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

import numpy as np

from discourse_core.corpora.corpus import Part
from discourse_core.document import Document, Relation
from discourse_core.encoder.evidence import INPUTS, Evidence, as_columns
from discourse_core.encoder.mixing import train_second_opinion
from discourse_core.encoder.parser import NetworkParser, adapted_network
from discourse_core.encoder.pointing import PointingParser
from discourse_core.encoder.recipe import Recipe
from discourse_core.encoder.targets import make_examples, make_target
from discourse_core.errors import DiscourseError
from discourse_core.improved.stages.calibration import Calibration, Guesses
from discourse_core.improved.stages.output import Style
from discourse_core.learning.pretrained import as_base, load_pretrained, require_extra
from discourse_core.text.languages import get_language

FEWEST_STEPS = 40  # in an epoch: a small corpus gets smaller batches
HELD_OUT = 10  # with no documents to calibrate on, one in this many is kept for that

Kind = TypeVar("Kind", bound=PointingParser)


def fine_tune(
    part: Part,
    language: str = "en",
    encoder: str | None = None,
    recipe: Recipe | None = None,
    held_out: Part | None = None,
    start: PointingParser | None = None,
    watch: Callable[[int, float, PointingParser], object] | None = None,
    progress: bool = True,
) -> PointingParser:
    """Train the network on ``part``, from a pretrained ``encoder`` or from the parser ``start``.

    Probabilities are calibrated on ``held_out``, or else on a tenth of the documents, which is then
    not trained on. ``watch(epoch, loss, parser)`` is called after each epoch. The same call after an
    interruption goes on from the last whole epoch.
    """
    require_extra()
    import torch

    from discourse_core.encoder.loop import Trainer

    recipe = recipe or Recipe()
    if held_out is None:
        part, held_out = hold_out(part)
    found = {sense for d, r in part.flat() if make_target(d, r) for sense in r.senses}
    if not found:
        raise DiscourseError("Training needs running text with relations. Give it more documents.")
    known = start.senses if start else []
    senses, style = known + sorted(found - set(known)), Style.learn(part)

    if start:
        parser = replace(start, senses=senses, style=style)
        torch.manual_seed(recipe.seed)
        network = parser.to_train(recipe.dropout)
    else:
        base = as_base(encoder or get_language(language).encoder)
        pretrained = load_pretrained(replace(base, layers=recipe.layers, digest=None))
        parser = NetworkParser(
            language=language, senses=senses, style=style,
            base=pretrained.base, rank=recipe.rank, weights=b"",
        )  # fmt: skip
        torch.manual_seed(recipe.seed)
        network = adapted_network(pretrained, recipe.rank, len(senses), recipe.dropout)

    examples = make_examples(part, network.vocabulary)
    pieces = sum(len(example.spelling.pieces) for example in examples)
    recipe = replace(recipe, batch=min(recipe.batch, pieces // FEWEST_STEPS))
    trainer = Trainer(network, examples, senses, recipe)
    for epoch, loss in trainer.epochs(progress):
        if watch:
            watch(epoch, loss, parser.with_network(network))
    network.load_learned(trainer.average)
    parser = parser.with_network(network)
    # A second opinion cannot be trained further, and an old one would vote against any new sense.
    if not start or (start.second_opinion and senses != known):
        parser.second_opinion = train_second_opinion(part)
    return calibrated(parser, held_out)


def hold_out(part: Part) -> tuple[Part, Part]:
    """The documents to train on, and those to calibrate on. A small corpus can spare none."""
    names = sorted(document.id for document in part.documents)
    held = set(names[::HELD_OUT]) if len(set(names)) >= 2 * HELD_OUT else set()
    return part.where(lambda d: d.id not in held), part.where(lambda d: d.id in held)


def calibrated(parser: Kind, part: Part) -> Kind:
    """The parser, calibrated by its right and wrong guesses on these documents if there are enough."""
    guesses: list[tuple[Evidence, bool]] = []
    for document, gold, found in zip(*part, parser.propose(part.documents), strict=True):
        accepted: dict[object, set[str]] = defaultdict(set)
        for relation in gold:
            accepted[_arguments(document, relation)].update(relation.senses)
        guesses += [(each, r.sense in accepted[_arguments(document, r)]) for r, each in found]

    def marked(explicit: bool) -> Guesses:
        own = [(evidence, right) for evidence, right in guesses if evidence.explicit == explicit]
        right = np.array([right for _, right in own], bool)
        return Guesses(as_columns([evidence for evidence, _ in own]), right)

    calibration = Calibration.learn(INPUTS, marked(True), marked(False), len(part.flat()))
    if calibration.explicit is None or calibration.non_explicit is None:
        return parser
    return replace(parser, calibration=calibration)


def _arguments(document: Document, relation: Relation) -> object:
    return document.word_indices(relation.arg1), document.word_indices(relation.arg2)
