"""Each run has a folder of its own, named for its notebook, its parameters and its data."""

import hashlib
import io
import json
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from discourse_core.corpora.load import corpus_digest
from discourse_core.corpora.locate import SAMPLE
from discourse_core.errors import DiscourseError
from discourse_core.evaluation.intervals import Estimate
from discourse_core.files import ENCODING_VARIABLE
from discourse_core.owned import OwnedFolder, everything_under

RESULTS, DRAWS, NOTEBOOK = "results.json", "draws.npz", "notebook.ipynb"
PLACES = ("out", "scheduler", "offline")  # where a run happens, which changes no result
FILES = ("corpus", "predictions", "path")  # these count by their content, wherever they lie
MODELS = ("encoder", "language_model")  # each a name on a hub, or a folder


def recorded(parameters: Mapping[str, Any]) -> dict[str, Any]:
    """The parameters as ``results.json`` keeps them, with no place on this machine."""
    kept = {key: value for key, value in parameters.items() if key not in PLACES + FILES}
    if parameters.get("path"):
        kept["path"] = Path(parameters["path"]).resolve().name
    for key in MODELS:
        if Path(kept.get(key) or "").is_absolute():
            kept[key] = Path(kept[key]).name
    return kept


def with_full_paths(parameters: Mapping[str, Any]) -> dict[str, Any]:
    """The parameters for a notebook that runs in another folder. Each file must exist."""

    def full(name: str) -> str:
        if name != SAMPLE and not Path(name).expanduser().exists():
            raise DiscourseError(f"{name}: no such file or folder. Check the path.")
        return name if name == SAMPLE else str(Path(name).expanduser().resolve())

    found = dict(parameters)
    for key, value in parameters.items():
        if value and (key in FILES or (key in MODELS and Path(value).exists())):
            found[key] = [*map(full, value)] if isinstance(value, list) else full(value)
    return found


def identity(parameters: Mapping[str, Any]) -> dict[str, Any]:
    """What tells one run from another: its parameters, with each file's digest for its path."""
    found = {key: value for key, value in with_full_paths(parameters).items() if key not in PLACES}
    for key, value in found.items():
        if value and (key in FILES or (key in MODELS and Path(value).is_absolute())):
            found[key] = [
                corpus_digest(path) for path in (value if isinstance(value, list) else [value])
            ]
    if encoding := os.environ.get(ENCODING_VARIABLE):
        found["encoding"] = encoding
    return found


def as_text(value: Any) -> str:
    """A parameter's value as one would type it.

    >>> as_text(["F5", "F7"]), as_text([0.1, 1.0]), as_text(None)
    ('F5,F7', '0.1,1', 'None')
    """
    if isinstance(value, list):
        return ",".join(map(as_text, value))
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def run_name(notebook: str, parameters: Mapping[str, Any], defaults: Mapping[str, Any]) -> str:
    """The notebook, the parameters that were changed, and a digest of the run's whole identity.

    >>> run_name("zh_coarse", {"features": ["F5"], "seed": 0}, {"seed": 0})[:-8]
    'zh_coarse-features=F5-'
    """
    changed = (f"{k}={as_text(v)}" for k, v in recorded(parameters).items() if v != defaults.get(k))
    label = re.sub(r"[^A-Za-z0-9=,.-]+", "_", "-".join([notebook, *changed]))[:80]
    described = json.dumps(identity(parameters), sort_keys=True, default=str)
    return f"{label}-{hashlib.sha256(described.encode()).hexdigest()[:8]}"


def clear(path: Path) -> OwnedFolder:
    """Make way for a repeat of the same run. Whatever someone changed there is kept."""
    folder, names = OwnedFolder(path), (RESULTS, DRAWS, NOTEBOOK, "predictions")
    folder.remove()
    folder.set_aside(name for name in everything_under(path) if name.split("/")[0] in names)
    return folder


class RunFolder:
    """A run's results, its predictions, and the resamples behind each of its intervals."""

    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().resolve()
        self._files = clear(self.path)
        self._draws: dict[str, Any] = {}
        self._promised: set[str] = set()

    def prediction_file(self, name: str) -> Path:
        self._promised.add(f"predictions/{name}")
        return self.path / "predictions" / name

    def write(self, name: str, text: str) -> Path:
        """One more file for the user. An earlier one that they have changed is set aside."""
        self._files.set_aside([name])
        self._files.write({name: text})
        return self.path / name

    def save(self, results: Mapping[str, Any], estimates: Mapping[str, Estimate]) -> None:
        files: dict[str, str | bytes] = {
            RESULTS: json.dumps(results, ensure_ascii=False, default=str)
        }
        if estimates:
            self._draws |= {name: e.draws.astype(np.float32) for name, e in estimates.items()}
            names, draws = list(self._draws), np.concatenate(list(self._draws.values()))
            sizes = [len(own) for own in self._draws.values()]
            np.savez(packed := io.BytesIO(), names=names, sizes=sizes, draws=draws)
            files[DRAWS] = packed.getvalue()
        self._files.write(files)
        if written := {name for name in self._promised if (self.path / name).exists()}:
            self._files.adopt(written)
            self._promised -= written


def read_estimates(path: Path) -> dict[str, Estimate]:
    """The figures in a run's ``draws.npz``, by name."""
    with np.load(path) as stored:
        draws = np.split(stored["draws"].astype(float), np.cumsum(stored["sizes"])[:-1])
        return dict(zip(stored["names"].tolist(), map(Estimate, draws), strict=True))
