"""The drift check, on the results that release 0.1.0 recorded and on today's."""

import copy
import gzip
import json
import random
from pathlib import Path

import pytest

from discourse_book.study.drift import differences
from discourse_book.study.results import read_results
from discourse_book.study.sources import ROOT
from discourse_core import load_runs

STORED = Path(__file__).parents[2] / "stored"


@pytest.fixture
def format_1(tmp_path):
    path = tmp_path / "results.json"
    path.write_bytes(gzip.decompress((STORED / "results-format1.json.gz").read_bytes()))
    return path


@pytest.fixture
def old(format_1):
    return read_results(format_1)


def changed(value, change):
    if isinstance(value, dict):
        return {key: changed(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [changed(item, change) for item in value]
    return change(value)


def zero(cell):
    if isinstance(cell, str):
        return "0.00" if cell.replace(".", "").isdigit() else cell
    return cell if cell is None or isinstance(cell, bool) else type(cell)(0)


def places(old, new, **options):
    return [line.split(": ")[0] for line in differences(old, new, **options)]


def test_a_format_1_file_opens_whole(format_1, old, discourse):
    raw = json.loads(format_1.read_bytes())
    assert all(
        old["experiments"][name].items() >= e.items() for name, e in raw["experiments"].items()
    )
    assert discourse("compare", format_1, format_1)[0] == 0
    runs = load_runs(format_1).set_index("notebook")
    assert len(runs) == 19 and runs.loc["en_raw", "parser/test"] == pytest.approx(0.333, abs=5e-4)
    assert len(load_runs(format_1, table="table5")) == len(
        raw["experiments"]["en_parser"]["tables"]["table5"]["rows"]
    )


@pytest.mark.parametrize("which", ["format 1", "recorded"])
def test_every_table_is_missed_if_it_is_zeroed(old, which):
    old = old if which == "format 1" else read_results(ROOT / "book/results.json")
    for name, experiment in old["experiments"].items():
        for key, table in experiment["tables"].items():
            zeroed = table | {"cells": changed(table["cells"], zero)}
            one = old | {"experiments": {name: experiment}}
            new = old | {
                "experiments": {name: experiment | {"tables": experiment["tables"] | {key: zeroed}}}
            }
            assert zeroed == table or places(one, new), (name, key)


@pytest.mark.parametrize(
    ("path", "value", "place"),
    [
        ("zh_coarse values accuracy value", 0.6, "zh_coarse/values/accuracy"),
        ("zh_coarse values accuracy high", 0.9, "zh_coarse/values/accuracy"),
        ("zh_coarse tables table2 cells 0 0", 0.73, "zh_coarse/tables/table2/temporal/P · ours"),
        ("zh_coarse tables table2 cells 0 1", "0.47", "zh_coarse/tables/table2/temporal/P · paper"),
        ("zh_coarse tables table2 cells 0 0", None, "zh_coarse/tables/table2/temporal/P · ours"),
        (
            "zh_features tables table3 cells 0 0",
            "0.10",
            "zh_features/tables/table3/F1/temporal · ours",
        ),
        ("zh_fine values errors", 3000, "zh_fine/values/errors"),
        ("en_raw values tagger tag", 0.9, "en_raw/values/tagger/tag"),
        ("en_raw corpus digest", "other", "en_raw/corpus/digest"),
        ("zh_coarse claims zh2 verdict", "holds", "zh_coarse/claims/zh2/verdict"),
        ("en_encoder charts cost data paper cost", 99.0, None),
        ("zh_coarse tables table2 caption", "Reworded", None),
    ],
)
def test_one_changed_figure(old, path, value, place):
    new = copy.deepcopy(old)
    *keys, last = [int(key) if key.isdigit() else key for key in path.split()]
    holder = new["experiments"]
    for key in keys:
        holder = holder[key]
    holder[last] = value
    assert places(old, new) == ([place] if place else [])


def test_another_processors_rounding_passes_unless_the_tolerance_is_zero(old):
    draw = random.Random(0)

    def jitter(x):
        return (
            x + draw.uniform(-0.005, 0.005)
            if type(x) is float
            else x + 1
            if type(x) is int and x
            else x
        )

    new = copy.deepcopy(old)
    for experiment in new["experiments"].values():
        for section in "values", "tables", "charts", "claims":
            experiment[section] = changed(experiment[section], jitter)
    assert not places(old, new) and places(old, new, tolerance=0)


def test_a_lost_table_or_notebook_is_missed(old):
    new = copy.deepcopy(old)
    del new["experiments"]["zh_coarse"]["tables"]["table2"], new["experiments"]["zh_fine"]
    del new["experiments"]["en_encoder"]
    new["not_run"]["en_encoder"] = "no extra"
    assert places(old, new) == ["zh_coarse/tables/table2", "zh_fine"]


def test_named_timings_are_left_out_and_the_pages_numbers_are_not(old):
    def with_run(seconds, said, timings):
        new = copy.deepcopy(old)
        run = new["experiments"]["zh_coarse"]
        run["tables"]["speed"] = {"rows": ["x"], "columns": [["CPU", "ours"]], "cells": [[seconds]]}
        run["page"], run["timings"] = {"cell": [{"say": f"It finds {said}% of them."}]}, timings
        return new

    assert not places(with_run(1.0, 40, ["CPU"]), with_run(9.0, 40, ["CPU"]))
    assert len(places(with_run(1.0, 40, []), with_run(9.0, 40, []))) == 1
    assert not places(with_run(1.0, 40, []), with_run(1.0, 41, []))
    assert len(places(with_run(1.0, 40, []), with_run(1.0, 50, []))) == 1


def test_one_notebooks_format_1_results_are_held_against_that_notebook(format_1, discourse):
    path = STORED / "results" / "zh_relations.json"  # on the sample, so it differs
    status, printed, _ = discourse("compare", path, format_1)
    assert status == 1 and {line.split("/")[0] for line in printed.splitlines()} == {"zh_relations"}
    assert discourse("compare", path, path)[0] == 0
    assert load_runs(STORED / "results").notebook.tolist() == ["zh_relations"]


@pytest.mark.parametrize(
    "text", ["", "[]", '{"format": 1}', '{"format": "x"}', '{"format": 1, "experiments": 3}']
)
def test_other_files_are_refused(tmp_path, discourse, text):
    (tmp_path / "a.json").write_text(text, "utf-8")
    status, _, errors = discourse("compare", tmp_path / "a.json")
    assert status == 1 and "not the results" in errors


def test_a_plots_points_are_matched_by_name_however_they_were_stored(old):
    def with_plot(data):
        new = copy.deepcopy(old)
        new["experiments"]["zh_coarse"]["page"] = {"cell": [{"figure": {"data": data}}]}
        return new

    mapping = with_plot({"ours": {"10": 0.3, "200": 0.6}})
    assert not places(mapping, with_plot([["ours", [[200, 0.6], [10, 0.3]]]]), tolerance=0)
    assert len(places(mapping, with_plot([["ours", [[200, 0.3], [10, 0.6]]]]))) == 2
