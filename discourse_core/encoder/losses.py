"""How wrong the network is on a batch of crops."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from discourse_core.document import Document
from discourse_core.encoder.heads import NEVER, SIZE, Tokens, best_pairs
from discourse_core.encoder.network import Network
from discourse_core.encoder.targets import AFTER, BEFORE, Crop

UNKNOWN = -100  # cross_entropy passes over this label


class Gold(NamedTuple):
    """A batch's targets, with tokens numbered as in its ``Tokens``."""

    is_anchor: Tensor  # tokens × 2 kinds
    is_known: Tensor  # tokens × 2: false where the crop cuts a relation off
    anchors: Tensor  # one for each relation
    kinds: Tensor
    pairs: Tensor  # relations × 4
    connective: Tensor  # relations × reach
    senses: Tensor  # relations × senses


def gather_gold(network: Network, crops: Sequence[Crop], senses: Sequence[str]) -> Gold:
    longest = max(len(crop.tokens) for crop in crops)
    is_anchor = np.zeros((len(crops) * longest, 2), "f4")
    is_known = np.ones(is_anchor.shape, bool)
    kept = []
    for row, (example, tokens) in enumerate(crops):
        shift = row * longest - tokens.start
        for target in (t for t in example.targets if t.anchor in tokens):
            is_anchor[target.anchor + shift, target.kind] = 1
            is_known[target.anchor + shift, target.kind] = target.fits(tokens)
            if target.fits(tokens):
                kept.append((target, shift))
    connective = np.zeros((len(kept), BEFORE + 1 + AFTER), "f4")
    for row, (target, _) in enumerate(kept):
        connective[row, [at - target.anchor + BEFORE for at in target.connective]] = 1
    columns = (
        is_anchor,
        is_known,
        np.array([target.anchor + shift for target, shift in kept], int),
        np.array([target.kind for target, _ in kept], int),
        np.array([np.add(target.pair, shift) for target, shift in kept], int),
        connective,
        np.array([[sense in target.senses for sense in senses] for target, _ in kept], bool),
    )
    return Gold(*map(network.tensor, columns))


def relation_loss(network: Network, tokens: Tokens, gold: Gold, smoothing: float) -> Tensor:
    """The sum of the losses of the anchors, the pointers, the connectives, the judge and the senses.

    The later heads are given the gold anchors and pairs, so that each learns from right input.
    """
    counted = gold.is_known & (tokens.text >= 0)[:, None]
    odds = network.anchors(tokens.states).float()
    loss = binary_cross_entropy_with_logits(odds, gold.is_anchor, counted, reduction="sum")
    if not len(gold.anchors):
        return loss

    pointed = network.pointers(tokens, gold.anchors, gold.kinds)
    right_words = pointed.places[:, None] == gold.pairs[..., None]
    allowed = pointed.allowed[:, None]
    loss += smoothed_nll(pointed.edges, right_words & allowed, allowed, smoothing)
    loss += binary_cross_entropy_with_logits(pointed.connective, gold.connective, reduction="sum")

    # The judge learns to pick the gold pair out from the pointers' best other guesses.
    with torch.no_grad():
        rivals, chances = best_pairs(pointed)
    is_rival = (rivals != gold.pairs[:, None]).any(-1) & (chances > NEVER)
    scores = network.judge(tokens, gold.anchors, torch.cat([gold.pairs[:, None], rivals], 1))
    of_gold, of_rivals = scores.tensor_split([1], dim=1)
    of_all = torch.cat([of_gold, of_rivals.masked_fill(~is_rival, NEVER)], 1).logsumexp(-1)
    loss += of_all.sum() - of_gold.sum()

    senses = network.senses(tokens, gold.anchors, gold.kinds, gold.pairs)
    return loss + 2 * smoothed_nll(senses, gold.senses, torch.ones_like(gold.senses), smoothing)


def smoothed_nll(log_chances: Tensor, right: Tensor, allowed: Tensor, smoothing: float) -> Tensor:
    """The negative log-likelihood of any right answer, with a small share for every allowed one."""
    any_right = log_chances.masked_fill(~right, NEVER).logsumexp(-1)
    evenly = (log_chances * allowed).sum(-1) / allowed.sum(-1)
    return -((1 - smoothing) * any_right + smoothing * evenly).sum()


class SideTasks(nn.Module):
    """Predict the corpus's syntax as well, where it has some. This only shapes the states: these
    heads are thrown away after training, and the parser is never given any syntax."""

    def __init__(self, documents: Sequence[Document]) -> None:
        super().__init__()
        self.tags = {
            tag: at for at, tag in enumerate(sorted({t for d in documents for t in d.tags}))
        }
        links = sorted({link for d in documents for link in d.dependencies})
        self.links = {link: at for at, link in enumerate(links)}
        self.tag = nn.Linear(SIZE, len(self.tags) + 1)
        self.link = nn.Linear(SIZE, len(self.links) + 1)
        self.dependant, self.head = nn.Linear(SIZE, 128), nn.Linear(SIZE, 128)
        self.distance = nn.Parameter(torch.zeros(65))

    def forward(self, network: Network, tokens: Tokens, crops: Sequence[Crop]) -> Tensor:
        labels = [np.full((len(crop.tokens), 3), UNKNOWN) for crop in crops]
        for table, ((document, _, _), kept) in zip(labels, crops, strict=True):
            if document.heads:
                heads = [at if document.heads[at] < 0 else document.heads[at] for at in kept]
                tags = [self.tags[document.tags[at]] for at in kept]
                links = [self.links[document.dependencies[at]] for at in kept]
                inside = [at - kept.start if at in kept else UNKNOWN for at in heads]
                table[:] = np.column_stack([tags, links, inside])
        states = tokens.states.unflatten(0, (len(crops), -1))  # crops × tokens × SIZE
        places = torch.arange(states.shape[1], device=states.device)
        near = self.distance.index_select(
            0, ((places - places[:, None]).clamp(-32, 32) + 32).flatten()
        )
        head = self.dependant(states) @ self.head(states).mT / 128**0.5 + 10 * near.view(
            len(places), -1
        )
        said = self.tag(states), self.link(states), head
        wanted = network.padded(labels, UNKNOWN).flatten(0, 1).T
        losses = [
            cross_entropy(scores.flatten(0, 1).float(), column, reduction="sum")
            for scores, column in zip(said, wanted, strict=True)
        ]
        return torch.stack(losses).sum()
