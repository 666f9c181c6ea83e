"""The notebooks as sources, and alone under papermill."""

import symtable

import pytest
from IPython.core.inputtransformer2 import TransformerManager
from papermill import inspect_notebook

from discourse_book.study.claims import CLAIMS
from discourse_book.study.experiments import EXPERIMENTS
from discourse_book.study.parameters import TYPES, validate
from discourse_book.study.results import read_results
from discourse_book.study.sources import ROOT, defaults, read_notebooks, tags

NOTEBOOKS = read_notebooks()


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
    assert f"notebooks/{name}\n" in (ROOT / "_toc.yml").read_text("utf-8")


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_papermill_shows_each_parameters_type_and_meaning(name):
    shown = inspect_notebook(ROOT / f"notebooks/{name}.ipynb")
    assert shown.keys() == defaults(NOTEBOOKS[name]).keys()
    assert all(found["help"] and found["inferred_type_name"] != "None" for found in shown.values())


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_no_later_cell_rebinds_a_parameter(name):
    cells = [cell.source for cell in NOTEBOOKS[name].cells if cell.cell_type == "code"][1:]
    code = "\n".join(map(TransformerManager().transform_cell, cells))
    symbols = symtable.symtable(code, name, "exec").get_symbols()
    bound = {s.get_name() for s in symbols if s.is_assigned() or s.is_imported()}
    assert not bound & defaults(NOTEBOOKS[name]).keys()


def test_the_recorded_run_judges_every_claim_on_real_corpora():
    recorded = read_results(ROOT / "book/results.json")
    assert recorded["experiments"].keys() == EXPERIMENTS.keys()
    assert {corpus["source"] for corpus in recorded["corpora"].values()} == {"open"}
    assert len(CLAIMS) == 17
    assert all(
        recorded["experiments"][claim.notebook]["claims"][key]["verdict"]
        for key, claim in CLAIMS.items()
    )


def test_the_model_card_quotes_the_recorded_run():
    experiments = read_results(ROOT / "book/results.json")["experiments"]
    card = (ROOT / "docs/models.md").read_text("utf-8")
    names = "en_small", "en_raw", "en_encoder"
    small, improved, encoder = (experiments[name]["values"]["genres"] for name in names)
    assert all(
        f"| {genre} | {small[genre]:.2f} | {improved[genre]:.2f} | {encoder[genre]:.2f} |" in card
        for genre in improved
    )
