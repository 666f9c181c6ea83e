"""The build's machinery, on a book of one notebook."""

import gzip
import re
import shutil
from contextlib import closing, suppress
from pathlib import Path

import nbformat
import psutil
import pytest
from writers import write, write_annotator

from discourse_book.publishing import build as building
from discourse_book.publishing.execute import Job, execute
from discourse_book.publishing.plan import Options, make_plan, read_options
from discourse_book.study import fingerprint
from discourse_book.study.results import read_results
from discourse_book.study.sources import ROOT, read_notebook
from discourse_core import DiscourseError

FORMAT_1 = Path(__file__).parents[2] / "stored" / "results-format1.json.gz"


@pytest.fixture
def root(tmp_path):
    root = tmp_path / "source"
    write(root / "book/index.md", "# Title\n")
    write(root / "book/glossary.md", "# Glossary\n")
    (root / "docs").mkdir()
    write(
        root / "_toc.yml",
        "format: jb-book\nroot: book/index\nchapters:\n- file: notebooks/zh_relations\n",
    )
    for name in "_config.yml", "book/references.bib", "book/results.json", "book/speed.json":
        shutil.copy(ROOT / name, root / name)
    set_cells(root, "# Chapter", "print('first')")
    return root


def set_cells(root, prose, code):
    parameters = nbformat.v4.new_code_cell(
        "corpus = None\nseed = 0", metadata={"tags": ["parameters"]}
    )
    cells = [nbformat.v4.new_markdown_cell(prose), parameters, nbformat.v4.new_code_cell(code)]
    metadata = nbformat.read(ROOT / "notebooks/primer.ipynb", 4).metadata
    write(
        root / "notebooks/zh_relations.ipynb",
        nbformat.writes(nbformat.v4.new_notebook(cells=cells, metadata=metadata)),
    )


def key(root, **options):
    return make_plan(Options(sample=True, **options), root).jobs[0].key


def test_the_key_follows_code_but_not_prose(root, tmp_path):
    before = key(root)
    set_cells(root, "# Reworded", "print('first')")
    assert key(root) == before
    set_cells(root, "# Reworded", "print('second')")
    assert key(root) != before
    module = write(tmp_path / "package/a.py", "x = 1")
    digest = fingerprint.code(module.parent)
    assert fingerprint.code(write(module, "x = 2").parent) != digest


@pytest.mark.parametrize("part", ["code", "libraries"])
def test_the_key_follows_the_package_and_its_libraries(root, monkeypatch, part):
    before = key(root)
    monkeypatch.setattr(fingerprint, part, lambda *_: "changed")
    assert key(root) != before


def test_the_key_follows_parameters(root):
    assert key(root) == key(root, parameters={"seed": "0"}) != key(root, parameters={"seed": 1})


def test_the_key_follows_corpus_content(root, chinese, tmp_path):
    folder = write_annotator(chinese, tmp_path / "corpus")
    before, path = key(root, chinese=str(folder)), folder / "gold/sample00.txt"
    write(path, path.read_text("utf-8").replace("Cause.Result", "Cause.Reason"))
    assert key(root, chinese=str(folder)) != before


def test_edits_failures_and_interruptions(root, tmp_path, capsys, monkeypatch):
    options, page = (
        Options(tmp_path / "out", sample=True),
        tmp_path / "out/html/notebooks/zh_relations.html",
    )
    building.build(options, root)
    assert "mybinder" not in page.read_text("utf-8")
    set_cells(root, "# Reworded", "print('first')")
    options.repository = "https://github.com/example/book"
    building.build(options, root)
    assert "1 of 1 notebooks are unchanged" in capsys.readouterr().err
    good = page.read_text("utf-8")
    assert "Reworded" in good and "mybinder.org/v2/gh/example/book/main" in good

    set_cells(root, "# Broken", "1 / 0")
    with pytest.raises(
        DiscourseError, match=r"zh_relations.ipynb failed in cell 3 .*ZeroDivisionError"
    ):
        building.build(options, root)
    set_cells(root, "# Broken\n[link](nowhere.md)", "print('first')")
    with pytest.raises(DiscourseError, match="nowhere"):
        building.build(options, root)

    def interrupted(source, target):
        if Path(target) == tmp_path / "out/results.json" and "stage-" in str(source):
            raise KeyboardInterrupt  # at the last move
        return move(source, target)

    move = shutil.move
    set_cells(root, "# Never published", "print('first')")
    monkeypatch.setattr(building, "_render", render_quickly)
    monkeypatch.setattr(shutil, "move", interrupted)
    with pytest.raises(KeyboardInterrupt):
        building.build(options, root)
    assert page.read_text("utf-8") == good and read_results(tmp_path / "out/results.json")


