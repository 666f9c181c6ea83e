"""A chapter that was not run reads as it does when it is run."""

import json
import re

import nbformat
import papermill
import pytest

from discourse_book.display.code import source_of
from discourse_book.publishing.notebooks import with_outputs
from discourse_book.publishing.replay import stand_in, transcribe
from discourse_book.study.results import read_results
from discourse_book.study.sources import ROOT
from discourse_core.corpora.load import load_corpus

CELLS = [
    'corpus = "sample"\nout = "."\nseed = 0',
    """import pandas as pd
from discourse_book.display.code import show_code
from discourse_book.display.decisions import draw_confusions
from discourse_core.display.html import Html
from discourse_book.display.plots import curve, dots
from discourse_book.study.run import start
run = start("zh_markers", globals())
secret = run.corpus.instances[0].pair.first""",
    'run.say("Before.")\nrun.table("t", pd.DataFrame({"a": [1]}), "A table.")\nrun.say("After.")',
    'run.figure(dots({"improved": {"x": 0.5}}, "F1", "task", ("baseline", 0.1)), "Dots.", "Alt.")',
    'point = {"value": 0.5, "low": 0.4, "high": 0.6}\n'
    'run.figure(curve({"encoder": {10: point, 100: point}}, "size", "F1"), "A curve.", "Alt.")',
    "show_code(Html.__add__, dots)",
    "run.quote([Html(secret)])",
    'draw_confusions(["a", "b"], ["a", "a"], [Html(secret)] * 2)',
    "if run.quotable:\n    print(secret)",
]


@pytest.fixture(scope="module")
def chapter(tmp_path_factory):
    """A notebook's source, the same executed, and its record as JSON keeps it."""
    folder, new = tmp_path_factory.mktemp("chapter"), nbformat.v4
    source = new.new_notebook(
        cells=[new.new_markdown_cell("# Title"), *map(new.new_code_cell, CELLS)]
    )
    source.cells.append(new.new_markdown_cell("## Conclusion"))
    nbformat.write(source, folder / "in.ipynb")
    papermill.execute_notebook(
        folder / "in.ipynb",
        folder / "out.ipynb",
        kernel_name="python3",
        language="python",
        cwd=folder,
        progress_bar=False,
    )
    executed = with_outputs(source, nbformat.read(folder / "out.ipynb", 4))
    record = read_results(next(folder.glob("*/results.json")))["experiments"]["zh_markers"]
    return source, executed, record | {"page": json.loads(json.dumps(transcribe(executed)))}


def shown(cell):
    drawn = [output.data for output in cell.outputs if output.get("name") != "stderr"]
    return [data.get("text/html") or data["text/markdown"] for data in drawn]


def test_the_stand_in_has_the_prose_and_the_same_outputs(chapter):
    source, executed, record = chapter
    page = stand_in("zh_markers", source, "no reason", {"experiments": {"zh_markers": record}})
    nbformat.validate(page)
    notice = page.cells.pop(1)
    assert "Not run in this build" in notice.source and "Recorded run" in notice.source
    assert [cell.source for cell in page.cells] == [cell.source for cell in source.cells]
    for at in range(2, 7):
        assert shown(page.cells[at]) == shown(executed.cells[at])
    assert re.findall(r">(\d)</td>", shown(page.cells[8])[0]) == ["1", "0", "1", "0"]


def test_the_record_has_no_corpus_text(chapter):
    _, executed, record = chapter
    secret = load_corpus("sample", "zh").instances[0].pair.first
    assert json.dumps(executed, ensure_ascii=False).count(secret) >= 3
    assert secret not in json.dumps(record["page"], ensure_ascii=False)


def test_the_code_that_the_recorded_run_shows_still_exists():
    for experiment in read_results(ROOT / "book" / "results.json")["experiments"].values():
        for items in experiment.get("page", {}).values():
            assert all(source_of(name) for item in items for name in item.get("code", ()))


@pytest.mark.parametrize(
    ("corpus", "other", "length"), [("gdtb", "[^a-z]", 40), ("ted", "[^一-鿿]", 12)]
)
def test_the_recorded_run_quotes_neither_corpus(corpus, other, length, request):
    def letters(text):
        return re.sub(other, "", re.sub("<[^>]*>", "", text))

    documents = request.getfixturevalue(corpus).documents.values()
    experiments = read_results(ROOT / "book" / "results.json")["experiments"].values()
    pages = letters(json.dumps([each.get("page") for each in experiments], ensure_ascii=False))
    stretches = {pages[at : at + length] for at in range(len(pages))}
    for text in (letters(document.text) for document in documents):
        assert not stretches & {text[at : at + length] for at in range(0, len(text) - length, 4)}
