"""A student's first lab, in the real JupyterLab in Chromium."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from discourse_book.course.marking.folder import HandIn
from discourse_book.course.marking.handin import mark

if not shutil.which("chromium"):
    pytest.skip("needs Chromium on PATH", allow_module_level=True)

PANEL = ".jp-NotebookPanel:not(.lm-mod-hidden)"
KAPPA = "from sklearn.metrics import cohen_kappa_score as kappa; check('kappa', kappa)"


@pytest.fixture
def lab(tmp_path):
    """What ``discourse lab`` opens, with settings of its own."""
    private = {
        f"JUPYTER_{kind}_DIR": str(tmp_path / kind) for kind in ("CONFIG", "DATA", "RUNTIME")
    }
    command = [sys.executable, "-m", "discourse_core", "lab", tmp_path / "course", "--no-browser"]
    with subprocess.Popen(
        command, env=os.environ | private, stderr=subprocess.PIPE, encoding="utf-8"
    ) as server:
        try:
            found = (re.search(r"http://127\S+token=\w{20,}", line) for line in server.stderr)
            address = next(filter(None, found))[0]
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                page = browser.new_page(viewport={"width": 1280, "height": 900})
                page.set_default_timeout(120_000)
                page.goto(address)
                yield page
        finally:
            server.terminate()
            server.communicate(timeout=60)


def test_a_student_runs_edits_checks_and_saves(lab, tmp_path):
    lab.get_by_role("link", name="Lab 2: annotate and agree").click()
    panel = lab.locator(PANEL)
    panel.get_by_role("heading", name="Lab 2: annotate and agree").first.wait_for()
    lab.get_by_text("Python 3 (ipykernel) | Idle").wait_for()
    lab.get_by_role("menuitem", name="Run", exact=True).click()
    lab.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
    panel.get_by_text("The rubric, out of 20").wait_for(state="attached")

    panel.get_by_text("def kappa(first, second): ...").click()
    cell = panel.locator(".jp-Cell.jp-mod-active")
    cell.get_by_text("your function returns nothing").wait_for()
    lab.keyboard.press("Control+a")
    lab.keyboard.insert_text(KAPPA)
    lab.keyboard.press("Control+Enter")
    cell.get_by_text("Correct.").wait_for()
    with lab.expect_response(
        lambda r: r.request.method == "PUT" and "contents/lab_annotate" in r.url
    ):
        lab.keyboard.press("Control+s")

    panel.get_by_role("link", name="kappa", exact=True).click()
    expect(panel.get_by_role("heading", name="Kappa")).to_be_in_viewport(timeout=60_000)
    saved = (tmp_path / "course" / "lab_annotate.ipynb").read_bytes()
    marks = mark(HandIn("mine.ipynb", saved, {}), 120)
    assert (marks.status, marks.earned["kappa"]) == ("ran", (5, "Correct."))
