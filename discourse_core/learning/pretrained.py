"""Run a Hugging Face encoder over token sequences of any length."""

import hashlib
import warnings
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from discourse_core.errors import DiscourseError

WIDTH, MARGIN = 254, 32  # tokens in a window, and of context on each side of those that it reports
BATCH = 2048  # tokens at a time
DEPTHS = (0.5, 0.75, 1.0)  # the layers that are read, as shares of the network's depth


class Network:
    """A tokenizer and an encoder, on the best device that there is."""

    def __init__(self, name: str) -> None:
        warnings.filterwarnings(
            "ignore", "IProgress not found"
        )  # we show none of its progress bars
        try:
            import torch
            import transformers
        except ImportError:
            raise DiscourseError('The encoder needs an extra: pip install ".[encoder]".') from None
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(name)
            model = transformers.AutoModel.from_pretrained(name, use_safetensors=True)
        except (OSError, ValueError) as error:
            raise DiscourseError(
                f"Could not load the encoder {name!r}: {str(error).splitlines()[0]} "
                "Check the name and the network, or give a folder."
            ) from None
        if self.tokenizer.mask_token_id is None:
            raise DiscourseError(f"{name} has no mask token. Choose a model like BERT or RoBERTa.")
        gpu = torch.cuda.is_available()
        # Without the processor's own support, bfloat16 is far slower than float32.
        native = any(has for kind, has in torch.cpu.get_capabilities().items() if "bf16" in kind)
        half = torch.cuda.is_bf16_supported() if gpu else native
        self.model = model.to(
            "cuda" if gpu else "cpu", torch.bfloat16 if half else torch.float32
        ).eval()
        self.layers = [max(1, round(depth * model.config.num_hidden_layers)) for depth in DEPTHS]
        self.size = model.config.hidden_size
        # Models are told apart by their weights, wherever they were loaded from.
        digest = hashlib.sha256(str(self.model.dtype).encode())
        for part, weights in model.named_parameters():
            if "pooler" not in part:  # unused, and random if the checkpoint has none
                digest.update(weights.detach().flatten()[::97].float().cpu().numpy().tobytes())
        self.identity = digest.hexdigest()

    def states(self, sequences: Sequence[Sequence[int]]) -> list[NDArray[Any]]:
        """For each sequence, an array of tokens × layers × size. Long ones are read in windows."""
        import torch

        found = [np.zeros((len(s), len(self.layers), self.size), np.float16) for s in sequences]
        windows = [(at, *edges) for at, s in enumerate(sequences) for edges in cover(len(s))]
        windows.sort(
            key=lambda window: window[1] - window[4]
        )  # longest first, so little is padding
        opening, closing = self.tokenizer.cls_token_id, self.tokenizer.sep_token_id
        while windows:
            size = max(1, BATCH // (windows[0][4] - windows[0][1] + 2))
            batch, windows = windows[:size], windows[size:]
            rows = [
                [opening, *sequences[at][start:stop], closing] for at, start, _, _, stop in batch
            ]
            inputs = self.tokenizer.pad({"input_ids": rows}, return_tensors="pt").to(
                self.model.device
            )
            with torch.inference_mode():
                hidden = self.model(**inputs, output_hidden_states=True).hidden_states
                read = torch.stack([hidden[layer] for layer in self.layers], 2).half().cpu().numpy()
            for row, (at, start, first, last, _) in zip(read, batch, strict=True):
                found[at][first:last] = row[1 + first - start : 1 + last - start]
        return found


def cover(length: int) -> Iterator[tuple[int, int, int, int]]:
    """Windows over a sequence: where each starts, the part that it reports, and where it stops.

    >>> list(cover(300))
    [(0, 0, 222, 254), (190, 222, 300, 300)]
    """
    first = 0
    while first < length:
        start = max(first - MARGIN, 0)
        stop = min(start + WIDTH, length)
        last = stop if stop == length else stop - MARGIN
        yield start, first, last, stop
        first = last


@lru_cache(2)
def load_network(name: str) -> Network:
    return Network(name)
