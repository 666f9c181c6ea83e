"""The network: a pretrained encoder, a small recurrent layer, and the heads."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import safetensors.torch
import torch
from torch import Tensor, nn
from torch.nn.utils import rnn

from discourse_core.encoder.heads import SIZE, Judge, Pointers, Senses, Tokens, feed_forward
from discourse_core.encoder.pieces import Spelling
from discourse_core.encoder.vocabulary import Vocabulary
from discourse_core.learning.arrays import Array


def as_safetensors(weights: Mapping[str, Tensor]) -> bytes:
    """In 16 bits, which halves the file."""
    return safetensors.torch.save({name: w.detach().half().cpu() for name, w in weights.items()})


class Network(nn.Module):
    """Of the encoder, only the weights that ask for a gradient are trained."""

    def __init__(
        self, encoder: Any, vocabulary: Vocabulary, senses: int, dropout: float = 0
    ) -> None:
        super().__init__()
        self.encoder, self.vocabulary = encoder, vocabulary
        self.encoder.set_attn_implementation("eager")  # on a CPU, plain matrix products are faster
        size = self.encoder.config.hidden_size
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
        """The weights that training changes."""
        return {name: weights for name, weights in self.named_parameters() if weights.requires_grad}

    @torch.no_grad()
    def load_learned(self, saved: Mapping[str, Tensor]) -> None:
        """Take up saved weights. Senses that are new since then come last, and keep their own rows."""
        for name, weights in self.learned().items():
            known = weights[: len(saved[name])] if name.startswith("senses.scores") else weights
            known.copy_(saved[name])

    def tensor(self, array: Array | Sequence[int]) -> Tensor:
        return torch.as_tensor(array).to(self.paragraph.device, non_blocking=True)

    def padded(self, arrays: Sequence[Array], fill: int = 0) -> Tensor:
        """The arrays as the rows of one tensor, with the shorter ones filled out."""
        tensors = [torch.as_tensor(array) for array in arrays]
        return self.tensor(rnn.pad_sequence(tensors, True, fill).numpy())

    def encode(self, pieces: Tensor, opens_paragraph: Tensor, real: Tensor | None = None) -> Tensor:
        """The encoder's state at each piece of each text: texts × pieces × size.

        The opening and the closing piece get none. Where some are padding, ``real`` marks the others.
        """
        vectors = self.encoder.get_input_embeddings()(pieces)
        vectors = vectors + opens_paragraph[..., None] * self.paragraph.to(vectors.dtype)
        return self.encoder(inputs_embeds=vectors, attention_mask=real).last_hidden_state[:, 1:-1]

    def contextualise(
        self, first: Tensor, last: Tensor, marks: Tensor, lengths: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """Each token's state and meaning, from the states of its first and its last piece.

        All are texts × tokens × something. Where some are padding, ``lengths`` counts the others.
        """
        encoded = self.dropout((first + last).float() / 2)
        states = self.narrow(torch.cat([encoded, marks.float()], -1)).float()
        with torch.autocast(states.device.type, enabled=False):  # it is unstable in 16 bits
            if lengths is None:
                read, _ = self.recurrent(states)
            else:
                packed, _ = self.recurrent(rnn.pack_padded_sequence(states, lengths, True, False))
                read, _ = rnn.pad_packed_sequence(packed, True)
        return self.dropout(states + read), self.meaning(encoded)

    def read_crops(self, crops: Sequence[Spelling]) -> Tokens:
        """For training: several stretches of text, each of which the encoder can read at once."""
        framed = [crop.framed(self.vocabulary) for crop in crops]
        pieces = self.encode(
            self.padded([numbers for numbers, _ in framed]),
            self.padded([opens for _, opens in framed]),
            self.padded([np.ones(len(numbers), bool) for numbers, _ in framed]),
        )
        texts = torch.arange(len(crops), device=pieces.device)[:, None]
        first = pieces[texts, self.padded([crop.first for crop in crops])]
        last = pieces[texts, self.padded([crop.last for crop in crops])]
        marks = self.padded([crop.marks for crop in crops])
        lengths = torch.tensor([len(crop.first) for crop in crops])
        states, meanings = self.contextualise(first, last, marks, lengths)
        text = torch.where(self.padded([crop.is_word for crop in crops]), texts, -1)
        columns = states, meanings, marks.cumsum(1), text
        return Tokens(*(column.flatten(0, 1) for column in columns))
