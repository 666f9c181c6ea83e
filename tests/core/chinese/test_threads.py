from discourse_core.chinese import labeller
from discourse_core.evaluation.crossval import make_task
from discourse_core.parallel import threads


def test_threads_change_no_weight(chinese, monkeypatch):
    task, found = make_task(chinese), []
    for count in 1, 3:
        monkeypatch.setattr(labeller, "threads", lambda count=count: count)
        fitted = labeller.PaperLabeller(c_grid=[0.1, 1], repeats=1).fit(task.pairs, task.labels)
        found.append(
            [fitted.search_.tolist(), *(m.coef_.tolist() for m in fitted.model_.estimators_)]
        )
    assert found[0] == found[1]


def test_the_usual_variable_limits_the_threads(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    assert threads() == 1
