"""The notebooks as sources, and alone under papermill."""

import json
import os
import subprocess
import sys

import nbformat
import pytest

from discourse_core import DiscourseError
from discourse_core.course.checks import EXERCISES
from discourse_core.course.students import write_student_notebooks
from discourse_core.study.claims import CLAIMS
from discourse_core.study.experiments import EXPERIMENTS
from discourse_core.study.parameters import TYPES, validate
from discourse_core.study.results import differences, read_results
from discourse_core.study.sources import ROOT, defaults, read_notebooks, tags

NOTEBOOKS = read_notebooks()


def papermill(name, folder, *parameters):
    command = [
        sys.executable,
        "-m",
        "papermill",
        ROOT / f"notebooks/{name}.ipynb",
        "out.ipynb",
        *parameters,
    ]
    environment = {key: value for key, value in os.environ.items() if key != "DISCOURSE_DATA"}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_source_is_stripped_and_checks_every_parameter(name):
    notebook = NOTEBOOKS[name]
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in code)
    assert [at for at, cell in enumerate(code) if "parameters" in tags(cell)] == [0]
    given = defaults(notebook)
    assert given.keys() <= TYPES.keys() and validate(given) == given
    assert "globals()" in code[1].source or "check_parameters(" in code[1].source
    assert ("corpus" in given) == (name in EXPERIMENTS)
    assert f"notebooks/{name}\n" in (ROOT / "_toc.yml").read_text()


def test_parameters_work_under_plain_papermill(tmp_path):
    given = [
        "-p",
        "corpus",
        "sample",
        "-p",
        "out",
        "here",
        "-p",
        "features",
        "f5,F7",
        "-p",
        "c_grid",
        "1",
    ]
    assert papermill("zh_coarse", tmp_path, *given).returncode == 0
    results = json.loads((tmp_path / "here/results/zh_coarse.json").read_text("utf-8"))
    assert (
        results["parameters"]["features"] == ["F5", "F7"]
        and results["values"]["chosen_c"] == [1] * 5
    )


def test_an_unknown_parameter_is_an_error(tmp_path):
    done = papermill("zh_relations", tmp_path, "-p", "corpus", "sample", "-p", "sede", "1")
    assert done.returncode and "Unknown parameter 'sede'. Did you mean 'seed'?" in done.stderr


def test_students_get_every_exercise_and_no_solution(tmp_path):
    paths = write_student_notebooks(tmp_path)
    cells = [cell for path in paths for cell in nbformat.read(path, 4).cells]
    assert sum("exercise" in tags(cell) for cell in cells) == len(EXERCISES) >= 16
    assert not any("assert check" in cell.source for cell in cells)
    paths[0].write_text("a student's work")
    with pytest.raises(DiscourseError, match="someone's work"):
        write_student_notebooks(tmp_path)


def test_the_recorded_run_judges_every_claim_on_real_corpora():
    recorded = read_results(ROOT / "book/results.json")
    assert recorded["experiments"].keys() == EXPERIMENTS.keys()
    assert {corpus["source"] for corpus in recorded["corpora"].values()} == {"open"}
    assert len(CLAIMS) == 17
    assert all(
        recorded["experiments"][claim.notebook]["claims"][key]["verdict"]
        for key, claim in CLAIMS.items()
    )


def test_a_drift_from_the_recorded_run_is_noticed():
    recorded, new = (read_results(ROOT / "book/results.json") for _ in range(2))
    assert not list(differences(recorded, new))
    new["experiments"]["zh_coarse"]["values"]["accuracy"]["value"] -= 0.03
    assert [line.split(":")[0] for line in differences(recorded, new)] == [
        "zh_coarse/values/accuracy"
    ]


def test_the_readme_quotes_the_recorded_run():
    experiments, readme = (
        read_results(ROOT / "book/results.json")["experiments"],
        (ROOT / "README.md").read_text("utf-8"),
    )
    for place in [
        "zh_coarse accuracy", "zh_fine accuracy", "en_parser parser test", "en_improved parser test",
        "en_raw parser test", "en_encoder parser test", "en_encoder raw test",
        *(f"zh_{system} accuracy {level}" for system in ("improved", "encoder") for level in ("coarse", "fine")),
    ]:  # fmt: skip
        name, *keys = place.split()
        figure = experiments[name]["values"]
        for key in keys:
            figure = figure[key]
        assert f"{figure['value']:.3f}" in readme, place
    card = (ROOT / "docs/models.md").read_text("utf-8")
    improved, encoder = (experiments[name]["values"]["genres"] for name in ("en_raw", "en_encoder"))
    assert all(
        f"| {genre} | {improved[genre]:.2f} | {encoder[genre]:.2f} |" in card for genre in improved
    )
    verdicts = [
        judged["verdict"] for found in experiments.values() for judged in found["claims"].values()
    ]
    assert f"{verdicts.count('holds')} hold, {verdicts.count('fails')} fail" in readme
