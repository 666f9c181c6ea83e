"""Saved models: one zip of NumPy arrays and JSON, with trees in LightGBM's text format. No pickle."""

import json
import zipfile
import zlib
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Any

import numpy as np

from discourse_core.errors import DiscourseError
from discourse_core.files import replacing
from discourse_core.improved.labeller import Labeller
from discourse_core.improved.parser import Parser
from discourse_core.improved.stages.calibration import Calibration
from discourse_core.improved.stages.candidates import Conventions
from discourse_core.improved.stages.connectives import ConnectiveFinder
from discourse_core.improved.stages.output import Style
from discourse_core.improved.stages.pipeline import Stages
from discourse_core.improved.stages.senses import SenseLabeller
from discourse_core.improved.stages.tagger import Tagger
from discourse_core.learning.boosted import Boosted
from discourse_core.learning.linear import Linear
from discourse_core.learning.probe import Probe

# Weights are keyed by hashed features, so a change to any template is a change of format.
FORMAT = 1


@dataclass
class Model:
    """What one file holds. Either part may be missing."""

    language: str
    corpus: str
    parser: Parser | None = None
    labeller: Labeller | None = None


_PARTS = (
    Model,
    Parser,
    Labeller,
    Stages,
    Tagger,
    Linear,
    Probe,
    Boosted,
    Calibration,
    Conventions,
    Style,
    ConnectiveFinder,
    SenseLabeller,
)
KINDS: dict[str, Any] = {kind.__name__: kind for kind in _PARTS}


def save_model(model: Model, path: Path) -> None:
    arrays: dict[str, Any] = {}

    def encode(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            # All the first bytes, then all the second, and so on: that compresses better.
            planes = np.frombuffer(value.tobytes(), np.uint8).reshape(-1, value.itemsize).T
            arrays[name := f"array{len(arrays)}"] = np.ascontiguousarray(planes)
            return {"array": name, "dtype": value.dtype.str, "shape": value.shape}
        if is_dataclass(value):
            members = {field.name: encode(getattr(value, field.name)) for field in fields(value)}
            return {"kind": type(value).__name__, **members}
        return [encode(item) for item in value] if isinstance(value, list) else value

    header = json.dumps({"format": FORMAT, "model": encode(model)}).encode()
    with replacing(path) as temporary, temporary.open("wb") as file:
        np.savez_compressed(file, header=np.frombuffer(header, np.uint8), **arrays)


def load_model(path: Path) -> Model:
    def decode(value: Any) -> Any:
        if isinstance(value, dict):
            if "array" in value:
                data = np.stack(list(archive[value["array"]]), axis=1)
                return np.frombuffer(data, value["dtype"]).reshape(value["shape"])
            return KINDS[value.pop("kind")](**{name: decode(item) for name, item in value.items()})
        return [decode(item) for item in value] if isinstance(value, list) else value

    if not path.is_file():
        raise DiscourseError(f"{path}: no such model file. Check the path.")
    try:
        with np.load(path, allow_pickle=False) as archive:
            header = json.loads(archive["header"].tobytes())
            if header["format"] <= FORMAT:
                return decode(header["model"])
    except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error):
        raise DiscourseError(
            f"{path}: not a whole model file. Make one with discourse train."
        ) from None
    raise DiscourseError(f"{path}: format {header['format']} is newer than this release. Upgrade.")
