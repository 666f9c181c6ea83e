"""Knowledge distillation (Hinton et al., 2015): a small network learns to say what a large one does."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, mse_loss
from torch.nn.utils.rnn import pad_sequence

from discourse_core.encoder.heads import NEVER, Tokens, best_pairs
from discourse_core.encoder.loop import Trainer
from discourse_core.encoder.network import Network
from discourse_core.encoder.pieces import spell
from discourse_core.encoder.recipe import Recipe
from discourse_core.encoder.targets import Crop, Example, make_batches
from discourse_core.encoder.transfer import Taught

FOLLOWED = 0.1  # the teacher's chance of an anchor, above which its arguments and sense are taught
# The weight of the distance between the two networks' states, beside the heads' losses. It leads in
# the first third of the training, and then gives way to what the parser is for.
EARLY, LATE = 4, 0.5
HEADS = ("recurrent", "anchors", "pointers", "judge", "senses")  # of one size in both networks


def distillation_loss(student: Network, seen: Tokens, teacher: Network, given: Tokens) -> Tensor:
    """The cross-entropy of each of the student's heads, with the teacher's probabilities as targets.

    ``seen`` and ``given`` are the same text, as the student and the teacher read it.
    """
    is_word = (seen.text >= 0)[:, None]
    with torch.no_grad():
        anchor_chances = teacher.anchors(given.states).float().sigmoid().masked_fill(~is_word, 0)
    odds = student.anchors(seen.states).float()
    loss = binary_cross_entropy_with_logits(odds, anchor_chances, is_word, reduction="sum")
    anchors, kinds = (anchor_chances > FOLLOWED).nonzero().unbind(1)
    if not len(anchors):
        return loss

    with torch.no_grad():
        wanted = teacher.pointers(given, anchors, kinds)
        pairs, scores = best_pairs(wanted)
        invalid = torch.where(scores < NEVER / 2, NEVER, 0)
        verdicts = teacher.judge(given, anchors, pairs) + invalid
        pair = pairs[torch.arange(len(pairs)), (scores + verdicts).argmax(-1)]
        senses = teacher.senses(given, anchors, kinds, pair)

    pointed = student.pointers(seen, anchors, kinds)
    judged = student.judge(seen, anchors, pairs) + invalid
    by_anchor = (
        cross_entropy(pointed.edges, wanted.edges).sum(-1)
        + binary_cross_entropy_with_logits(
            pointed.connective, wanted.connective.sigmoid(), reduction="none"
        ).sum(-1)
        + cross_entropy(judged.log_softmax(-1), verdicts.log_softmax(-1))
        + 2 * cross_entropy(student.senses(seen, anchors, kinds, pair), senses)
    )
    return loss + (anchor_chances[anchors, kinds] * by_anchor).sum()


def cross_entropy(said: Tensor, wanted: Tensor) -> Tensor:
    """Of two distributions along the last axis, both given as log probabilities."""
    return -(wanted.exp() * said).sum(-1)


def state_loss(seen: Tokens, given: Tokens) -> Tensor:
    """How far the student's states lie from the teacher's, which teaches something at every word."""
    words = seen.text >= 0
    of_states, of_meanings = (
        mse_loss(own[words].float(), wanted[words], reduction="sum") / wanted.square().mean()
        for own, wanted in ((seen.states, given.states), (seen.meanings, given.meanings))
    )
    return (of_states + of_meanings) / seen.states.shape[1]


class Distiller(Trainer):
    """Trains on the gold relations as any trainer does, and on the transfer set in between."""

    def __init__(
        self,
        student: Network,
        examples: Sequence[Example],
        senses: Sequence[str],
        recipe: Recipe,
        teacher: Network,
        taught: Sequence[Taught],
    ) -> None:
        for head in HEADS:  # the student need only learn to give them what they expect
            student.get_submodule(head).load_state_dict(teacher.get_submodule(head).state_dict())
        student.recurrent.requires_grad_(False)  # its gradient is slow to compute
        super().__init__(student, examples, senses, recipe)
        self.teacher = teacher
        self.states = {(document, tokens): states for document, tokens, states in taught}
        documents = dict.fromkeys(each.document for each in taught)
        self.plain = {d: Example(d, spell(d, student.vocabulary), []) for d in documents}

    def job(self) -> bytes:
        return super().job() + ascii([document.text for document in self.plain]).encode()

    def batches(self, random: np.random.Generator) -> list[list[Crop]]:
        crops = [Crop(self.plain[document], tokens) for document, tokens in self.states]
        # A row of dashes, say, may be a few pieces to the teacher and hundreds to the student.
        crops = [c for c in crops if len(c.spelling.pieces) <= self.network.vocabulary.width]
        batches = super().batches(random) + make_batches(crops, self.recipe.batch, random)
        return [batches[at] for at in random.permutation(len(batches))]

    def step(self, batch: Sequence[Crop], done: float, random: np.random.Generator) -> Tensor:
        self.state_weight = EARLY if done < 1 / 3 else LATE
        return super().step(batch, done, random)

    def losses(self, batch: Sequence[Crop], random: np.random.Generator) -> tuple[Tensor, Tensor]:
        if batch[0].example.document not in self.plain:
            return super().losses(batch, random)
        seen = self.network.read_crops([crop.spelling for crop in batch])
        saved = [self.states[example.document, tokens] for example, tokens in batch]
        states, meanings = pad_sequence(saved, True).flatten(0, 1).to(self.device).float().unbind(1)
        given = seen._replace(states=states, meanings=meanings)
        loss = distillation_loss(self.network, seen, self.teacher, given)
        return loss, loss + self.state_weight * state_loss(seen, given)