def render_quickly(stage):
    write(stage / "html/index.html", "the book")
    write(stage / "html/.buildinfo", "")


def test_a_build_loses_no_file_of_the_users(root, tmp_path, monkeypatch):
    monkeypatch.setattr(building, "_render", render_quickly)
    out = tmp_path / "home"
    theirs = [write(out / name, "mine") for name in (".cache/pip/wheel", ".stage/a", ".lock")]
    building.build(Options(out, sample=True), root)
    (first,) = out.glob(".cache/discourse-book/zh_relations-*")
    added = ["notebooks/my copy.ipynb", "html/CNAME", "predictions/mine.tsv", ".cache/.DS_Store"]
    added += [".cache/discourse-book/.DS_Store", first / "notes.txt"]
    theirs += [write(out / name, "mine") for name in added]
    write(out / "notebooks/zh_relations.ipynb", "edited")
    building.build(Options(out, sample=True, parameters={"seed": 1}), root)
    assert [path.read_text("utf-8") for path in theirs] == ["mine"] * len(theirs)
    assert (out / "kept-1/notebooks/zh_relations.ipynb").read_text("utf-8") == "edited"
    assert "seed = 1" in (out / "notebooks/zh_relations.ipynb").read_text("utf-8")
    assert [path.name for path in first.iterdir()] == ["notes.txt"]


def test_a_build_with_no_list_of_its_files_rebuilds_without_loss(root, tmp_path, monkeypatch):
    monkeypatch.setattr(building, "_render", render_quickly)
    out = tmp_path / "_build"  # as release 0.1.0 left it
    names = ["html/index.html", "html/.buildinfo", "notebooks/zh_relations.ipynb"]
    for name in *names, "notebooks/copy.ipynb", ".cache/zh_relations-0123/executed.ipynb":
        write(out / name, "old")
    write(out / "results.json", gzip.decompress(FORMAT_1.read_bytes()).decode())
    for _ in range(2):
        building.build(Options(out, sample=True), root)
    assert all((out / "kept-1" / name).read_text("utf-8") == "old" for name in names)
    assert (out / "notebooks/copy.ipynb").exists() and not (out / "kept-2").exists()
    assert (out / "html/index.html").read_text("utf-8") == "the book"


@pytest.mark.parametrize("name", ["notebooks/a.ipynb", "html/a", "predictions/a", "results.json"])
def test_a_cache_does_not_make_a_folder_ours(root, tmp_path, name):
    theirs = [write(tmp_path / "home" / n, "mine") for n in (".cache/a", name)]
    with pytest.raises(DiscourseError, match="not made by a build"):
        building.build(Options(tmp_path / "home", sample=True), root)
    assert all(path.read_text("utf-8") == "mine" for path in theirs)


def test_a_folder_of_the_users_own_is_not_replaced(root):
    with pytest.raises(DiscourseError, match="not made by a build"):
        building.build(Options(root, sample=True), root)


def test_options_from_yaml(tmp_path, english):
    write_annotator(english, tmp_path / "my corpus")
    text = "english: my corpus\nchinese: sample\nseed: 3\nzh_fine.seed: 4\nen.scorer: partial\nsplits: {train: ['*train*'], dev: '*dev*'}"
    plan = make_plan(read_options(write(tmp_path / "study.yml", text)))
    given = {job.name: job.parameters for job in plan.jobs}
    assert (given["zh_coarse"]["seed"], given["zh_fine"]["seed"], given["en_raw"]["scorer"]) == (
        3,
        4,
        "partial",
    )
    assert plan.not_run["en_parser"] == "the corpus has no constituency trees"


