"""An executed notebook in its two forms: the one that reruns, and the book's page."""

import copy
import re
from itertools import pairwise
from typing import Any

from nbformat.v4 import new_code_cell
from papermill.translators import PythonTranslator

from discourse_book.publishing.links import relink
from discourse_book.study.sources import tags

INJECTED = "injected-parameters"
PROMPTS = {"parameters", "solution", "set-up"}
# Sphinx turns a link to a source into one to its page, but not in a cell's output.
SOURCE_LINK = re.compile(r"(\]\([\w./-]+)\.(?:ipynb|md)(?=[#)])")


def own_cells(notebook: Any) -> list[Any]:
    """The cells that the author wrote, without those that papermill added."""
    return [c for c in notebook.cells if not {INJECTED, "papermill-error-cell-tag"} & set(tags(c))]


def with_outputs(source: Any, executed: Any) -> Any:
    """Today's prose with the outputs of the same code, and nothing about this machine."""
    notebook = copy.deepcopy(source)
    ran = [cell for cell in own_cells(executed) if cell.cell_type == "code"]
    for cell, done in zip((c for c in notebook.cells if c.cell_type == "code"), ran, strict=True):
        cell.outputs, cell.execution_count = done.outputs, done.execution_count
    return notebook


def with_parameters(notebook: Any, parameters: dict[str, Any]) -> Any:
    """The notebook with papermill's cell of injected values, so that it reruns as it ran."""
    notebook = copy.deepcopy(notebook)
    at = next((at for at, cell in enumerate(notebook.cells, 1) if "parameters" in tags(cell)), 0)
    source = PythonTranslator.codify(parameters)
    notebook.cells.insert(at, new_code_cell(source, id="injected", metadata={"tags": [INJECTED]}))
    return notebook


def for_the_book(notebook: Any) -> Any:
    page = copy.deepcopy(notebook)
    for cell in page.cells:
        if cell.cell_type == "markdown":
            cell.source = relink(cell.source, "notebooks")
        else:  # warnings stay in the executed notebook; they name local paths
            cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
            for data in (output.get("data", {}) for output in cell.outputs):
                if "text/markdown" in data:
                    linked = relink(data["text/markdown"], "notebooks")
                    data["text/markdown"] = SOURCE_LINK.sub(r"\1.html", linked)
        if cell.cell_type == "code" and re.fullmatch(r"show_code\([\w\s.,]*\)", cell.source):
            cell.metadata["tags"] = ["remove-input"]  # its output is the code that matters
        for tag in PROMPTS & set(tags(cell)):
            prompts = {"code_prompt_show": f"Show the {tag}", "code_prompt_hide": f"Hide the {tag}"}
            cell.metadata["mystnb"] = prompts
    _join_folds(page.cells)
    return page


def _join_folds(cells: list[Any]) -> None:
    """Folded cells with nothing shown between them go under one "Show the code"."""
    for first, second in pairwise(list(cells)):
        if tags(first) == tags(second) == ["hide-input"] and first.get("outputs") == []:
            second.source = f"{first.source}\n\n{second.source}"
            cells.remove(first)
