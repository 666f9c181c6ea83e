"""``discourse sweep``: one notebook, run with every combination of some parameters."""

import math
import os
import sys
from collections.abc import Mapping, Sequence
from itertools import count, product
from pathlib import Path
from typing import Any

import nbformat

from discourse_book.publishing.execute import Job, execute
from discourse_book.publishing.notebooks import INJECTED, own_cells
from discourse_book.study import sources
from discourse_book.study.experiments import EXPERIMENTS
from discourse_book.study.fingerprint import fingerprint
from discourse_book.study.folders import PLACES, RunName, as_text, inputs_changed, with_full_paths
from discourse_book.study.notices import SAMPLE_NOTICE
from discourse_book.study.parameters import suggest, validate
from discourse_book.study.provenance import code_of_file
from discourse_core.corpora.locate import SAMPLE, locate
from discourse_core.errors import DiscourseError

MAX_RUNS = 10_000


def sweep(
    notebook: str | os.PathLike[str],
    vary: Mapping[str, Sequence[Any]],
    out: str | os.PathLike[str] = "runs",
    parameters: Mapping[str, Any] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> list[Path]:
    """Run a notebook with each combination of the values in ``vary``, and return the runs' folders.

    ``notebook`` is the name of one of the book's, or a path. ``parameters`` are the same in every
    run. A run that ``out`` already holds is not repeated. If some runs fail, the others are
    finished and kept, and then ``DiscourseError`` names the failures.
    """
    out = Path(out).expanduser()
    planned = _plan(str(notebook), vary, parameters or {}, out)
    failures = list(execute(planned, None, jobs, scheduler))
    data = {job.parameters.get("path") or job.parameters.get("corpus") for job in planned.values()}
    if SAMPLE in data:
        print(f"SAMPLE DATA. {SAMPLE_NOTICE}", file=sys.stderr)
    if len(failures) == len(planned):
        raise DiscourseError("\n".join(failures))
    if failures:
        summary = (
            f"{len(failures)} of {len(planned)} runs failed. The others are kept in {out}, and the "
            "same command runs only what is missing."
        )
        raise DiscourseError("\n".join([summary, *failures]))
    return list(planned)


def _plan(
    named: str, vary: Mapping[str, Sequence[Any]], fixed: Mapping[str, Any], out: Path
) -> dict[Path, Job]:
    """Each run's folder and job. Every value is checked before any notebook starts."""
    path, notebook = _read(named)
    try:
        defaults, earlier = sources.defaults(notebook), sources.defaults(notebook, INJECTED)
    except SyntaxError as error:
        raise DiscourseError(
            f"{named}: line {error.lineno} of the parameters cell is not plain Python. "
            "Keep only lines such as 'seed: int = 0' there."
        ) from None
    # An executed notebook keeps the values that it ran with, unless they are given again.
    fixed = {name: v for name, v in earlier.items() if name not in ("out", *vary)} | dict(fixed)
    notebook.cells = own_cells(notebook)
    started = sources.experiment_of(notebook)
    experiment = EXPERIMENTS.get(started or "")
    code = code_of_file(notebook, started if experiment else None)
    fixed, values = validate(fixed, defaults), _check(vary, fixed, defaults)
    if "corpus" in defaults and experiment:
        corpora = values.get("corpus") or [fixed.get("corpus", defaults["corpus"])]
        offline = (defaults | fixed).get("offline", False)
        values["corpus"] = [corpus or locate(experiment.language, offline) for corpus in corpora]
    home = None if path.parent == sources.ROOT / "notebooks" else path.parent
    key, planned = fingerprint(sources.code_of(notebook)), {}  # the folder's name covers the rest
    for combination in product(*values.values()):
        chosen = dict(zip(values, combination, strict=True))
        given = with_full_paths(fixed | chosen)
        folder = _folder(out, RunName(path.stem, defaults | given, defaults).of(code))
        title = " ".join([path.stem, *(f"{name}={as_text(chosen[name])}" for name in vary)])
        planned[folder] = Job(title, notebook, given, key, home)
    return planned


def _folder(out: Path, name: str) -> Path:
    """The same notebook is another run once a module or a file that it reads has changed."""
    folders = (out / (name if number == 1 else f"{name}-{number}") for number in count(1))
    return next(folder for folder in folders if not inputs_changed(folder))


def _check(
    vary: Mapping[str, Sequence[Any]], fixed: Mapping[str, Any], defaults: Mapping[str, Any]
) -> dict[str, list[Any]]:
    if "out" in fixed:
        raise DiscourseError("Set out with --out.")
    for name, values in vary.items():
        if name in fixed:
            raise DiscourseError(f"Parameter {name} is both varied and fixed. Give it once.")
        if name in PLACES:
            raise DiscourseError(f"Parameter {name} changes no result, so it cannot be varied.")
        if isinstance(values, str) or not hasattr(values, "__len__") or not len(values):
            raise DiscourseError(f"Give {name} a list of values to try, as in --vary seed 0 1.")
    if (total := math.prod(map(len, vary.values()))) > MAX_RUNS:
        raise DiscourseError(f"That is {total:,} runs, and the limit is {MAX_RUNS:,}. Vary less.")
    return {name: [validate({name: v}, defaults)[name] for v in vary[name]] for name in vary}


def _read(named: str) -> tuple[Path, Any]:
    ours = {path.stem: path for path in sorted((sources.ROOT / "notebooks").glob("*.ipynb"))}
    path = ours.get(named) or Path(named).expanduser().resolve()
    if not path.is_file():
        raise DiscourseError(f"No notebook {named!r}. {suggest(Path(named).stem, ours)}")
    try:
        return path, nbformat.read(path, 4)
    except (ValueError, AttributeError, nbformat.ValidationError):
        raise DiscourseError(f"{named}: not a Jupyter notebook. Give an .ipynb file.") from None
