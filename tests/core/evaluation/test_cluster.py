"""A Dask cluster on this machine gives the results of a serial run."""

import joblib
import pytest
from writers import write

from discourse_core.chinese.labeller import PaperLabeller
from discourse_core.evaluation.crossval import make_task
from discourse_core.parallel import connect

distributed = pytest.importorskip("distributed", reason="needs the dask extra")


@pytest.fixture(scope="module")
def address():
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        yield cluster.scheduler_address


def test_fits(address, chinese):
    task, labeller = make_task(chinese), PaperLabeller(c_grid=[0.1, 1], repeats=1)
    serial = task.cross_validate(labeller)[0]
    with connect(address) as client, joblib.parallel_config("dask", n_jobs=-1):
        assert (task.cross_validate(labeller)[0] == serial).all()
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


def test_parsing(address, english, tmp_path, discourse):
    for name, document in english.documents.items():
        write(tmp_path / f"{name}.txt", document.text * 5)
    serial = discourse("parse", tmp_path, "--format", "jsonl")
    assert (
        discourse("parse", tmp_path, "--format", "jsonl", "--scheduler", address)[:2] == serial[:2]
    )
