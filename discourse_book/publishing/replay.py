"""Record what a chapter showed, cell by cell, and show it again in a build that cannot run it.

A recorded page maps each cell's id to its outputs. Each output is ``{kind: content}``: a table,
a chart or a claim by its key in the results, code by its name, and anything else as it was shown.
It holds no text from the corpus.
"""

import copy
from collections.abc import Iterator
from typing import Any

from nbformat.v4 import new_markdown_cell, new_output

from discourse_book.display import plots
from discourse_book.display.code import fenced, source_of
from discourse_book.display.tables import draw_table
from discourse_book.publishing.plan import NO_ENCODER
from discourse_book.study.notices import draw_judgement
from discourse_book.study.sources import tags
from discourse_core.display.html import GREY, ORANGE, Html, box, escape, unquoted


def transcribe(notebook: Any) -> dict[str, list[dict[str, Any]]]:
    """What an executed notebook says and shows."""
    shown = (c for c in notebook.cells if c.cell_type == "code" and "remove-output" not in tags(c))
    return {cell.id: items for cell in shown if (items := list(_items(cell)))}


def _items(cell: Any) -> Iterator[dict[str, Any]]:
    for output in cell.outputs:
        data, metadata = output.get("data", {}), output.get("metadata", {})
        markup = data.get("text/html", "")
        if record := metadata.get("record"):  # Run's tables, figures, verdicts and quotations
            yield record
        elif names := metadata.get("text/markdown", {}).get("code"):
            yield {"code": names}
        elif unquoted(markup) != markup:
            yield {"html": unquoted(markup)}
        elif "quotable" in cell.source:
            continue  # it may hold corpus text that nothing has marked
        elif "text/markdown" in data:
            yield {"say": data["text/markdown"]}
        elif markup:
            yield {"html": markup}
        elif output.get("name") == "stdout" or data.keys() == {"text/plain"}:
            yield {"text": output.get("text") or data["text/plain"]}


def stand_in(name: str, notebook: Any, reason: str, recorded: dict[str, Any]) -> Any:
    """The page of a notebook that did not run: today's prose, with the recorded run's outputs."""
    page, experiment = copy.deepcopy(notebook), recorded["experiments"].get(name, {})
    plots.use_theme()
    for cell in page.cells:
        if cell.cell_type == "code":
            items = experiment.get("page", {}).get(cell.id, [])
            cell.outputs = [_output(item, experiment) for item in items]
    notice = box("Not run in this build:", f"{escape(reason)}.", GREY)
    if "page" in experiment:
        corpus = escape(experiment["corpus"]["name"])
        note = f"The results below are from the project's own run on {corpus}."
        if reason == NO_ENCODER:
            note += (
                ' To rerun them, <code>pip install ".[encoder]"</code> and build the book on the '
                "real corpora."
            )
        notice += box("Recorded run.", note, ORANGE)
    page.cells.insert(1, new_markdown_cell(notice._repr_html_(), id="not-run"))
    return page


def _output(item: dict[str, Any], experiment: dict[str, Any]) -> Any:
    """A verdict says which claim it is on, as it does in a run, so that the book can link to it."""
    metadata = {"record": item} if "claim" in item else {}
    return new_output("display_data", _replay(item, experiment), metadata=metadata)


def _replay(item: dict[str, Any], experiment: dict[str, Any]) -> dict[str, str]:
    """One recorded output, by its media type."""
    drawing: Html
    match item:
        case {"say": text}:
            return {"text/markdown": text}
        case {"code": names}:
            return {"text/markdown": fenced("\n\n".join(map(source_of, names)))}
        case {"text": text}:
            return {"text/plain": text}
        case {"html": markup}:
            return {"text/html": markup}
        case {"table": key}:
            drawing = draw_table(experiment["tables"][key])
        case {"chart": key}:
            drawing = plots.draw_chart(experiment["charts"][key])
        case {"figure": chart}:
            drawing = plots.draw_chart(chart)
        case {"claim": key}:
            drawing = draw_judgement(key, experiment["claims"][key])
        case {"quotation": source}:
            note = f"They are from {escape(source)}, and the recorded run keeps no corpus text."
            drawing = box("Examples appear here when the chapter is run.", note, GREY)
    return {"text/html": drawing._repr_html_()}
