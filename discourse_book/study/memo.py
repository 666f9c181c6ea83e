"""Cross-validated predictions that several notebooks need are computed once."""

import json
from pathlib import Path
from typing import Any, NamedTuple

import joblib
from filelock import FileLock

from discourse_book.evaluation.stored import to_json
from discourse_book.study.fingerprint import fingerprint
from discourse_core.evaluation.crossval import Task
from discourse_core.evaluation.reports import LabelReport
from discourse_core.files import writing

_COVERED = (
    "discourse_core",
    "discourse_book",
    "sklearn",
    "builtins",
)  # whose code the fingerprint covers


class Validated(NamedTuple):
    report: LabelReport
    chosen_c: list[float | None]  # by fold


def validate_once(task: Task, estimator: Any, folder: Path) -> Validated:
    def compute() -> dict[str, Any]:
        predicted, models = task.cross_validate(estimator)
        return to_json({"predicted": predicted, "c": [getattr(m, "c_", None) for m in models]})

    parts = [estimator, *estimator.get_params().values()]
    if all(getattr(part, "__module__", "builtins").split(".")[0] in _COVERED for part in parts):
        instances = [(i.pair.first, i.pair.second, i.document, i.line) for i in task.instances]
        data = instances, task.labels, task.folds, task.seed, task.corpus and task.corpus.digest
        key = fingerprint(joblib.hash(estimator), to_json(data))
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / f"{key}.lock"):  # a notebook running beside this one waits
            if not (path := folder / f"{key}.json").exists():
                with writing(path) as file:
                    json.dump(compute(), file)
        stored = json.loads(path.read_text("utf-8"))
    else:  # a class written in a notebook may change with no trace in the key
        stored = compute()
    return Validated(task.report(stored["predicted"]), stored["c"])
