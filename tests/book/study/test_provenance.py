"""A figure comes from the code that ran, and no run takes the place of other code's."""

import shutil
from pathlib import Path

import pytest
from writers import write

from discourse_book.study import folders, memo
from discourse_core import DiscourseError, compare_runs, load_runs
from discourse_core.chinese import linking
from discourse_core.chinese.lexicon import lexicon

START = """
from discourse_book.study.run import start
from discourse_core.chinese.features import make_features
from discourse_core.chinese.labeller import PaperLabeller
from discourse_core.evaluation.crossval import make_task
run = start("zh_coarse", globals())
task = make_task(run.corpus, folds=2)
"""
BUILD = 'labeller = PaperLabeller(make_features(["F7"], run.lexicon), [1])'
FIT = "run.uses(labeller, on=task)\nreport = run.cross_validate(task, labeller).report"
RECORD = "run.record(accuracy=report.accuracy)"
STORED = Path(__file__).parents[2] / "stored" / "runs-0.3.tar.xz"


@pytest.fixture
def study(kernel):
    def run(*edits, **parameters):
        kernel.restart()
        given = {"corpus": "sample", "out": "runs", **parameters}
        first = "\n".join(f"{key} = {value!r}" for key, value in given.items())
        return kernel.run(first, START, BUILD, *edits, FIT, RECORD).folder.path

    yield run
    lexicon.cache_clear()
    memo.forget_analyses()


@pytest.mark.parametrize(
    "edit",
    [
        "from discourse_core.chinese.lexicon import lexicon\nlexicon().clear()",
        "from discourse_core.chinese import linking\nlinking.tokens = lambda pair: ()",
    ],
)
def test_a_patch_counts_though_the_baseline_ran_before_it(study, monkeypatch, tmp_path, edit):
    monkeypatch.setattr(linking, "tokens", linking.tokens)
    monkeypatch.setenv(memo.VARIABLE, str(tmp_path / "memo"))
    baseline, patched = study(), study(edit)
    assert compare_runs(baseline, patched).loc["accuracy", "high"] < 0
    assert load_runs("runs").code.nunique() == 2 and not (tmp_path / "memo").exists()


def test_going_back_to_edit_keeps_the_run_and_drops_what_followed(study, kernel):
    first = study()
    first = kernel.run("run.record(later=1)").folder.path
    second = kernel.run(BUILD.replace("F7", "F1"), FIT, RECORD).folder.path
    assert len(load_runs("runs")) == 2 and compare_runs(first, second).difference.all()
    assert "later" in load_runs(first) and "later" not in load_runs(second)


def test_a_readers_cell_can_read_what_it_has_just_recorded(study, kernel):
    first = study()
    kernel.run("run.record(accuracy=task.majority().accuracy)\nsecond = run.folder.path")
    assert compare_runs(first, kernel.shell.user_ns["second"]).difference.all()
    assert len(load_runs("runs")) == 2


def test_a_repeat_is_one_run_and_a_longer_copy_is_another(kernel):
    cells = kernel.cells("zh_relations")
    folder = kernel.run(*cells).folder.path
    assert kernel.run(*cells, "# a look at\nlen(task)").folder.path == folder  # Run All, again
    longer = kernel.run("run.record(mine=1)").folder.path
    assert sorted(load_runs("runs").edited) == [False, True] and folder != longer


def test_a_file_that_a_cell_reads_is_part_of_the_code(study, tmp_path):
    edit = "labeller.set_params(lexicon='mine.txt')"
    runs = []
    for line in "comparison, both: 但是", "contingency, both: 因为":
        write(tmp_path / "mine.txt", line)
        runs.append(study(edit))
    assert [folders.inputs_changed(run) for run in runs] == [True, False]
    assert load_runs("runs").changes.nunique() == 2


def test_a_lexicon_file_is_a_parameter(study, tmp_path):
    own = study(lexicon_file=str(write(tmp_path / "own.txt", "comparison, both: 但是")))
    assert compare_runs(study(), own).loc["accuracy", "high"] < 0
    assert load_runs(own).lexicon_file[0] == "own.txt" and "1 markers" in load_runs(own).changes[0]


def test_a_failure_is_marked_and_spoils_no_other_run(kernel):
    cells = kernel.cells("zh_relations")
    kernel.run(*cells)
    kernel.restart()
    with pytest.raises(ZeroDivisionError):
        kernel.run(*cells, "1 / 0")
    assert sorted(load_runs("runs").status) == ["failed", "finished"]
    kernel.run("1 / 1")
    assert load_runs("runs").status.tolist() == ["finished"]


def test_a_run_that_was_stopped_is_unfinished(kernel, study, monkeypatch):
    folder = kernel.run(*kernel.cells("zh_relations")[:4]).folder.path
    assert load_runs(folder).status[0] == "unfinished"
    folder = study()
    kernel.shell.user_ns["run"].folder.mark_running(True)  # as a cell begins, and is then killed
    monkeypatch.setattr(folders.os, "getpid", lambda: 0)
    assert load_runs(folder).status[0] == "unfinished"


def test_runs_on_other_instances_are_not_paired(study):
    whole = study()
    assert not compare_runs(whole, study(senses="all")).difference.any()
    with pytest.raises(DiscourseError, match="different instances"):
        compare_runs(whole, study(senses=["temporal", "comparison"]))
    with pytest.raises(DiscourseError, match="different gold answers"):
        compare_runs(whole, study("task = task.where(task.types == 'Explicit')"))


def test_two_files_of_one_name_are_not_paired(kernel, tmp_path):
    code = """
from discourse_book.study.run import start
from discourse_core.evaluation.intervals import Bootstrap
run = start("your_texts", globals())
run.record(share=Bootstrap("ab").share("ab", [True, False]))
"""
    runs = []
    for folder, text in ("a", "It rained."), ("b", "It snowed."), ("c", "It rained."):
        path = write(tmp_path / folder / "essay.txt", text)
        kernel.restart()
        runs.append(kernel.run(f"corpus = 'sample'\npath = {str(path)!r}", code).folder.path)
    assert runs[0] == runs[2]
    with pytest.raises(DiscourseError, match="different texts"):
        compare_runs(runs[0], runs[1])


def test_the_runs_of_release_0_3_load_and_compare(study, discourse, tmp_path):
    shutil.unpack_archive(STORED, tmp_path / "old")
    runs = load_runs(tmp_path / "old")
    assert set(runs.status) == {"finished"} and runs.code.isna().all()
    f1, f7, fewer = (
        runs.query(f"features == '{name}' and senses {sign} 'auto'")
        for name, sign in [("F1", "=="), ("F7", "=="), ("F7", "!=")]
    )
    paired = compare_runs(f1, f7)
    assert paired.difference.iloc[0] == pytest.approx(
        f7.accuracy.item() - f1.accuracy.item(), abs=1e-5
    )
    with pytest.raises(DiscourseError, match="different instances"):
        compare_runs(f7, fewer)
    status, printed, _ = discourse("compare", f1.run.item(), f7.run.item())
    assert status == 0 and printed.splitlines()[3].startswith("accuracy: ")
    assert "summary/" not in printed and "majority" not in printed
    results = Path(f1.run.item(), "results.json")
    write(results, results.read_text("utf-8").replace('"python": "', '"python": "old '))
    assert "versions differ" in discourse("compare", results, study())[2]
