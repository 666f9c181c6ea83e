"""Vectors for words and for pairs of units, cached on disk by model and content."""

import hashlib
import io
import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from discourse_core.document import Document, UnitPair
from discourse_core.files import cache_folder
from discourse_core.learning.arrays import Array
from discourse_core.learning.pretrained import Base
from discourse_core.learning.states import DEPTHS, MARGIN, WIDTH, Frozen, load_frozen
from discourse_core.text import HAN, simplify

CACHE_BYTES = 2**32  # beyond this, the oldest vectors go
POOLING = 1  # part of each cache key: raise it when the way that states become vectors changes


def _cached(
    network: Frozen,
    inputs: Sequence[Any],
    compute: Callable[[Sequence[Any]], list[Array]],
    step: int,
) -> list[Array]:
    import diskcache

    folder = cache_folder() / "vectors"
    recipe = network.identity, WIDTH, MARGIN, DEPTHS, POOLING
    keys = [hashlib.sha256(ascii((recipe, item)).encode()).hexdigest() for item in inputs]
    with diskcache.Cache(folder, size_limit=CACHE_BYTES) as cache:
        found = {key: np.load(io.BytesIO(data)) for key in keys if (data := cache.get(key))}
        items = dict(zip(keys, inputs, strict=True))
        missing = [key for key in items if key not in found]
        for batch in (missing[at : at + step] for at in range(0, len(missing), step)):
            for key, array in zip(batch, compute([items[key] for key in batch]), strict=True):
                np.save(data := io.BytesIO(), array, allow_pickle=False)
                found[key], cache[key] = array, data.getvalue()
    return [found[key] for key in keys]


def word_vectors(encoder: str | Base, documents: Sequence[Document]) -> Array:
    """A row for each token of each document: the mean of its pieces, in the two middle layers."""
    network = load_frozen(encoder)

    def compute(items: Sequence[Any]) -> list[Array]:
        texts = [
            re.sub(r"\s", " ", simplify(text) if HAN.search(text) else text) for text, _ in items
        ]
        pieces = network.tokenizer(texts, add_special_tokens=False, return_offsets_mapping=True)
        vectors = []
        for (_, tokens), offsets, states in zip(
            items, pieces["offset_mapping"], network.states(pieces["input_ids"]), strict=True
        ):
            starts, ends = np.array(offsets, dtype=int).reshape(-1, 2).T
            spans = np.array(tokens, dtype=int).reshape(-1, 2)
            first, last = ends.searchsorted(spans[:, 0], "right"), starts.searchsorted(spans[:, 1])
            middle = states[:, :2].astype("f4").mean(axis=1)
            running = np.vstack([np.zeros(network.size, "f4"), np.cumsum(middle, axis=0)])
            means = (running[last] - running[first]) / np.maximum(last - first, 1)[:, None]
            vectors.append(means.astype("f2"))
        return vectors

    inputs = [
        (document.text, [tuple(token) for token in document.tokens]) for document in documents
    ]
    return np.vstack([np.zeros((0, network.size), "f2"), *_cached(network, inputs, compute, 8)])


def pair_vectors(encoder: str | Base, pairs: Sequence[UnitPair]) -> Array:
    """For each pair: the upper states at two masks put between the units, and each unit's mean.

    The masks stand where a connective would, so the encoder's guess at one shows in their states.
    """
    network = load_frozen(encoder)

    def compute(items: Sequence[Any]) -> list[Array]:
        first, second = (
            network.tokenizer(list(side), add_special_tokens=False)["input_ids"]
            for side in zip(*items, strict=True)
        )
        masks = [network.tokenizer.mask_token_id] * 2
        sequences = [one + masks + two for one, two in zip(first, second, strict=True)]
        vectors = []
        for one, states in zip(first, network.states(sequences), strict=True):
            parts = np.split(states.astype("f4"), [len(one), len(one) + 1, len(one) + 2])
            vectors.append(np.array([part.sum(axis=0) / max(len(part), 1) for part in parts], "f2"))
        return vectors

    vectors = _cached(network, [(pair.first, pair.second) for pair in pairs], compute, 512)
    parts, layers = [1, 2, 1, 2, 0, 3], [1, 1, 2, 2, 1, 1]  # chosen on folds 0 to 2
    return np.array([v[parts, layers] for v in vectors], "f2").reshape(len(pairs), 6 * network.size)
