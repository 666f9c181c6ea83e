"""Lay out the book's prose pages, with results filled in, and its settings."""

import json
import re
import shutil
from pathlib import Path
from typing import Any

import jinja2
import yaml

from discourse_book.display import plots
from discourse_book.display.tables import draw_table, show
from discourse_book.publishing import findings
from discourse_book.publishing.deviations import read_deviations
from discourse_book.publishing.links import anchor, place, relink
from discourse_book.publishing.plan import NO_ENCODER
from discourse_book.publishing.timetable import Timetable
from discourse_book.study.claims import CLAIMS, QUESTIONS
from discourse_book.study.deciding import deciding, in_words
from discourse_book.study.experiments import EXPERIMENTS
from discourse_book.study.notices import draw_judgement
from discourse_book.study.results import read_results
from discourse_book.study.sources import ROOT, read_notebooks, title
from discourse_book.study.verdicts import DEFAULT, tipping
from discourse_core.display.html import Html, plain
from discourse_core.text.languages import LANGUAGES


def recorded_drawings(experiment: dict[str, Any]) -> list[Html]:
    return [
        *map(draw_table, experiment["tables"].values()),
        *map(plots.draw_chart, experiment["charts"].values()),
    ]


def _raw(drawing: Html) -> str:
    return f"```{{raw}} html\n{drawing._repr_html_()}\n```"


def write_prose(root: Path, stage: Path, pages: dict[str, str]) -> None:
    """Put the book's own pages and the manual in ``stage``."""
    shutil.copytree(root / "book", stage, dirs_exist_ok=True)
    shutil.copytree(root / "docs", stage / "docs", dirs_exist_ok=True)
    for source, text in pages.items():
        (stage / str(place(source))).write_text(relink(text, source.split("/")[0]), "utf-8")


def recorded_pages() -> dict[str, str]:
    """The pages with the recorded run's figures, for readers who have built nothing."""
    recorded = read_results(ROOT / "book" / "results.json")
    return prose_pages(ROOT, recorded, recorded, read_notebooks())


def _on_the_sample(results: dict[str, Any]) -> list[str]:
    return [k for k in LANGUAGES if results["corpora"].get(k, {}).get("source") == "sample"]


def shown_experiments(results: dict[str, Any], recorded: dict[str, Any]) -> dict[str, Any]:
    """What the pages report. The recorded run speaks for any language built on the sample."""
    shown = dict(results["experiments"])
    for name, experiment in EXPERIMENTS.items():
        absent = results["not_run"].get(name) == NO_ENCODER
        is_open = results["corpora"].get(experiment.language, {}).get("source") == "open"
        if experiment.language in _on_the_sample(results) or (absent and is_open):
            shown.pop(name, None)
            if name in recorded["experiments"]:
                shown[name] = recorded["experiments"][name]
    return shown


def prose_pages(
    root: Path, results: dict[str, Any], recorded: dict[str, Any], notebooks: dict[str, Any]
) -> dict[str, str]:
    """Each page's Markdown, by its source's path, with the results filled into those of ``book/``."""
    borrowed, shown = _on_the_sample(results), shown_experiments(results, recorded)
    corpora = results["corpora"] | {k: v for k, v in recorded["corpora"].items() if k in borrowed}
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
        "anchor": anchor,
        "in_words": in_words,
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
        "questions": QUESTIONS,
        "from_record": [n for n, e in shown.items() if e is not results["experiments"].get(n)],
        "findings": findings,
        "deviations": read_deviations(),
        "default": DEFAULT,
        "deciding": deciding,
        "tipping": tipping,
        "speed": json.loads((root / "book" / "speed.json").read_text("utf-8")),
        "plots": plots,
        "timetable": Timetable(notebooks),
        "draw_judgement": draw_judgement,
        "recorded_drawings": recorded_drawings,
    }
    pages = {f"docs/{page.name}": page.read_text("utf-8") for page in root.glob("docs/*.md")}
    for page in root.glob("book/*.md"):
        pages[f"book/{page.name}"] = environment.get_template(page.name).render(context)
    return pages


def write_settings(root: Path, stage: Path, repository: str | None) -> None:
    """The table of contents, and the configuration with launch buttons if there is a repository."""
    toc = (root / "_toc.yml").read_text("utf-8")
    contents = yaml.safe_load(toc.replace(" book/", " "))
    manual = [{"file": f"docs/{page.stem}"} for page in sorted(root.glob("docs/*.md"))]
    for part in contents.get("parts", []):
        if part.get("caption") == "Manual":  # a new page of docs/ is in the book, listed or not
            part["chapters"] += [page for page in manual if page["file"] not in toc]
    (stage / "_toc.yml").write_text(yaml.safe_dump(contents), "utf-8")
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