def test_every_flag_can_be_given_in_yaml(tmp_path):
    path = write(tmp_path / "a.yml", "offline: yes\nSample: true\nno-encoder: true\njobs: 2\nc: 3")
    wanted = Options(sample=True, offline=True, no_encoder=True, jobs=2, parameters={"c": 3})
    assert read_options(path) == wanted
    with pytest.raises(DiscourseError, match="jobs: Input should be greater than 0"):
        read_options(write(path, "jobs: 0"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-p", "sede", "1"], "Did you mean 'seed'"),
        (["-p", "folds", "one"], "folds cannot be 'one'"),
        (["-p", "features", "F9"], "features cannot be"),
        (["--english", "missing"], "no such file or folder"),
        (["--predictions", "missing.tsv"], "Check the path"),
    ],
)
def test_bad_options_stop_the_build_at_once(discourse, tmp_path, arguments, message):
    status, _, errors = discourse("book", "--sample", "--out", tmp_path / "out", *arguments)
    assert status == 1 and message in errors and not (tmp_path / "out").exists()


def test_the_longest_notebooks_start_first(chinese, tmp_path):
    folder = write_annotator(chinese, tmp_path / "corpus")
    jobs = make_plan(Options(chinese=str(folder), sample=True, no_encoder=True)).jobs
    assert "zh_parsing" in [job.name for job in jobs[:2]]  # it must train on this corpus
    assert [job.seconds for job in jobs] == sorted((job.seconds for job in jobs), reverse=True)


def test_a_dead_kernel_is_named_and_the_time_left_is_told(root, tmp_path, capsys):
    jobs = {}
    for name, code in ("dying", "import os; os._exit(1)"), ("next", "1"):
        set_cells(root, "# Chapter", code)
        jobs[tmp_path / name] = Job(name, read_notebook("zh_relations", root), {}, name)
    (failure,) = execute(jobs, None, 1, afterwards=20)
    assert "dying failed in cell 3" in failure and "the kernel died" in failure
    assert re.search(
        r"Expect about 30 s.*dying: failed; about .* left", capsys.readouterr().err, re.S
    )


def test_a_small_table_runs_what_it_can(chinese, tmp_path):
    rows = [f"{i.pair.first},{i.pair.second},{i.label}" for i in chinese.instances[:80]]
    path = write(tmp_path / "pairs.csv", "\n".join(["unit1,unit2,label", *rows]))
    plan = make_plan(Options(chinese=str(path), sample=True))
    assert "zh_coarse" in [job.name for job in plan.jobs]
    assert (
        "Lower min_count" in plan.not_run["zh_fine"] and "connectives" in plan.not_run["zh_markers"]
    )


def test_a_failure_stops_the_other_notebooks_and_what_they_started(root, tmp_path):
    mark, jobs = tmp_path / "pid", {}
    slow = f"import subprocess, sys, pathlib\np = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(600)'])\npathlib.Path({str(mark)!r}).write_bytes(b'%d' % p.pid)\np.wait()"
    failing = f"import os, time\nwhile not os.path.exists({str(mark)!r}): time.sleep(0.1)\n1 / 0"
    for name, code in ("slow", slow), ("failing", failing):
        set_cells(root, "# Chapter", code)
        jobs[tmp_path / name] = Job(name, read_notebook("zh_relations", root), {}, name)
    with closing(execute(jobs, tmp_path / "memo", 2)) as failures:
        assert next(failures).startswith("failing failed in cell 3")
    with suppress(psutil.NoSuchProcess):
        child = psutil.Process(int(mark.read_bytes()))
        psutil.wait_procs([child], timeout=2)
        assert child.status() == psutil.STATUS_ZOMBIE
