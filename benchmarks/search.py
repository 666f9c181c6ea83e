"""The 2016 paper's Tables 2 to 4: our search for C, beside a plain Pipeline under GridSearchCV."""

from functools import partial

import numpy as np
from harness import cpu_seconds, record
from sklearn.model_selection import GridSearchCV, RepeatedStratifiedKFold
from sklearn.pipeline import Pipeline
from threadpoolctl import threadpool_limits

from discourse_core import load_corpus
from discourse_core.chinese.features import FEATURES, make_features
from discourse_core.chinese.labeller import C_GRID, PaperLabeller, logistic_regression
from discourse_core.evaluation.crossval import make_task


def plain(names: list[str]) -> GridSearchCV:
    pipeline = Pipeline([("features", make_features(names)), ("model", logistic_regression(1))])
    folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=2, random_state=0)
    return GridSearchCV(pipeline, {"model__estimator__C": C_GRID}, cv=folds)


def main() -> None:
    corpus = load_corpus("open", "zh")
    coarse, fine = make_task(corpus), make_task(corpus, "fine")
    make_features().fit_transform(coarse.pairs, coarse.labels)  # both sides get analysed text free
    tables = {
        "Table 2": [(coarse, list(FEATURES))],
        "Table 3": [(coarse, [name]) for name in FEATURES],
        "Table 4": [(fine, list(FEATURES))],
    }
    rows = {}
    for table, runs in tables.items():
        seconds, gap = np.zeros(2), 0.0
        for task, names in runs:
            systems = plain(names), PaperLabeller(make_features(names))
            times, reports = zip(
                *(cpu_seconds(partial(task.evaluate, s)) for s in systems), strict=True
            )
            theirs, ours = ([score.value for score in r.summary().values()] for r in reports)
            seconds, gap = seconds + times, max(gap, *np.abs(np.subtract(theirs, ours)))
        rows[table] = {
            "plain": round(seconds[0], 1),
            "ours": round(seconds[1], 1),
            "gap": round(gap, 4),
        }
    record("search", {"corpus": corpus.name, "tables": rows})


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
