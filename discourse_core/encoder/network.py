"""The network: a pretrained encoder with adapters, a small recurrent layer, and the heads."""

from collections.abc import Mapping, Sequence

import numpy as np
import safetensors.torch
import torch
from torch import Tensor, nn
from torch.nn.utils import rnn

from discourse_core.encoder.adapters import add_adapters
from discourse_core.encoder.heads import SIZE, Judge, Pointers, Senses, Tokens, feed_forward
from discourse_core.encoder.reading import Reading
from discourse_core.learning.arrays import Array
from discourse_core.learning.pretrained import Pretrained, cover

WIDTH, MARGIN = 384, 24  # pieces that the encoder reads at once, and of context at each end


def as_safetensors(weights: Mapping[str, Tensor]) -> bytes:
    """In 16 bits, which halves the file."""
    return safetensors.torch.save({name: w.detach().half().cpu() for name, w in weights.items()})


class Network(nn.Module):
    def __init__(self, pretrained: Pretrained, rank: int, senses: int, dropout: float = 0) -> None:
        super().__init__()
        self.tokenizer, self.encoder, _ = pretrained
        self.encoder.set_attn_implementation("eager")  # on a CPU, plain matrix products are faster
        add_adapters(self.encoder, rank)
        size = self.encoder.config.hidden_size
        self.width = min(WIDTH, self.tokenizer.model_max_length - 2)
        self.paragraph = nn.Parameter(torch.zeros(size))
        self.dropout = nn.Dropout(dropout)
        self.narrow = nn.Linear(size + 3, SIZE)
        self.recurrent = nn.GRU(SIZE, SIZE // 2, batch_first=True, bidirectional=True)
        self.meaning = nn.Linear(size, SIZE)
        self.anchors = feed_forward(SIZE, 2, dropout)  # the log odds of each kind
        self.pointers = Pointers(dropout)
        self.judge = Judge(dropout)
        self.senses = Senses(senses, dropout)

    def learned(self) -> dict[str, Tensor]:
        """The adapters and the heads: all that a model file needs to hold."""
        return {name: weights for name, weights in self.named_parameters() if weights.requires_grad}

    @torch.no_grad()
    def load_learned(self, saved: bytes) -> None:
        """Take up saved weights. Senses that are new since then come last, and keep their own rows."""
        tensors = safetensors.torch.load(saved)
        for name, weights in self.learned().items():
            known = weights[: len(tensors[name])] if name.startswith("senses.scores") else weights
            known.copy_(tensors[name])

    def tensor(self, array: Array | Sequence[int]) -> Tensor:
        return torch.as_tensor(array).to(self.paragraph.device, non_blocking=True)

    def padded(self, arrays: Sequence[Array], fill: int = 0) -> Tensor:
        """The arrays as the rows of one tensor, with the shorter ones filled out."""
        tensors = [torch.as_tensor(array) for array in arrays]
        return self.tensor(rnn.pad_sequence(tensors, True, fill).numpy())

    def encode(self, pieces: Sequence[Array], opens_paragraph: Sequence[Array]) -> Tensor:
        """The encoder's state at each piece of each window: windows × pieces × size."""
        opening, closing = self.tokenizer.cls_token_id, self.tokenizer.sep_token_id
        numbers = [np.r_[opening, window, closing] for window in pieces]
        flags = self.padded([np.r_[False, flags, False] for flags in opens_paragraph])
        vectors = self.encoder.get_input_embeddings()(self.padded(numbers))
        vectors = vectors + flags[..., None] * self.paragraph.to(vectors.dtype)
        real = self.padded([np.ones(len(window), bool) for window in numbers])
        return self.encoder(inputs_embeds=vectors, attention_mask=real).last_hidden_state[:, 1:-1]

    def contextualise(self, pieces: Tensor, readings: Sequence[Reading]) -> Tokens:
        """From the states of pieces to those of tokens, which the recurrent layer reads both ways."""
        first, last = (
            self.padded([r.first for r in readings]),
            self.padded([r.last for r in readings]),
        )
        texts = torch.arange(len(readings), device=pieces.device)[:, None]
        encoded = self.dropout((pieces[texts, first] + pieces[texts, last]).float() / 2)
        marks = self.padded([reading.marks for reading in readings])
        states = self.narrow(torch.cat([encoded, marks], -1)).float()
        lengths = torch.tensor([len(reading.first) for reading in readings])
        with torch.autocast(states.device.type, enabled=False):  # it is unstable in 16 bits
            read, _ = self.recurrent(rnn.pack_padded_sequence(states, lengths, True, False))
        states = self.dropout(states + rnn.pad_packed_sequence(read, True)[0])
        text = torch.where(self.padded([reading.is_word for reading in readings]), texts, -1)
        columns = states, self.meaning(encoded), marks.cumsum(1), text
        return Tokens(*(column.flatten(0, 1) for column in columns))

    def read_crops(self, crops: Sequence[Reading]) -> Tokens:
        """For training: several stretches of text, each of which fits in one window."""
        pieces = self.encode([c.pieces for c in crops], [c.opens_paragraph() for c in crops])
        return self.contextualise(pieces, crops)

    def read_whole(self, reading: Reading) -> Tokens:
        """A text of any length. Each window goes alone, so no other text can change its rounding."""
        opens, states = reading.opens_paragraph(), []
        for start, first, last, stop in cover(len(reading.pieces), self.width, MARGIN):
            window = self.encode([reading.pieces[start:stop]], [opens[start:stop]])
            states.append(window[:, first - start : last - start])
        return self.contextualise(torch.cat(states, 1), [reading])
