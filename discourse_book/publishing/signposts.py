"""What a chapter gains as a page: links to and from each verdict, and where to do the exercises."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Any

import nbformat
from docutils.nodes import make_id
from nbformat.v4 import new_markdown_cell, new_output

from discourse_book.publishing.deviations import read_deviations
from discourse_book.publishing.prose import shown_experiments
from discourse_book.study.claims import CLAIMS, JUDGED
from discourse_book.study.notices import draw_judgement
from discourse_book.study.sources import tags
from discourse_core.display.html import ORANGE, box, escape

PAGE_ONLY = "page-only"  # the tag of a cell that a downloaded notebook leaves out
WHERE = (  # an aside, which the search passes over
    ":::{{container}} aside\n"
    "*This page runs no code. To do the exercise, [install the book](../docs/install.md), and open* "
    "`notebooks/{file}` *in JupyterLab. Or run* `discourse lab` *for a copy with no "
    "solutions.*\n:::"
)


def add_signposts(folder: Path, results: dict[str, Any], recorded: dict[str, Any]) -> None:
    """Add them to each chapter in ``folder``."""
    shown = shown_experiments(results, recorded)
    for path in folder.glob("*.ipynb"):
        page = nbformat.read(path, 4)
        source = results["experiments"].get(path.stem, {}).get("corpus", {}).get("source")
        borrowed = shown.get(path.stem) if source == "sample" else None
        for cell in page.cells:
            if cell.cell_type == "code":
                cell.outputs = list(_link_verdicts(cell.outputs, borrowed))
        page.cells = list(_place_exercises(page.cells, path.name))
        nbformat.write(page, path)


def _link_verdicts(outputs: list[Any], borrowed: dict[str, Any] | None) -> Iterator[Any]:
    """Give each verdict an anchor and links. They are outputs, so that a rerun clears them too.

    For a chapter on the sample, the claims page shows the ``borrowed`` experiment. Its verdict
    follows the sample's, so that a link from that page leads to the same figure.
    """
    for output in outputs:
        key = (output.get("metadata", {}).get("record") or {}).get("claim")
        if key not in JUDGED:
            yield output
            continue
        markup = output.data["text/html"]
        if borrowed and key in borrowed["claims"]:
            yield output
            note = f"The project's own run on {escape(borrowed['corpus']['name'])} found this."
            drawn = box("Recorded run.", note, ORANGE) + draw_judgement(
                key, borrowed["claims"][key]
            )
            markup = drawn._repr_html_()
        yield new_output("display_data", {"text/html": f'<div id="verdict-{key}">{markup}</div>'})
        yield new_output("display_data", {"text/markdown": _links(key)})


def _links(key: str) -> str:
    """To pages and not to their sources, since Sphinx leaves the links of an output as they are."""
    section, kind = JUDGED[key].section, "claim" if key in CLAIMS else "question"
    deviations = "; ".join(
        f"[{deviation.title}](../deviations.html#{make_id(deviation.title)})"
        for deviation in read_deviations()
        if deviation.bears_on(key)
    )
    return (
        f"See [{key} on the claims page](../claims.html#{kind}-{key}), and "
        f"[the measurements behind it]({JUDGED[key].notebook}.html#{make_id(section)}). "
        f"It rests on these deviations: {deviations}."
    )


def _place_exercises(cells: list[Any], file: str) -> Iterator[Any]:
    """Say where to work: over each starter cell, and under an exercise that has none."""
    for at, (cell, following) in enumerate(zip_longest(cells, cells[1:])):
        yield cell
        has_heading = cell.cell_type == "markdown" and re.search(r"(?m)^#+ Exercise", cell.source)
        if has_heading or (following and "exercise" in tags(following)):
            note = WHERE.format(file=file)
            yield new_markdown_cell(note, id=f"where-{at}", metadata={"tags": [PAGE_ONLY]})
