"""Each run has a folder of its own, named for its parameters, its data and its code."""

import io
import json
import os
import re
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
from filelock import FileLock

from discourse_book.study.fingerprint import short_digest
from discourse_book.study.provenance import Code, digests
from discourse_core.corpora.load import corpus_digest
from discourse_core.corpora.locate import SAMPLE
from discourse_core.errors import DiscourseError
from discourse_core.evaluation.intervals import Estimate
from discourse_core.files import ENCODING_VARIABLE
from discourse_core.owned import OwnedFolder, everything_under

RESULTS, DRAWS, NOTEBOOK = "results.json", "draws.npz", "notebook.ipynb"
INPUTS = ".inputs.json"  # the reader's own files that the run read, with their digests
RUNNING = ".running"  # holds the kernel's process number while a cell runs
FINISHED, UNFINISHED, FAILED = "finished", "unfinished", "failed"
PLACES = ("out", "scheduler", "offline")  # where a run happens, which changes no result
# These count by their content, wherever they lie.
FILES = ("corpus", "predictions", "path", "lexicon_file")
MODELS = ("encoder", "language_model")  # each a name on a hub, or a folder


def recorded(parameters: Mapping[str, Any]) -> dict[str, Any]:
    """The parameters as ``results.json`` keeps them, with no place on this machine."""
    kept = {key: value for key, value in parameters.items() if key not in PLACES + FILES}
    if parameters.get("path"):
        kept["path"] = Path(parameters["path"]).resolve().name
    if "lexicon_file" in parameters:
        kept["lexicon_file"] = parameters["lexicon_file"] and Path(parameters["lexicon_file"]).name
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


class RunName:
    """Names the folders of runs that have these parameters, whatever their code.

    >>> name = RunName("zh_coarse", {"features": ["F5"], "seed": 0}, {"seed": 0})
    >>> name.of(Code("1a", "2b", edited=True))[:-8]
    'zh_coarse-edited-features=F5-'
    """

    def __init__(
        self, notebook: str, parameters: Mapping[str, Any], defaults: Mapping[str, Any]
    ) -> None:
        self.notebook, self.identity = notebook, identity(parameters)
        given = recorded(parameters).items()
        self.changed = [f"{k}={as_text(v)}" for k, v in given if v != defaults.get(k)]

    def of(self, code: Code, status: str = FINISHED) -> str:
        words = [self.notebook]
        if code.edited:
            words.append("edited")
        if status != FINISHED:
            words.append(UNFINISHED)
        label = re.sub(r"[^A-Za-z0-9=,.-]+", "_", "-".join(words + self.changed))[:80]
        return f"{label}-{short_digest([self.identity, code, status == FINISHED])}"


def clear(path: Path) -> OwnedFolder:
    """Make way for a repeat of the same run. Whatever someone changed there is kept."""
    folder, names = OwnedFolder(path), (RESULTS, DRAWS, NOTEBOOK, "predictions")
    folder.remove()
    folder.set_aside(name for name in everything_under(path) if name.split("/")[0] in names)
    return folder


def inputs_changed(path: Path) -> bool:
    """Whether a module or a file of the reader's has changed since the run in this folder read it."""
    read = json.loads((path / INPUTS).read_bytes()) if (path / INPUTS).exists() else {}
    return digests(read) != read


def was_cut_short(path: Path) -> bool:
    """Whether another kernel began a cell of this run, and has not ended it."""
    return (path / RUNNING).exists() and (path / RUNNING).read_text("utf-8") != str(os.getpid())


class Origin(NamedTuple):
    """The code that a run's figures came from, and how far it got."""

    code: Code
    inputs: dict[str, str]
    status: str


class RunFolder:
    """A run's results, its predictions, and the resamples behind each of its intervals."""

    def __init__(self, out: Path, name: RunName) -> None:
        self._out, self._given_out, self._name = out.resolve(), out, name
        self.path, self.status = self._out, UNFINISHED  # until the first save
        self._stays = True  # when the run moves on
        self._scratch = TemporaryDirectory(prefix=".discourse-")

    @property
    def shown(self) -> Path:
        return self._given_out / self.path.name

    def prediction_file(self, name: str) -> Path:
        """Where to write a file that the folder is to hold."""
        (folder := Path(self._scratch.name, "predictions")).mkdir(exist_ok=True)
        return folder / name

    def write(self, name: str, text: str) -> None:
        """One more file of the run's own."""
        Path(self._scratch.name, name).write_bytes(text.encode())

    def take_files(self) -> dict[str, bytes]:
        """The files that have been written since the last call."""
        files = {}
        for name, path in everything_under(Path(self._scratch.name)).items():
            files[name] = path.read_bytes()
            path.unlink()
        return files

    def leave_behind(self) -> None:
        self._stays = self.status == FINISHED

    def mark_running(self, running: bool) -> None:
        """A kernel that is killed can say nothing afterwards, so it says so beforehand."""
        if not running:
            (self.path / RUNNING).unlink(missing_ok=True)
        elif not self._stays and self.path.exists():
            (self.path / RUNNING).write_text(str(os.getpid()), "utf-8")

    def save(
        self,
        origin: Origin,
        results: Mapping[str, Any],
        estimates: Mapping[str, Estimate],
        others: Mapping[str, bytes],
    ) -> None:
        """Write the run under the name of its code, and take it from where it lay before."""
        whole = {**results, "code": origin.code._asdict(), "status": origin.status}
        files = {RESULTS: json.dumps(whole, ensure_ascii=False, default=str).encode(), **others}
        if estimates:
            files[DRAWS] = _packed(estimates)
        if origin.inputs:
            files[INPUTS] = json.dumps(origin.inputs).encode()
        path, self.status = self._out / self._name.of(origin.code, origin.status), origin.status
        self._out.mkdir(parents=True, exist_ok=True)
        with FileLock(self._out / ".lock"):  # runs that begin alike pass through the same names
            if path != self.path:
                repeated = (path / RESULTS).exists() and not was_cut_short(path)
                if not self._stays:
                    self.mark_running(False)
                    OwnedFolder(self.path).remove()
                self._stays = self.status == FINISHED and (repeated or not origin.code.edited)
                self.path = path
                self.mark_running(False)
                clear(path)
            folder = OwnedFolder(path)
            folder.set_aside(files)
            folder.write(files)


def _packed(estimates: Mapping[str, Estimate]) -> bytes:
    draws = [estimate.draws.astype(np.float32) for estimate in estimates.values()]
    packed = io.BytesIO()
    np.savez(packed, names=[*estimates], sizes=[*map(len, draws)], draws=np.concatenate(draws))
    return packed.getvalue()


def read_estimates(path: Path) -> dict[str, Estimate]:
    """The figures in a run's ``draws.npz``, by name."""
    with np.load(path) as stored:
        draws = np.split(stored["draws"].astype(float), np.cumsum(stored["sizes"])[:-1])
        return dict(zip(stored["names"].tolist(), map(Estimate, draws), strict=True))
