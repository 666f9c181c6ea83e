"""Saved models: one zip of JSON, NumPy arrays, LightGBM's text, safetensors and ONNX. No pickle."""

import hashlib
import json
import zipfile
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, is_dataclass
from pathlib import Path
from typing import Any

import numpy as np

from discourse_core.document import without_spaces
from discourse_core.encoder.parser import NetworkParser
from discourse_core.encoder.pointing import PointingParser
from discourse_core.encoder.small import Graphs, SmallParser
from discourse_core.encoder.vocabulary import Vocabulary
from discourse_core.errors import DiscourseError
from discourse_core.files import replacing
from discourse_core.improved.labeller import Labeller
from discourse_core.improved.parser import Parser
from discourse_core.improved.stages.calibration import Calibration
from discourse_core.improved.stages.candidates import Conventions
from discourse_core.improved.stages.connectives import ConnectiveFinder
from discourse_core.improved.stages.output import Style
from discourse_core.improved.stages.pipeline import Stages
from discourse_core.improved.stages.pointers import GapPointers
from discourse_core.improved.stages.senses import SenseLabeller
from discourse_core.improved.stages.tagger import Tagger
from discourse_core.learning.boosted import Boosted, Corrector
from discourse_core.learning.linear import Linear
from discourse_core.learning.pretrained import Base
from discourse_core.learning.probe import Probe
from discourse_core.parsing.format1 import name_features
from discourse_core.parsing.format3 import split_curve

FORMAT = 4
AnyParser = Parser | PointingParser
# Bytes once expanded. A shipped model has about 20 million, and 1.3 million in its header.
LARGEST, LARGEST_HEADER = 500_000_000, 50_000_000


@dataclass
class Model:
    """What one file holds. Either part may be missing."""

    language: str
    corpus: str
    parser: AnyParser | None = None
    labeller: Labeller | None = None
    # The digests of the texts that each part was trained on, so that scoring on them can be noticed.
    parser_texts: list[str] = field(default_factory=list)
    labeller_texts: list[str] = field(default_factory=list)


def text_digest(text: str) -> str:
    """A fingerprint of a text, whatever its white space. The text cannot be read from it.

    >>> text_digest("It rained .") == text_digest("It\\nrained.")
    True
    """
    return hashlib.sha256(without_spaces(text).encode(errors="replace")).hexdigest()[:16]


def text_digests(texts: Iterable[str]) -> list[str]:
    return sorted({text_digest(text) for text in texts if text.strip()})


_PARTS = (
    Model,
    Parser,
    Labeller,
    Stages,
    Tagger,
    Linear,
    Probe,
    Boosted,
    Corrector,
    Calibration,
    Conventions,
    Style,
    ConnectiveFinder,
    SenseLabeller,
    GapPointers,
    NetworkParser,
    SmallParser,
    Graphs,
    Vocabulary,
    Base,
)
# A file's names never change. These classes and fields have other names in the code.
_STORED_AS = {
    "GapPointers": "Pointers",
    "GapPointers.inverse_temperature": "softening",
    "Labeller.inverse_temperatures": "sharpness",
    "Corrector.weight": "trust",
}


def _stored_kind(kind: type) -> str:
    return _STORED_AS.get(kind.__name__, kind.__name__)


def _stored_fields(kind: type) -> dict[str, str]:
    """The code's name for each field, by the file's."""
    names = [part.name for part in fields(kind)]
    return {_STORED_AS.get(f"{kind.__name__}.{name}", name): name for name in names}


KINDS: dict[str, Any] = {_stored_kind(kind): kind for kind in _PARTS}
_MEMBERS = {"weights": "parser.safetensors"}  # of the zip; any other field of bytes is a graph
_DAMAGE = (
    ValueError, LookupError, TypeError, AttributeError, EOFError, MemoryError, RuntimeError,
    zipfile.BadZipFile, zlib.error,
)  # fmt: skip


def save_model(model: Model, path: Path) -> None:
    arrays: dict[str, Any] = {}
    files: dict[str, bytes] = {}

    def encode(value: Any, name: str = "") -> Any:
        if isinstance(value, np.ndarray):
            # All the first bytes, then all the second, and so on: that compresses better.
            planes = np.frombuffer(value.tobytes(), np.uint8).reshape(-1, value.itemsize).T
            arrays[name := f"array{len(arrays)}"] = np.ascontiguousarray(planes)
            return {"array": name, "dtype": value.dtype.str, "shape": value.shape}
        if isinstance(value, bytes):
            files[member := _MEMBERS.get(name, f"{name}.onnx")] = value
            return {"file": member}
        if is_dataclass(value):
            names = _stored_fields(type(value))
            members = {stored: encode(getattr(value, own), own) for stored, own in names.items()}
            return {"kind": _stored_kind(type(value)), **members}
        return [encode(item) for item in value] if isinstance(value, list) else value

    header = json.dumps({"format": FORMAT, "model": encode(model)}).encode()
    with replacing(path) as temporary:
        with temporary.open("wb") as file:
            np.savez_compressed(file, header=np.frombuffer(header, np.uint8), **arrays)
        with zipfile.ZipFile(temporary, "a") as archive:
            for name, content in files.items():
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)


def load_model(path: Path) -> Model:
    def decode(value: Any) -> Any:
        if isinstance(value, dict):
            if "file" in value:
                unread.remove(value["file"])
                return members.read(value["file"])
            if "array" in value:
                unread.remove(value["array"])  # one that is named many times would fill memory
                planes, dtype = archive[value["array"]], np.dtype(value["dtype"])
                data = np.stack([planes[at] for at in range(dtype.itemsize)], axis=1)
                return np.frombuffer(data, dtype).reshape(value["shape"])
            names = _stored_fields(kind := KINDS[value.pop("kind")])
            return kind(**{names[stored]: decode(item) for stored, item in value.items()})
        return [decode(item) for item in value] if isinstance(value, list) else value

    if not path.is_file():
        raise DiscourseError(f"{path}: no such model file. Check the path.")
    try:
        with zipfile.ZipFile(path) as members, np.load(path, allow_pickle=False) as archive:
            _check_size(path, members)
            header, unread = json.loads(archive["header"].tobytes()), set(archive)
            if (version := header["format"]) > FORMAT:
                raise DiscourseError(
                    f"{path}: format {version} is newer than this release. Upgrade."
                )
            if version == 1:
                name_features(header["model"])
            if version <= 3:
                split_curve(header["model"])
            if isinstance(model := decode(header["model"]), Model):
                return model
    except DiscourseError:
        raise
    except _DAMAGE:
        pass
    raise DiscourseError(f"{path}: not a whole model file. Make one with discourse train.")


def _check_size(path: Path, archive: zipfile.ZipFile) -> None:
    """Refuse by the sizes that the zip declares: Python inflates no member past its own."""
    members = archive.infolist()
    if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members):
        raise ValueError("other methods are expanded with no such bound")
    headers = [member for member in members if member.filename in ("header", "header.npy")]
    for what, chosen, limit in ("it", members, LARGEST), ("its header", headers, LARGEST_HEADER):
        if (size := sum(member.file_size for member in chosen)) > limit:
            raise DiscourseError(
                f"{path}: {what} would expand to {size / 1e6:,.0f} MB, over the limit of "
                f"{limit / 1e6:,.0f} MB. Check that this is a model from discourse train."
            )
