"""The Sphinx extension that ``_config.yml`` names: search, downloads, buttons and references."""

from pathlib import Path
from typing import Any

from pybtex.plugin import register_plugin
from pybtex.style.formatting.plain import Style
from sphinx.application import Sphinx

from discourse_book.publishing.citations import cited_as
from discourse_book.publishing.downloads import write_downloads
from discourse_book.publishing.search import write_index
from discourse_book.study.experiments import EXPERIMENTS
from discourse_book.study.folders import RESULTS
from discourse_book.study.results import read_results


class AuthorYear(Style):
    """Label each reference as the text cites it, and not with a number."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.format_labels = lambda entries: (", ".join(cited_as(entry)) for entry in entries)


def setup(app: Sphinx) -> dict[str, bool]:
    register_plugin("pybtex.style.formatting", "author_year", AuthorYear)
    results = read_results(Path(app.srcdir).parent / RESULTS)
    # Binder has neither PyTorch nor a reader's own corpus.
    own = [
        name for name, ran in results["experiments"].items() if ran["corpus"]["source"] == "user"
    ]
    heavy = [name for name, experiment in EXPERIMENTS.items() if experiment.encoder]
    no_launch = {f"notebooks/{name}" for name in (*own, *heavy, *results["not_run"])}

    def choose_buttons(_: Sphinx, page: str, __: str, context: dict[str, Any], ___: Any) -> None:
        unwanted = []
        if page in no_launch:
            unwanted.append("launch-buttons")
        if not page.startswith("notebooks/"):
            unwanted.append("download-buttons")
        buttons = context.get("header_buttons", [])
        buttons[:] = [button for button in buttons if button.get("label") not in unwanted]

    app.connect("builder-inited", lambda app: setattr(app.builder, "search", False))
    app.connect("html-page-context", choose_buttons, priority=600)  # after the theme has made them
    app.connect("build-finished", _finish)
    return {"parallel_read_safe": True}


def _finish(app: Sphinx, error: Exception | None) -> None:
    if error is None:
        html = Path(app.outdir)
        write_index(html, sorted(app.env.found_docs))
        write_downloads(html, Path(app.srcdir, "glossary.md").read_text("utf-8"))
