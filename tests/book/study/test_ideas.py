"""The teacher's four projects and two swapped classifiers, in copies of the chapters.

The edits are the manual's own examples, so they use nothing that a reader could not know.
"""

import ast
import re

import pytest

from discourse_book.study.sources import ROOT, read_notebook, tags
from discourse_core import compare_runs, load_runs
from discourse_core.document import UnitPair

MANUAL = (ROOT / "docs/studies.md").read_text("utf-8")
SECTION = MANUAL[MANUAL.index("## An idea of your own") : MANUAL.index("## A lexicon file")]
EDITS = re.findall(r"```python\n(.*?)```", SECTION, re.DOTALL)
API = (ROOT / "book/api.md").read_text("utf-8")
CHINESE = {"features": ["F7"], "c_grid": [1.0], "folds": 2}


def try_each(kernel, name, main, changes, **parameters):
    """Run the chapter and a copy for each change, into one folder. Returns each copy's variables."""
    baseline, copies = kernel.chapter(name, **parameters), {}
    for change in changes:
        (edit,) = [edit for edit in EDITS if change in edit]
        run = kernel.chapter(name, edit, **parameters)
        copies[change] = dict(kernel.shell.user_ns)
        assert all("Not the paper's" in t["caption"] for t in run.results["tables"].values())
        assert run.results["claims"].keys() == baseline.results["claims"].keys()
        assert compare_runs(baseline.folder.path, run.folder.path).index[0] == main
    runs = load_runs("runs")
    assert len(runs) == runs.code.nunique() == runs.changes.nunique() == len(changes) + 1
    assert set(runs.status) == {"finished"} and runs.edited.sum() == len(changes)
    return copies.values()


def test_the_chinese_projects(kernel):
    changes = ["MultinomialNB", "crossing_pair_alone", "ambiguous"]
    bayes, rule, lexicon = try_each(kernel, "zh_coarse", "accuracy", changes, **CHINESE)
    assert isinstance(bayes["fitted"].model_, bayes["MultinomialNB"])
    assert "class weights" not in bayes["reports"] and "class weights" in rule["reports"]
    pair = [UnitPair("如果 你 也 来 ，", "我 就 走 。")]  # a pair across the units, 也 and 来
    sums = [own["fitted"].features_["F7"].transform(pair).sum() for own in (rule, lexicon, bayes)]
    assert sums == [1, 3, 5]


def test_the_english_projects(kernel, english):
    changes = ["RandomForest", "LenientFilter", "AndSense"]
    splits = {"train": english.splits["train"][:8], "dev": english.splits["dev"][:2]}
    forest, lenient, sense = try_each(kernel, "en_parser", "parser/dev", changes, splits=splits)
    for way in forest["ways"].values():
        model = forest["reruns"].parser(way).arguments.model_[-1]
        assert isinstance(model, forest["RandomForestClassifier"])
    assert len(lenient["reports"]["dev"].predicted) > len(sense["reports"]["dev"].predicted)
    assert sense["parser"].explicit_sense.and_.classes_.size


def test_the_examples_import_only_documented_names():
    assert len(EDITS) == 6
    for line in (line for edit in EDITS for line in ast.parse(edit).body):
        if isinstance(line, ast.ImportFrom) and not line.module.startswith("sklearn"):
            assert all(f":: {line.module}.{alias.name}" in API for alias in line.names)


@pytest.mark.parametrize(
    "name",
    [
        *("zh_markers", "zh_coarse", "zh_features", "zh_fine", "zh_gap", "en_connectives"),
        *("en_arguments", "en_filter", "en_non_explicit", "en_parser", "en_gap"),
    ],
)
def test_a_papers_chapter_has_one_short_open_cell(name):
    (cell,) = [cell for cell in read_notebook(name).cells if "system" in tags(cell)]
    assert tags(cell) == ["system"] and len(cell.source.splitlines()) <= 12
