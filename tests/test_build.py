"""The build's machinery, on a book of one notebook."""

import json
import shutil

import nbformat
import pytest
from writers import write, write_annotator

from discourse_core import DiscourseError
from discourse_core.publishing import build as building
from discourse_core.publishing.plan import Options, make_plan, read_options
from discourse_core.study import fingerprint
from discourse_core.study.sources import ROOT


@pytest.fixture
def root(tmp_path):
    root = tmp_path / "source"
    write(root / "book/index.md", "# Title\n")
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
    monkeypatch.setattr(fingerprint, part, lambda: "changed")
    assert key(root) != before


def test_the_key_follows_parameters(root):
    assert key(root) == key(root, parameters={"seed": "0"}) != key(root, parameters={"seed": 1})


def test_the_key_follows_corpus_content(root, chinese, tmp_path):
    folder = write_annotator(chinese, tmp_path / "corpus")
    before, path = key(root, chinese=str(folder)), folder / "gold/sample00.txt"
    write(path, path.read_text().replace("Cause.Result", "Cause.Reason"))
    assert key(root, chinese=str(folder)) != before


def test_edits_failures_and_interruptions(root, tmp_path, capsys, monkeypatch):
    options, page = (
        Options(tmp_path / "out", sample=True),
        tmp_path / "out/html/notebooks/zh_relations.html",
    )
    building.build(options, root)
    assert "mybinder" not in page.read_text()
    set_cells(root, "# Reworded", "print('first')")
    options.repository = "https://github.com/example/book"
    building.build(options, root)
    assert "1 of 1 notebooks are unchanged" in capsys.readouterr().err
    good = page.read_text()
    assert "Reworded" in good and "mybinder.org/v2/gh/example/book/main" in good

    set_cells(root, "# Broken", "1 / 0")
    with pytest.raises(
        DiscourseError, match=r"zh_relations.ipynb failed in cell 3 .*ZeroDivisionError"
    ):
        building.build(options, root)
    set_cells(root, "# Broken\n[link](nowhere.md)", "print('first')")
    with pytest.raises(DiscourseError, match="nowhere"):
        building.build(options, root)

    def interrupted(stage):
        (stage / "html").mkdir()
        (stage / "results.json").unlink()  # so that the last move fails

    monkeypatch.setattr(building, "_render", interrupted)
    with pytest.raises(OSError):
        building.build(options, root)
    assert page.read_text() == good and json.loads((tmp_path / "out/results.json").read_text())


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


def test_a_small_table_runs_what_it_can(chinese, tmp_path):
    rows = [f"{i.pair.first},{i.pair.second},{i.label}" for i in chinese.instances[:80]]
    path = write(tmp_path / "pairs.csv", "\n".join(["unit1,unit2,label", *rows]))
    plan = make_plan(Options(chinese=str(path), sample=True))
    assert "zh_coarse" in [job.name for job in plan.jobs]
    assert (
        "Lower min_count" in plan.not_run["zh_fine"] and "connectives" in plan.not_run["zh_markers"]
    )
