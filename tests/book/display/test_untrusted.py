"""Drawings in a notebook that JupyterLab does not trust, as it does not trust a downloaded one."""

import os
import re
import shutil
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from discourse_book.display.chinese import draw_with_marker
from discourse_book.display.decisions import draw_confusions
from discourse_book.display.links import draw_links
from discourse_book.display.trees import draw_tree
from discourse_core.chinese.linking import S1
from discourse_core.english.toy import from_trees

if not shutil.which("chromium"):
    pytest.skip("needs Chromium on PATH", allow_module_level=True)

TREE = "(ROOT (S (NP (PRP We)) (VP (VBD left) (SBAR (IN because) (S (NP (PRP it)) (VP (VBD rained)))))))"


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    """The outputs of a notebook with arcs, a tree and a matrix, in the real JupyterLab."""
    from playwright.sync_api import sync_playwright

    folder = tmp_path_factory.mktemp("lab")
    drawings = [
        draw_links(S1),
        draw_tree(from_trees(TREE), [2]),
        draw_confusions(["a", "b"], ["a", "a"], [draw_with_marker(S1, "talk")] * 2),
    ]
    shown = [new_output("display_data", {"text/html": d._repr_html_()}) for d in drawings]
    nbformat.write(new_notebook(cells=[new_code_cell(outputs=shown)]), folder / "chapter.ipynb")
    private = {f"JUPYTER_{kind}_DIR": str(folder / kind) for kind in ("CONFIG", "DATA", "RUNTIME")}
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"]
    command += ["--LabApp.news_url=", "--LabApp.extension_manager=readonly"]
    command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    with subprocess.Popen(
        command, cwd=folder, env=os.environ | private, stderr=subprocess.PIPE, encoding="utf-8"
    ) as server:
        try:
            found = (re.search(r"http://127\S+token=\w{20,}", line) for line in server.stderr)
            address = next(filter(None, found))[0].replace("/lab?", "/lab/tree/chapter.ipynb?")
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                page = browser.new_page(viewport={"width": 1280, "height": 1400})
                page.set_default_timeout(120_000)
                page.goto(address)
                page.locator(".jp-Dialog").get_by_role("button", name="No Kernel").click()
                page.locator(".jp-RenderedHTML table").wait_for()
                assert page.locator(".jp-RenderedHTML.jp-mod-trusted").count() == 0
                yield page.locator(".jp-RenderedHTML")
        finally:
            server.terminate()
            server.communicate(timeout=60)


@pytest.mark.parametrize(("at", "caption"), [(0, "Kept (solid)"), (1, "Filled")])
def test_arcs_and_trees_are_pictures_and_leave_no_loose_letters(outputs, at, caption):
    image = outputs.nth(at).locator("img")
    assert image.evaluate("image => image.decode().then(() => image.naturalWidth)") > 200
    assert outputs.nth(at).inner_text().strip().startswith(caption)


def test_a_matrix_shows_its_counts_and_opens_one_example_at_a_time(outputs):
    cells = outputs.nth(2).locator("td")
    assert [text.strip() for text in cells.all_inner_texts()] == ["1", "0", "1", "0"]
    cells.locator("summary").last.click()
    opened = outputs.nth(2).inner_text()
    assert "Row b, column a" in opened and "although" in opened and "Row a" not in opened
