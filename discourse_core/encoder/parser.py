"""The fine-tuned network as a parser: adapters and heads of its own, on a pretrained encoder.

PyTorch is imported only when a text is read, so a model file opens without it.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

from discourse_core.encoder.decoding import Runtime
from discourse_core.encoder.pointing import PointingParser
from discourse_core.encoder.vocabulary import Vocabulary
from discourse_core.errors import DiscourseError
from discourse_core.learning.pretrained import Base, Pretrained, best_device, load_pretrained

if TYPE_CHECKING:
    from discourse_core.encoder.network import Network


@dataclass(kw_only=True)
class NetworkParser(PointingParser):
    """A trained parser. ``load_parser(language, "encoder")`` gives one, and ``fine_tune`` makes one."""

    base: Base
    rank: int
    weights: bytes = field(repr=False)  # the adapters and the heads, as safetensors

    @cached_property
    def network(self) -> Network:
        """Ready to parse."""
        network = self.to_train(dropout=0)
        from discourse_core.encoder.adapters import merge_adapters

        merge_adapters(network.encoder)
        device, number_type = best_device()
        network.encoder.to(number_type)
        return network.to(device).eval().requires_grad_(False)

    @cached_property
    def runtime(self) -> Runtime:
        network = self.network  # first, since it names the extra if that is missing
        from discourse_core.encoder.steps import TorchRuntime

        return TorchRuntime(network)

    def to_train(self, dropout: float) -> Network:
        network = adapted_network(load_pretrained(self.base), self.rank, len(self.senses), dropout)
        from safetensors import SafetensorError
        from safetensors.torch import load

        try:
            network.load_learned(load(self.weights))
        except (SafetensorError, KeyError, RuntimeError):
            raise DiscourseError("The model's weights are damaged. Copy the file again.") from None
        return network

    def with_network(self, network: Network) -> Self:
        from discourse_core.encoder.network import as_safetensors

        return replace(self, weights=as_safetensors(network.learned()))


def adapted_network(pretrained: Pretrained, rank: int, senses: int, dropout: float) -> Network:
    """The pretrained encoder, with adapters and heads that have learned nothing yet."""
    from discourse_core.encoder.adapters import add_adapters
    from discourse_core.encoder.network import Network

    add_adapters(pretrained.model, rank)
    return Network(pretrained.model, Vocabulary.of(pretrained.tokenizer), senses, dropout)
