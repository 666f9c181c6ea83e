"""The paired difference between two runs, if they were scored on the same things."""

import sys
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from discourse_book.evaluation.stored import leaves
from discourse_book.study.collect import locate_results, status_of
from discourse_book.study.fingerprint import short_digest
from discourse_book.study.folders import DRAWS, FINISHED, as_text, identity, read_estimates
from discourse_book.study.results import read_results
from discourse_core.corpora.corpus import Corpus, Part
from discourse_core.corpora.instances import frequent
from discourse_core.errors import DiscourseError
from discourse_core.evaluation.crossval import Task
from discourse_core.evaluation.intervals import Estimate

COLUMNS = ["a", "b", "difference", "low", "high", "p"]


def _counted(items: Sequence[Any]) -> str:
    return f"{len(items):,} ({short_digest(items)})"


def scored_on(
    corpus: Corpus, senses: Sequence[str] | None, parameters: Mapping[str, Any]
) -> dict[str, Any]:
    """What two runs must have in common to be paired, with no text and no path."""
    found: dict[str, Any] = {"splits": short_digest(corpus.splits)}
    if corpus.instances:
        found["instances"] = _counted([(i.document, i.line) for i in corpus.instances])
        if "min_count" in parameters:
            kept = frequent(corpus.instances, parameters["min_count"])
            found["fine-grained instances"] = f"{len(kept):,}"
    else:
        gold = [(name, r.line, r.sense) for name, own in corpus.relations.items() for r in own]
        found["relations"] = _counted([r for r in gold if senses is None or r[-1] in senses])
    if "path" in parameters:
        texts = {name: parameters.get(name) for name in ("path", "column")}
        found["texts"] = short_digest(identity(texts))
    return found


def instances_of(scored: Task | Part | None) -> str | None:
    """The same for the task or the part that a chapter's system is scored on."""
    if scored is None:
        return None
    if isinstance(scored, Part):
        return _counted([(document.id, r.line, r.sense) for document, r in scored.flat()])
    places = [(instance.document, instance.line) for instance in scored.instances]
    return _counted(list(zip(places, scored.labels.tolist(), strict=True)))


class StoredRun(NamedTuple):
    folder: Path
    results: dict[str, Any]  # of its one notebook, with the whole of the corpus's summary
    estimates: dict[str, Estimate]


def compare_runs(a: Any, b: Any) -> pd.DataFrame:
    """The paired difference ``b − a`` in the figures that two runs share, the main one first.

    Each run is its folder, or its row of ``load_runs``. The columns are ``a``, ``b``,
    ``difference``, its 95% interval from ``low`` to ``high``, and ``p``. Both runs are scored on
    the same resamples of the documents, so a document that is hard for both cancels out.
    Runs that were scored on different things are refused.
    """
    first, second = _read_run(a), _read_run(b)
    for what, one, other in _mismatches(first.results, second.results):
        raise DiscourseError(
            f"{first.folder} and {second.folder} were scored on different {what}, {one} against "
            f"{other}, so they cannot be paired. load_runs shows them side by side."
        )
    rows = {}
    for name in _worth_showing(first, second):
        before, after = first.estimates[name], second.estimates[name]
        gain = after - before
        rows[name] = before.value, after.value, gain.value, gain.low, gain.high, gain.p_value
    if not rows:
        raise DiscourseError("These runs share no figure. Compare two runs of one notebook.")
    for note in _notes(first, second):
        print(f"note: {note}", file=sys.stderr)
    return pd.DataFrame.from_dict(rows, orient="index", columns=COLUMNS).round(6)


def _mismatches(a: Mapping[str, Any], b: Mapping[str, Any]) -> Iterator[tuple[str, Any, Any]]:
    basis = _as_recorded if "scored on" in a and "scored on" in b else _from_parameters
    one, other = ({"corpora": run["corpus"]["digest"][:8]} | basis(run) for run in (a, b))
    for what in filter(other.__contains__, one):
        if one[what] != other[what]:
            yield what, one[what], other[what]


def _as_recorded(run: Mapping[str, Any]) -> dict[str, Any]:
    own = run["parts"].get("scored on")
    return run["scored on"] | ({"gold answers": own} if own else {})


def _from_parameters(run: Mapping[str, Any]) -> dict[str, Any]:
    """What can be told of a run from release 0.3 or before, which did not record what it scored."""
    parameters, corpus = run["parameters"], run["corpus"]
    senses = parameters.get("senses", "auto")
    found = {
        "instances": f"{corpus['instances']:,}",
        "senses": as_text("all" if senses == "auto" and not corpus.get("original") else senses),
        "splits": parameters.get("splits"),
        "values of min_count": parameters.get("min_count"),
        "texts": None,
    }
    if path := parameters.get("path"):
        found["texts"] = f"{path} with {run['values'].get('words')} words"
    return found


def _worth_showing(a: StoredRun, b: StoredRun) -> list[str]:
    """What the chapter records by name, then the cells of its tables that changed and are new."""
    shared = [name for name in a.estimates if name in b.estimates]
    recorded = [name for name, _ in leaves(a.results["values"]) if name in shared]
    main = [name for name in shared if name in (a.results.get("main"), b.results.get("main"))]
    names: list[str] = []
    seen = set()
    for name in dict.fromkeys(main + recorded + shared):
        draws = a.estimates[name].draws.tobytes(), b.estimates[name].draws.tobytes()
        if name in recorded:
            wanted = "/" not in name or draws not in seen
        else:
            wanted = draws not in seen and draws[0] != draws[1]
        if wanted or not names:
            names.append(name)
            seen.add(draws)
    return names


def _notes(a: StoredRun, b: StoredRun) -> Iterator[str]:
    for side, run in ("A", a), ("B", b):
        if (status := status_of(run.results, run.folder)) != FINISHED:
            yield f"{side}'s status is {status}, so it may lack some figures."
    one, other = (dict(run.results["versions"]) for run in (a, b))
    if "code" in a.results and "code" in b.results:
        one["the package's code"] = a.results["code"]["package"][:8]
        other["the package's code"] = b.results["code"]["package"][:8]
    changed = [
        f"{n} {one.get(n)} → {other.get(n)}" for n in one | other if one.get(n) != other.get(n)
    ]
    if changed:
        yield f"the versions differ, which can move a figure too: {', '.join(changed)}."


def _read_run(run: Any) -> StoredRun:
    if isinstance(run, pd.DataFrame):
        if (count := run["run"].nunique()) != 1:
            raise DiscourseError(f"Give one run on each side, not {count}.")
        run = run.iloc[0]
    path = locate_results(Path(run["run"] if isinstance(run, pd.Series) else run))
    results, draws = read_results(path), path.with_name(DRAWS)
    if not draws.exists():
        raise DiscourseError(
            f"{path} has no {DRAWS} beside it, which a paired difference needs. Run the notebook to "
            "its end with discourse sweep or papermill, and give that run's folder."
        )
    (own,), (corpus,) = results["experiments"].values(), results["corpora"].values()
    whole = own | {"corpus": corpus, "versions": results["versions"]}
    try:
        return StoredRun(path.parent, whole, read_estimates(draws))
    except (KeyError, ValueError, EOFError, zipfile.BadZipFile):
        raise DiscourseError(f"{draws} is damaged. Run the notebook again.") from None
