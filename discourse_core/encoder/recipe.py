"""The settings of a training run. The defaults made the shipped models."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    epochs: int = 10
    layers: int = 10  # of the encoder, from the bottom; the rest are dropped, for speed
    rank: int = 16  # of the adapters; with 0 the encoder stays frozen
    width: int = 384  # pieces in a crop
    batch: int = 800  # pieces in a step
    adapter_rate: float = 7e-4
    head_rate: float = 1e-3
    weight_decay: float = 0.05
    dropout: float = 0.2
    masking: float = 0.05  # the share of pieces that are hidden, afresh in each epoch
    smoothing: float = 0.05
    side_weight: float = 0.1  # of the losses for tags and dependencies
    seed: int = 0


# For going on from a trained network, which must not forget what it knows.
FURTHER = Recipe(epochs=4, adapter_rate=2e-4, head_rate=2e-4)
# For the small network, whose every layer is trained. It sees so much text that it needs no guards.
STUDENT = Recipe(
    epochs=3, layers=6, batch=1000, adapter_rate=3e-4, head_rate=5e-4, dropout=0, side_weight=0
)
# For going on from the small network.
SMALL_FURTHER = Recipe(epochs=4, adapter_rate=2e-5, head_rate=2e-4, dropout=0.1, side_weight=0)
