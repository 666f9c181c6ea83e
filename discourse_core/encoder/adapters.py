"""LoRA (Hu et al., 2022): fine-tune an encoder by learning a small change to each of its matrices."""

import torch
from torch import Tensor, nn


class Adapted(nn.Module):
    """A frozen linear layer, plus the product of two thin matrices, which alone are trained."""

    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Linear(frozen.in_features, rank, bias=False)
        self.up = nn.Linear(rank, frozen.out_features, bias=False)
        nn.init.zeros_(self.up.weight)  # so training starts from the encoder as it was

    def forward(self, inputs: Tensor) -> Tensor:
        return self.frozen(inputs) + self.up(self.down(inputs))


def add_adapters(encoder: nn.Module, rank: int) -> None:
    """With rank 0, the encoder stays frozen."""
    encoder.requires_grad_(False)
    for name, layer in list(encoder.named_modules()):
        if rank and isinstance(layer, nn.Linear):
            encoder.set_submodule(name, Adapted(layer, rank))


@torch.no_grad()
def merge_adapters(encoder: nn.Module) -> None:
    """Add each change into its matrix, after which the adapters cost nothing to run."""
    for name, layer in list(encoder.named_modules()):
        if isinstance(layer, Adapted):
            layer.frozen.weight += layer.up.weight @ layer.down.weight
            encoder.set_submodule(name, layer.frozen)
