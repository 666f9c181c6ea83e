"""The inner states of a frozen encoder, over sequences of any length."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from discourse_core.learning.arrays import Array
from discourse_core.learning.pretrained import Base, as_base, best_device, cover, load_pretrained

WIDTH, MARGIN = 254, 32  # tokens in a window, and of context on each side of those that it reports
BATCH = 2048  # tokens at a time
DEPTHS = (0.5, 0.75, 1.0)  # the layers that are read, as shares of the network's depth


class Frozen:
    """A tokenizer and an encoder, on the best device that there is."""

    def __init__(self, base: Base) -> None:
        self.tokenizer, model, self.base = load_pretrained(base)
        self.model = model.to(*best_device()).eval()
        self.layers = [max(1, round(depth * model.config.num_hidden_layers)) for depth in DEPTHS]
        self.size = model.config.hidden_size
        self.identity = self.base.digest, str(self.model.dtype)

    def states(self, sequences: Sequence[Sequence[int]]) -> list[Array]:
        """For each sequence, an array of tokens × layers × size. Long ones are read in windows."""
        import torch

        found = [np.zeros((len(s), len(self.layers), self.size), np.float16) for s in sequences]
        windows = [
            (w.stop - w.start, at, w)
            for at, s in enumerate(sequences)
            for w in cover(len(s), WIDTH, MARGIN)
        ]
        windows.sort(key=lambda window: -window[0])  # longest first, so little is padding
        opening, closing = self.tokenizer.cls_token_id, self.tokenizer.sep_token_id
        while windows:
            size = max(1, BATCH // (windows[0][0] + 2))
            batch, windows = windows[:size], windows[size:]
            rows = [[opening, *sequences[at][w.start : w.stop], closing] for _, at, w in batch]
            inputs = self.tokenizer.pad({"input_ids": rows}, return_tensors="pt")
            with torch.inference_mode():
                outputs = self.model(**inputs.to(self.model.device), output_hidden_states=True)
                read = torch.stack([outputs.hidden_states[layer] for layer in self.layers], 2)
            for row, (_, at, (start, first, last, _)) in zip(
                read.half().cpu().numpy(), batch, strict=True
            ):
                found[at][first:last] = row[1 + first - start : 1 + last - start]
        return found


@lru_cache(2)
def load_frozen(encoder: str | Base) -> Frozen:
    return Frozen(as_base(encoder))
