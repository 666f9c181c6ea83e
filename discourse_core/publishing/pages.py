"""Lay out the book's sources, with results in the prose and outputs in the notebooks."""

import copy
import json
import re
import shutil
from functools import reduce
from pathlib import Path
from typing import Any

import jinja2
import nbformat
import yaml
from papermill.translators import PythonTranslator

from discourse_core.display import plots
from discourse_core.display.html import GREY, ORANGE, Html, box, escape, plain
from discourse_core.display.tables import draw_table, show
from discourse_core.publishing.plan import NO_ENCODER
from discourse_core.study.claims import CLAIMS
from discourse_core.study.experiments import EXPERIMENTS
from discourse_core.study.notices import draw_judgement
from discourse_core.study.sources import tags, title

PROMPTS = {"parameters", "solution", "set-up"}


def with_outputs(source: Any, executed: Any) -> Any:
    """Today's prose with the outputs of the same code, and nothing about this machine."""
    notebook = copy.deepcopy(source)
    ran = [
        c for c in executed.cells if c.cell_type == "code" and "injected-parameters" not in tags(c)
    ]
    for cell, done in zip((c for c in notebook.cells if c.cell_type == "code"), ran, strict=True):
        cell.outputs, cell.execution_count = done.outputs, done.execution_count
    return notebook


def with_parameters(notebook: Any, parameters: dict[str, Any]) -> Any:
    """The notebook with papermill's cell of injected values, so that it reruns as it ran."""
    notebook = copy.deepcopy(notebook)
    at = next(at for at, cell in enumerate(notebook.cells) if "parameters" in tags(cell))
    source = PythonTranslator.codify(parameters)
    injected = nbformat.v4.new_code_cell(
        source, id="injected", metadata={"tags": ["injected-parameters"]}
    )
    notebook.cells.insert(at + 1, injected)
    return notebook


def for_the_book(notebook: Any) -> Any:
    page = copy.deepcopy(notebook)
    for cell in page.cells:
        if cell.cell_type == "markdown":  # prose pages lie at the top of the rendered book
            cell.source = cell.source.replace("](../book/", "](../")
        else:  # warnings stay in the executed notebook; they name local paths
            cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
        for tag in PROMPTS & set(tags(cell)):
            prompts = {"code_prompt_show": f"Show the {tag}", "code_prompt_hide": f"Hide the {tag}"}
            cell.metadata["mystnb"] = prompts
    return page


def stand_in(name: str, notebook: Any, reason: str, recorded: dict[str, Any]) -> Any:
    """The page of a notebook that did not run: why not, and what the recorded run found."""
    shown = [box("Not run in this build:", f"{escape(reason)}.", GREY)]
    prose = [notebook.cells[0].source]
    if experiment := recorded["experiments"].get(name):
        note = f"The results below are from the project's run on {escape(experiment['corpus']['name'])}."
        if reason == NO_ENCODER:
            note += (
                ' To rerun them, <code>pip install ".[encoder]"</code> and build the book on the '
                "real corpora."
            )
            prose += [cell.source for cell in notebook.cells if "method" in tags(cell)]
        shown += [box("Recorded run.", note, ORANGE), *recorded_drawings(experiment)]
    results = ["## Results"] * bool(prose[1:])
    cells = [prose[0], *map(_raw, shown[:2]), *prose[1:], *results, *map(_raw, shown[2:])]
    return nbformat.v4.new_notebook(
        cells=list(map(nbformat.v4.new_markdown_cell, cells)), metadata=notebook.metadata
    )


def recorded_drawings(experiment: dict[str, Any]) -> list[Html]:
    plots.use_theme()
    return [
        *map(draw_table, experiment["tables"].values()),
        *map(plots.draw_chart, experiment["charts"].values()),
    ]


def _raw(drawing: Html) -> str:
    return f"```{{raw}} html\n{drawing._repr_html_()}\n```"


