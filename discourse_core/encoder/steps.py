"""What the network computes when it parses one text, in four steps from tensors to tensors.

PyTorch runs these as they stand. For the small parser, ``export.py`` traces each into a graph.
"""

import torch
from torch import Tensor

from discourse_core.encoder.heads import NEVER, Tokens, best_pairs
from discourse_core.encoder.network import Network
from discourse_core.learning.arrays import Array


def read_pieces(network: Network, pieces: Tensor, opens_paragraph: Tensor) -> tuple[Tensor]:
    """The state of each piece of one window."""
    return (network.encode(pieces[None], opens_paragraph[None])[0].float(),)


def read_tokens(
    network: Network, first: Tensor, last: Tensor, marks: Tensor
) -> tuple[Tensor, Tensor, Tensor]:
    """Each token's state and meaning, and its chance of being an anchor of either kind."""
    first, last = first.to(network.encoder.dtype), last.to(network.encoder.dtype)
    states, meanings = network.contextualise(first[None], last[None], marks[None])
    return states[0], meanings[0], network.anchors(states[0]).sigmoid()


def find_pairs(
    network: Network, states: Tensor, passed: Tensor, text: Tensor, anchors: Tensor, kinds: Tensor
) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """Point from each anchor, and let the judge choose among the best pairs.

    For each anchor: its pair, that pair's chance, whether any pair was valid, and which of the
    tokens within reach are in its connective.
    """
    tokens = Tokens(states, states, passed, text)  # neither head looks at the meanings
    pointed = network.pointers(tokens, anchors, kinds)
    pairs, scores = best_pairs(pointed)
    judged = (scores + network.judge(tokens, anchors, pairs)) / 2
    shares, best = judged.softmax(-1).max(-1)
    pair = pairs.gather(1, best[:, None, None].expand(-1, 1, 4))[:, 0]
    chance = shares * scores.exp().sum(-1)  # the pairs that were kept are not all there are
    return pair, chance, scores[:, 0] > NEVER / 2, pointed.connective > 0


def name_senses(
    network: Network,
    states: Tensor,
    meanings: Tensor,
    anchors: Tensor,
    kinds: Tensor,
    pairs: Tensor,
) -> tuple[Tensor]:
    """The chance of each sense, for each anchor with its pair."""
    tokens = Tokens(states, meanings, torch.empty(0), torch.empty(0))
    return (network.senses(tokens, anchors, kinds, pairs).exp(),)


STEPS = {step.__name__: step for step in (read_pieces, read_tokens, find_pairs, name_senses)}


class TorchRuntime:
    def __init__(self, network: Network) -> None:
        self.network, self.vocabulary = network, network.vocabulary

    @torch.inference_mode()
    def run(self, step: str, *arrays: Array) -> list[Array]:
        results = STEPS[step](self.network, *map(self.network.tensor, arrays))  # type: ignore[operator]
        return [result.cpu().numpy() for result in results]
