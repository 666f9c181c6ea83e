"""The training loop, which can be interrupted and takes up where it stopped."""

import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from tqdm import tqdm

from discourse_core.encoder.losses import SideTasks, gather_gold, relation_loss
from discourse_core.encoder.network import Network, as_safetensors
from discourse_core.encoder.pieces import Spelling
from discourse_core.encoder.recipe import Recipe
from discourse_core.encoder.targets import Crop, Example, cut, make_batches
from discourse_core.files import cache_folder, replacing
from discourse_core.learning.pretrained import best_device

WARM_UP = 0.05  # the share of training in which the rates rise; they then fall to nothing
AVERAGED = 0.3  # the share, at the end, over which the weights are averaged


class Trainer:
    def __init__(
        self, network: Network, examples: Sequence[Example], senses: Sequence[str], recipe: Recipe
    ) -> None:
        self.device, self.number_type = best_device()
        self.examples, self.senses, self.recipe = examples, senses, recipe
        self.network = network.to(self.device)
        for weights in network.encoder.parameters():
            if not weights.requires_grad and weights.dim() == 2:  # converted once, not in each step
                weights.data = weights.data.to(self.number_type)
        self.side = SideTasks([example.document for example in examples]).to(self.device)
        self.weights = network.learned() | dict(self.side.named_parameters("side"))
        encoder = [w for name, w in self.weights.items() if name.startswith("encoder.")]
        heads = [w for name, w in self.weights.items() if not name.startswith("encoder.")]
        groups = [{"params": encoder}, {"params": heads}]
        self.optimiser = torch.optim.AdamW(groups, weight_decay=recipe.weight_decay, fused=True)
        self.average = {name: w.detach().clone() for name, w in network.learned().items()}

    def batches(self, random: np.random.Generator) -> list[list[Crop]]:
        """One epoch, in a random order."""
        width = min(self.recipe.width, self.network.vocabulary.width)
        crops = [crop for example in self.examples for crop in cut(example, width, random)]
        return make_batches(crops, self.recipe.batch, random)

    def losses(self, batch: Sequence[Crop], random: np.random.Generator) -> tuple[Tensor, Tensor]:
        """How wrong the network is on the relations of one batch, and on all that it is asked."""
        network, recipe = self.network, self.recipe
        tokens = network.read_crops([self._masked(crop.spelling, random) for crop in batch])
        gold = gather_gold(network, batch, self.senses)
        loss = relation_loss(network, tokens, gold, recipe.smoothing)
        if recipe.side_weight and self.side.links:
            return loss, loss + recipe.side_weight * self.side(network, tokens, batch)
        return loss, loss

    def step(self, batch: Sequence[Crop], done: float, random: np.random.Generator) -> Tensor:
        """Learn from one batch, when a share ``done`` of the training is behind us."""
        with torch.autocast(self.device, torch.bfloat16, self.number_type == torch.bfloat16):
            loss, total = self.losses(batch, random)
        total.backward()
        torch.nn.utils.clip_grad_norm_(self.weights.values(), 1.0)
        pace = min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
        rates = self.recipe.adapter_rate, self.recipe.head_rate
        for group, rate in zip(self.optimiser.param_groups, rates, strict=True):
            group["lr"] = pace * rate
        self.optimiser.step()
        self.optimiser.zero_grad()
        return loss.detach()

    def _masked(self, spelling: Spelling, random: np.random.Generator) -> Spelling:
        hidden = random.random(len(spelling.pieces)) < self.recipe.masking
        mask = self.network.vocabulary.mask
        return spelling._replace(pieces=np.where(hidden, mask, spelling.pieces))

    def epochs(self, progress: bool = True) -> Iterator[tuple[int, float]]:
        """Train, and give each epoch's loss per relation. ``average`` then has the weights to keep."""
        checkpoint = cache_folder() / "training" / hashlib.sha256(self.job()).hexdigest()
        recipe, relations = self.recipe, sum(len(example.targets) for example in self.examples)
        finished = self._restore(checkpoint) if checkpoint.exists() else 0
        for epoch in range(finished, recipe.epochs):
            # Each epoch has its own seed, so that a resumed run ends where an unbroken one would.
            random = np.random.default_rng([recipe.seed, epoch])
            torch.manual_seed(int(random.integers(2**31)))
            batches = self.batches(random)
            self.network.train()
            bar = tqdm(
                batches,
                f"Epoch {epoch + 1} of {recipe.epochs}",
                mininterval=2,
                disable=not progress,
            )
            losses = [
                self.step(batch, (epoch + (at + 0.5) / len(batches)) / recipe.epochs, random)
                for at, batch in enumerate(bar)
            ]
            averaged = max(epoch + 1 - int((1 - AVERAGED) * recipe.epochs), 1)
            for name, mean in self.average.items():
                mean.lerp_(self.weights[name].detach(), 1 / averaged)
            self._save(checkpoint, epoch + 1)
            yield epoch + 1, float(torch.stack(losses).sum()) / relations
        checkpoint.unlink(missing_ok=True)

    def job(self) -> bytes:
        """What tells this training from any other: the first weights, the examples and the recipe."""
        data = [(example.spelling.pieces.tolist(), example.targets) for example in self.examples]
        return as_safetensors(self.network.state_dict()) + ascii([self.recipe, data]).encode()

    def _save(self, path: Path, finished: int) -> None:
        tensors = {"finished": torch.tensor(finished)}
        for name, weights in self.weights.items():
            parts = {"weights": weights, **self.optimiser.state[weights]}
            parts |= {"average": self.average[name]} if name in self.average else {}
            tensors |= {
                f"{name}/{part}": value.detach().cpu().clone() for part, value in parts.items()
            }
        with replacing(path) as temporary:
            save_file(tensors, temporary)

    @torch.no_grad()
    def _restore(self, path: Path) -> int:
        tensors = load_file(path, self.device)
        finished = int(tensors.pop("finished"))
        for key, value in tensors.items():
            name, part = key.split("/")
            if part in ("weights", "average"):
                (self.weights if part == "weights" else self.average)[name].copy_(value)
            else:
                self.optimiser.state[self.weights[name]][part] = value
        return finished