def scoreboard(values: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """The opening figure's data: each kind of system on each task that ran."""
    split = next(
        (s for s in ("test", "dev") if s in values.get("en_raw", {}).get("parser", {})), ""
    )
    places = {
        "Chinese, 4 classes": [
            "zh_coarse majority",
            "zh_coarse accuracy",
            "zh_improved accuracy coarse",
            "zh_encoder accuracy coarse",
        ],
        "Chinese, subtypes": [
            "zh_fine majority",
            "zh_fine accuracy",
            "zh_improved accuracy fine",
            "zh_encoder accuracy fine",
        ],
        "English, syntax given": [
            f"{place} {split}"
            for place in (
                "en_parser baseline",
                "en_parser parser",
                "en_improved parser",
                "en_encoder parser",
            )
        ],
        "English, raw text": ["none", "none", f"en_raw parser {split}", f"en_encoder raw {split}"],
    }
    board: dict[str, dict[str, Any]] = {}
    for task, paths in places.items():
        for system, path in zip(
            ("baseline", "the paper's", "ours", "ours + encoder"), paths, strict=True
        ):
            found = reduce(lambda level, key: level.get(key, {}), path.split(), values)
            if "value" in found:
                board.setdefault(system, {})[task] = found
    return board


def write_prose(
    root: Path,
    stage: Path,
    results: dict[str, Any],
    recorded: dict[str, Any],
    notebooks: dict[str, Any],
) -> None:
    """Fill in the pages of ``book/``. The recorded run speaks for any language built on the sample."""
    shutil.copytree(root / "book", stage, dirs_exist_ok=True)
    borrowed = [k for k in ("en", "zh") if results["corpora"].get(k, {}).get("source") == "sample"]
    shown, corpora = dict(results["experiments"]), dict(results["corpora"])
    for name, experiment in EXPERIMENTS.items():
        absent = results["not_run"].get(name) == NO_ENCODER
        if experiment.language in borrowed or (
            absent and corpora.get(experiment.language, {}).get("source") == "open"
        ):
            shown.pop(name, None)
            shown |= (
                {name: recorded["experiments"][name]} if name in recorded["experiments"] else {}
            )
    corpora |= {k: v for k, v in recorded["corpora"].items() if k in borrowed}
    plots.use_theme()
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(root / "book"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "show": lambda *given: show(*given).replace(", ", ",\N{NO-BREAK SPACE}"),
        "plain": plain,
        "raw_html": _raw,
    }
    context = {
        "results": results,
        "recorded": recorded,
        "shown": shown,
        "values": {name: experiment["values"] for name, experiment in shown.items()},
        "judged": {
            key: j for experiment in shown.values() for key, j in experiment["claims"].items()
        },
        "corpora": corpora,
        "borrowed": borrowed,
        "claims": CLAIMS,
        "titles": {name: title(notebook) for name, notebook in notebooks.items()},
        "order": re.findall(r"notebooks/(\w+)", (root / "_toc.yml").read_text("utf-8")),
        "scoreboard": scoreboard(
            {name: experiment["values"] for name, experiment in shown.items()}
        ),
        "speed": json.loads((root / "book" / "speed.json").read_text("utf-8")),
        "plots": plots,
        "draw_judgement": draw_judgement,
        "recorded_drawings": recorded_drawings,
    }
    for page in (root / "book").glob("*.md"):
        (stage / page.name).write_text(environment.get_template(page.name).render(context), "utf-8")


def write_settings(root: Path, stage: Path, repository: str | None) -> None:
    """The table of contents, and the configuration with launch buttons if there is a repository."""
    toc = (root / "_toc.yml").read_text("utf-8")
    (stage / "_toc.yml").write_text(toc.replace(" book/", " "), "utf-8")
    config = yaml.safe_load((root / "_config.yml").read_text("utf-8"))
    config["bibtex_bibfiles"] = [name.removeprefix("book/") for name in config["bibtex_bibfiles"]]
    if url := repository or config["repository"]["url"]:
        config["repository"]["url"] = url
        config["html"]["use_repository_button"] = True
        config["launch_buttons"] = {
            "notebook_interface": "jupyterlab",
            "binderhub_url": "https://mybinder.org",
        }
    (stage / "_config.yml").write_text(yaml.safe_dump(config), "utf-8")
