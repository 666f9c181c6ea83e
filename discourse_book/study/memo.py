"""Within one build, the book's own notebooks share the cross-validations that several need."""

import json
import os
import sys
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock

from discourse_book.evaluation.stored import to_json
from discourse_book.study.fingerprint import fingerprint
from discourse_book.study.parts import describe
from discourse_book.study.provenance import Code
from discourse_book.study.results import read_results
from discourse_book.study.sources import ROOT
from discourse_core.evaluation.crossval import Task
from discourse_core.evaluation.reports import LabelReport
from discourse_core.files import writing

VARIABLE = "DISCOURSE_MEMO"  # a folder that lasts as long as the build that sets it
_ANALYSING = ("discourse_core.chinese", "discourse_core.improved.labelling")


class Validated(NamedTuple):
    report: LabelReport
    chosen_c: list[float | None]  # by fold


def shared_folder(name: str, code: Code) -> Path | None:
    """Where this code may share its fits, if anywhere. Other code may have patched anything."""
    if code.edited or not os.environ.get(VARIABLE):
        return None
    # In a clone the chapter's own file may have been edited, which the recorded run shows.
    recorded = read_results(ROOT / "book" / "results.json")["experiments"].get(name, {})
    if "code" in recorded and recorded["code"]["notebook"] != code.notebook:
        return None
    return Path(os.environ[VARIABLE])


def validate_once(task: Task, estimator: Any, folder: Path | None) -> Validated:
    def compute() -> dict[str, Any]:
        predicted, models = task.cross_validate(estimator)
        return to_json({"predicted": predicted, "c": [getattr(m, "c_", None) for m in models]})

    if folder is None:
        stored = compute()
    else:
        instances = [(i.pair.first, i.pair.second, i.document, i.line) for i in task.instances]
        data = instances, task.labels, task.folds, task.seed, task.corpus and task.corpus.digest
        key = fingerprint(describe(estimator), to_json(data))
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / f"{key}.lock"):  # a notebook running beside this one waits
            if not (path := folder / f"{key}.json").exists():
                with writing(path) as file:
                    json.dump(compute(), file)
        stored = json.loads(path.read_text("utf-8"))
    return Validated(task.report(stored["predicted"]), stored["c"])


def forget_analyses() -> None:
    """Empty the caches of each text's words and markers, whose code a reader may have patched.

    Those caches are bounded. The unbounded ones hold the lexicon and the thesaurus, and stay.
    """
    for name, module in list(sys.modules.items()):
        if name.startswith(_ANALYSING):
            for function in vars(module).values():
                if hasattr(function, "cache_clear") and function.cache_parameters()["maxsize"]:
                    function.cache_clear()
