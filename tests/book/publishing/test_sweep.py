"""Runs, sweeps and their results, on a notebook that is quick."""

import os
import subprocess
import sys

import nbformat
import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits
from writers import write

from discourse_book.publishing.notebooks import with_parameters
from discourse_book.study.run import start
from discourse_book.study.sources import ROOT
from discourse_core import DiscourseError, compare_runs, load_runs, sweep
from discourse_core.evaluation.crossval import make_task

PARAMETERS = 'corpus: str = "sample"\nout: str = "runs"\nseed: int = 0\nwrong: int = 1'
CODE = """
from discourse_book.evaluation.comparison import by_row
from discourse_core.evaluation.crossval import make_task
from discourse_book.study.run import start

run = start("zh_relations", globals())
task = make_task(run.corpus, seed=seed)
said = task.labels.copy()
said[: 20 // wrong] = "none"
task.write(run.prediction_file("mine.tsv"), said)
run.table("summary", by_row({"mine": task.report(said).summary() | {"printed": "0.50"}}), "")
run.record(accuracy=task.report(said).accuracy, instances=len(task))
"""


@pytest.fixture(scope="module")
def notebook(tmp_path_factory):
    cells = [nbformat.v4.new_code_cell(PARAMETERS, metadata={"tags": ["parameters"]})]
    cells.append(nbformat.v4.new_code_cell(CODE))
    metadata = nbformat.read(ROOT / "notebooks/primer.ipynb", 4).metadata
    text = nbformat.writes(nbformat.v4.new_notebook(cells=cells, metadata=metadata))
    return write(tmp_path_factory.mktemp("own") / "mine.ipynb", text)


@pytest.fixture
def run_here(tmp_path, monkeypatch):
    """Run the notebook's code as a kernel would, and return its variables."""
    monkeypatch.chdir(tmp_path)

    def run(**given):
        variables = {"In": [PARAMETERS, "c = 3", CODE]}
        exec(PARAMETERS, variables)
        exec(CODE, variables := variables | given)
        return variables

    return run


def test_start_takes_the_parameters_and_no_other_variable(run_here):
    variables = run_here(c="a loop's variable", features=np, text=[1], seed="2")
    assert variables["run"].results["parameters"] == {
        "seed": 2,
        "folds": 5,
        "senses": "auto",
        "wrong": 1,
    }
    assert variables["features"] is np
    with pytest.raises(DiscourseError, match="Did you mean 'zh_coarse'"):
        start("zh_course", {})


def test_a_notebook_adds_up_in_one_thread_however_many_it_is_given(run_here):
    with threadpool_limits(2, "blas"):
        run_here()
        assert {p["num_threads"] for p in threadpool_info() if p["user_api"] == "blas"} == {1}


def test_no_run_replaces_another(run_here, chinese, tmp_path):
    rows = [
        f"d{at % 9},{i.pair.first},{i.pair.second},{i.label}"
        for at, i in enumerate(chinese.instances)
    ]
    for given in {}, {}, {"wrong": 2}, {"seed": 1}:
        run_here(**given)
    for size in 60, 80:  # one name, two contents
        run_here(
            corpus=str(
                write(tmp_path / "own.csv", "\n".join(["document,unit1,unit2,label", *rows[:size]]))
            )
        )
    runs = load_runs("runs")
    assert len(runs) == len(list(tmp_path.glob("runs/*/predictions/mine.tsv"))) == 5
    assert sorted(runs.instances)[:2] == [60, 80]
    with pytest.raises(DiscourseError, match="different corpora"):
        compare_runs(runs[runs.instances == 60], runs[runs.instances == 80])


def test_a_repeat_keeps_what_the_user_changed(run_here):
    folder = run_here()["run"].folder.path
    write(folder / "predictions/mine.tsv", "corrected")
    write(folder / "notes.txt", "notes")
    run_here()
    assert (folder / "kept-1/predictions/mine.tsv").read_text("utf-8") == "corrected"
    assert (folder / "notes.txt").exists() and len(load_runs("runs")) == 1


def test_runs_and_tables_come_back_as_frames(run_here, tmp_path):
    reports = [(v := run_here(wrong=wrong))["task"].report(v["said"]) for wrong in (1, 2)]
    write(tmp_path / "runs/other/results.json", '{"another": "program"}')
    runs = load_runs("runs").sort_values("wrong")
    for end, column in ("value", "accuracy"), ("low", "accuracy_low"), ("high", "accuracy_high"):
        assert runs[column].tolist() == pytest.approx(
            [getattr(r.accuracy, end) for r in reports], abs=1e-6
        )
    table = load_runs("runs", table="summary").sort_values("wrong")
    assert table[["wrong", "row", "printed"]].values.tolist() == [
        [1, "mine", 0.5],
        [2, "mine", 0.5],
    ]
    with pytest.raises(DiscourseError, match="Choose from summary"):
        load_runs("runs", table="table9")
    with pytest.raises(DiscourseError, match="no run's results"):
        load_runs("runs/other")


