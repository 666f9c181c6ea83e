"""Load a pretrained encoder, make sure that it is the one meant, and run it over any length."""

import hashlib
import json
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from discourse_core.errors import DiscourseError


@dataclass(frozen=True)
class Base:
    """Which encoder. Once pinned, a model trained on it can tell if the weights have changed."""

    name: str  # on Hugging Face, or a folder
    revision: str | None = None
    digest: str | None = None
    layers: int | None = None  # keep no more than these, from the bottom


# Our default encoders. A format 1 model gives one by name alone, and means these weights.
PINNED = (
    Base(
        "FacebookAI/roberta-base",
        "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
        "669cdda3348f4a868e1d66c046a14675b48ac80507a051f9c72c2f374cf24e3c",
    ),
    Base(
        "google-bert/bert-base-chinese",
        "8f23c25b06e129b6c986331a13d8d025a92cf0ea",
        "afcaa54be64e83519f26a4dae6b93c49f98d5173d769f02bcd1579d0da032809",
    ),
)


def as_base(encoder: str | Base) -> Base:
    if isinstance(encoder, Base):
        return encoder
    return next((base for base in PINNED if base.name == encoder), Base(encoder))


class Pretrained(NamedTuple):
    tokenizer: Any
    model: Any  # in float32, on the CPU
    base: Base  # pinned


def require_extra(message: str = 'The encoder needs an extra: pip install ".[encoder]".') -> Any:
    """The ``transformers`` package, made quiet."""
    warnings.filterwarnings("ignore", "IProgress not found")  # we show none of its progress bars
    try:
        import torch  # noqa: F401
        import transformers
    except ImportError:
        raise DiscourseError(message) from None
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    return transformers


def load_pretrained(base: Base) -> Pretrained:
    transformers = require_extra()
    from huggingface_hub import hf_hub_download

    name, revision = base.name, base.revision
    try:
        if Path(name).is_dir():  # a model must find its folder from wherever it is used
            name = str(Path(name).resolve())
        elif not revision:  # a download lands in a folder that is named after its commit
            revision = Path(hf_hub_download(name, "config.json")).parent.name
        config = transformers.AutoConfig.from_pretrained(name, revision=revision)
        config.attention_probs_dropout_prob = 0.0  # it would make training a quarter slower
        if base.layers:
            config.num_hidden_layers = min(base.layers, config.num_hidden_layers)
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, revision=revision)
        model = transformers.AutoModel.from_pretrained(
            name, revision=revision, config=config, use_safetensors=True, dtype="float32"
        )
    except (OSError, ValueError) as error:
        raise DiscourseError(
            f"Could not load the encoder {base.name!r}: {str(error).splitlines()[0]} "
            "Check the name and the network, or give a folder."
        ) from None
    if tokenizer.mask_token_id is None:
        raise DiscourseError(f"{base.name} has no mask token. Choose a model like BERT or RoBERTa.")
    model.pooler = None  # unused, and random if the checkpoint has none
    digest = _digest(tokenizer, model)
    if base.digest not in (None, digest):
        raise DiscourseError(
            f"The encoder {base.name!r} is not the one that this model was trained on: its "
            "weights or its vocabulary have changed. Restore it, or train the model again."
        )
    return Pretrained(tokenizer, model, Base(name, revision, digest, base.layers))


def _digest(tokenizer: Any, model: Any) -> str:
    """Of the vocabulary and of every weight, whatever names and order the library gives them."""
    parts = [json.dumps(tokenizer.get_vocab(), sort_keys=True).encode()]
    parts += [weights.detach().contiguous().numpy() for weights in model.parameters()]
    return hashlib.sha256(b"".join(sorted(hashlib.sha256(p).digest() for p in parts))).hexdigest()


def best_device() -> tuple[str, Any]:
    """The device, and the fastest type of number there. Emulated bfloat16 is far slower than float32."""
    import torch

    if torch.cuda.is_available():
        device, half = "cuda", torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        # These two are x86's. ARM's "bf16" gives PyTorch no fast path on Apple's chips.
        abilities = torch.cpu.get_capabilities()
        device, half = "cpu", abilities.get("avx512_bf16") or abilities.get("amx_bf16")
    return device, torch.bfloat16 if half else torch.float32


class EncoderWindow(NamedTuple):
    """The encoder reads from ``start`` to ``stop``, and reports from ``first`` to ``last``."""

    start: int
    first: int
    last: int
    stop: int


def cover(length: int, width: int, margin: int) -> Iterator[EncoderWindow]:
    """Overlapping windows, so that every reported position has a margin of context on each side.

    >>> [tuple(window) for window in cover(300, width=254, margin=32)]
    [(0, 0, 222, 254), (190, 222, 300, 300)]
    """
    first = 0
    while first < length:
        start = max(first - margin, 0)
        stop = min(start + width, length)
        last = stop if stop == length else stop - margin
        yield EncoderWindow(start, first, last, stop)
        first = last
