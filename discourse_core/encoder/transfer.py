"""The transfer set: plain text, with the teacher's state at each token.

The teacher's heads are cheap, so its states are all that need be kept. Every probability that it
would give can be had from them, while the student trains.
"""

import hashlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from tqdm import tqdm

from discourse_core.document import Document
from discourse_core.encoder.parser import NetworkParser
from discourse_core.encoder.pieces import spell
from discourse_core.encoder.targets import Crop, Example, cut, make_batches
from discourse_core.files import cache_folder, replacing

SHARD = 200  # documents in a file, which is the most that an interruption loses
WIDTH, BATCH = 320, 1200  # of the teacher's pieces, in a crop and in a batch
ALONE = 10  # one document in this many is read a sentence at a time, as people often type


class Taught(NamedTuple):
    """One crop, as the teacher read it."""

    document: Document
    tokens: range
    states: Tensor  # tokens × 2 (the state, and the meaning) × SIZE


def transfer_set(teacher: NetworkParser, documents: Sequence[Document]) -> Iterator[Taught]:
    """Have the teacher read the documents. What it has read before is taken from the cache."""
    folder = cache_folder() / "transfer"
    for at in tqdm(range(0, len(documents), SHARD), "The teacher reads", mininterval=2):
        shard = documents[at : at + SHARD]
        job = ascii([(d.text, d.tokens, d.sentences, d.paragraphs) for d in shard]).encode()
        path = folder / f"{hashlib.sha256(teacher.weights + job).hexdigest()}.safetensors"
        if not path.exists():
            with replacing(path) as temporary:
                save_file(_read_shard(teacher, shard), temporary)
        saved = load_file(path)
        for batch in range(len(saved) // 2):
            places = saved[f"crops{batch}"].tolist()
            rows = saved[f"states{batch}"].unflatten(0, (len(places), -1))
            for (number, start, stop), padded in zip(places, rows, strict=True):
                yield Taught(shard[number], range(start, stop), padded[: stop - start])


@torch.inference_mode()
def _read_shard(teacher: NetworkParser, documents: Sequence[Document]) -> dict[str, Tensor]:
    network, random = teacher.network, np.random.default_rng(0)
    crops = []
    for number, document in enumerate(documents):
        example = Example(document, spell(document, network.vocabulary), [])
        for crop in cut(example, WIDTH, random):
            crops += [crop] if number % ALONE else _sentences(crop)
    tensors = {}
    for at, batch in enumerate(make_batches(crops, BATCH, random)):
        tokens = network.read_crops([crop.spelling for crop in batch])
        places = [(documents.index(e.document), kept.start, kept.stop) for e, kept in batch]
        tensors[f"crops{at}"] = torch.tensor(places)
        tensors[f"states{at}"] = torch.stack([tokens.states, tokens.meanings], 1).half().cpu()
    return tensors


def _sentences(crop: Crop) -> list[Crop]:
    """The crop's whole sentences, each as a crop of its own."""
    example, tokens = crop
    sentences = example.document.sentences
    return [Crop(example, each) for each in sentences if each[0] in tokens and each[-1] in tokens]