def test_the_difference_is_paired_whatever_the_seeds(run_here, chinese, discourse):
    a, b, same = run_here(), run_here(wrong=2, seed=5), run_here(seed=7)
    task = make_task(chinese)
    gain = task.report(b["said"]).accuracy - task.report(a["said"]).accuracy
    a, b, same = (variables["run"].folder.path for variables in (a, b, same))
    found = compare_runs(a, b).loc["accuracy", ["difference", "low", "high", "p"]]
    assert found.tolist() == pytest.approx(
        [gain.value, gain.low, gain.high, gain.p_value], abs=1e-5
    )
    assert not compare_runs(a, same)[["difference", "low", "high"]].any(axis=None)
    status, printed, _ = discourse("compare", a, b / "results.json")
    assert status == 0 and f"{gain.high:.3f}" in printed
    assert "holds 3 runs" in discourse("compare", "runs", b)[2]


def test_a_sweep_keeps_the_rest_when_one_run_fails_and_resumes(notebook, tmp_path, discourse):
    status, _, errors = discourse(
        "sweep", notebook, "--vary", "wrong", 0, 2, "-p", "seed", 3, "--out", tmp_path
    )
    assert status == 1 and "mine wrong=0 failed in cell 2" in errors and "Traceback" not in errors
    runs = load_runs(tmp_path)
    assert runs[["wrong", "seed", "status"]].values.tolist() == [
        [2, 3, "finished"],
        [0, 3, "failed"],
    ]
    with pytest.raises(DiscourseError, match="this run failed"):
        compare_runs(runs.iloc[0], runs.iloc[1])
    assert len(list(tmp_path.glob("*/failed.ipynb"))) == 1
    status, printed, errors = discourse(
        "sweep", notebook, "--vary", "wrong", 2, 4, 4, "-p", "seed", 3, "--out", tmp_path
    )
    assert status == 0 and "1 of 2 notebooks are unchanged" in errors
    assert compare_runs(*printed.splitlines()).loc["accuracy", "difference"] > 0


def test_an_executed_notebook_is_swept_with_the_values_that_it_ran_with(notebook, tmp_path):
    ran = with_parameters(nbformat.read(notebook, 4), {"seed": 3, "wrong": 4, "out": "gone"})
    nbformat.write(ran, tmp_path / "ran.ipynb")
    sweep(tmp_path / "ran.ipynb", {"wrong": [2]}, tmp_path / "runs")
    assert load_runs(tmp_path / "runs")[["wrong", "seed"]].values.tolist() == [[2, 3]]


def test_a_parameters_cell_may_be_missing_but_not_unreadable(notebook, tmp_path):
    own = nbformat.read(notebook, 4)
    own.cells[0].source += "\n%matplotlib inline"
    nbformat.write(own, tmp_path / "own.ipynb")
    with pytest.raises(DiscourseError, match="line 5 of the parameters cell"):
        sweep(tmp_path / "own.ipynb", {}, tmp_path / "runs")
    del own.cells[0]
    assert with_parameters(own, {}).cells[1].source == CODE


def test_a_sweep_on_a_dask_cluster_gives_a_local_runs_figures(notebook, tmp_path, run_here):
    distributed = pytest.importorskip("distributed", reason="needs the dask extra")
    options = {"host": "127.0.0.1", "dashboard_address": None, "processes": False}
    with distributed.LocalCluster(n_workers=1, protocol="tcp", **options) as cluster:
        (folder,) = sweep(notebook, {"wrong": [2]}, "remote", scheduler=cluster.scheduler_address)
        assert cluster.workers[0].state.executed_count == 1
    local = run_here(wrong=2)["run"].folder.path
    assert not compare_runs(local, folder).difference.any()
    assert (folder / "predictions/mine.tsv").read_bytes() == (
        local / "predictions/mine.tsv"
    ).read_bytes()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("zh_course", "Did you mean 'zh_coarse'"),
        ("zh_coarse --vary sede 0 1", "Did you mean 'seed'"),
        ("zh_coarse --vary features F5 F9", "features cannot be 'F9'"),
        ("zh_coarse --vary seed", "a list of values"),
        ("zh_coarse --vary seed 0 1 -p seed 2", "given twice"),
        ("zh_coarse --vary out a b", "cannot be varied"),
        ("zh_coarse -p c_grid 0", "numbers above 0"),
        ("zh_coarse -p corpus missing.csv", "no such file"),
    ],
)
def test_a_bad_sweep_stops_at_once_with_one_line(discourse, tmp_path, arguments, message):
    status, _, errors = discourse("sweep", *arguments.split(), "--out", tmp_path / "runs")
    assert status == 1 and message in errors and errors.count("\n") == 1
    assert not (tmp_path / "runs").exists()


def papermill(folder, *parameters):
    command = [sys.executable, "-m", "papermill", ROOT / "notebooks/zh_coarse.ipynb", "out.ipynb"]
    command += ["-p", "corpus", "sample", *parameters]
    environment = os.environ | {"PYTHONUTF8": "1"}
    return subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, encoding="utf-8"
    )


def test_parameters_work_under_plain_papermill(tmp_path):
    assert papermill(tmp_path, "-p", "features", "f5,F7", "-p", "c_grid", "1").returncode == 0
    runs = load_runs(tmp_path / "_build/rerun")
    assert runs[["features", "chosen_c"]].values.tolist() == [["F5,F7", "1,1,1,1,1"]]


def test_an_unknown_parameter_is_one_line_in_the_notebook(tmp_path):
    assert papermill(tmp_path, "-p", "sede", "1").returncode
    outputs = [
        o for c in nbformat.read(tmp_path / "out.ipynb", 4).cells for o in c.get("outputs", [])
    ]
    assert outputs[-1].traceback == [
        "DiscourseError: Unknown parameter 'sede'. Did you mean 'seed'?"
    ]
