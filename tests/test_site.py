"""The built book in real Chromium. DISCOURSE_BOOK names the folder that a build wrote."""

import os
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

import pytest

from discourse_core import parse

if not (BOOK := os.environ.get("DISCOURSE_BOOK")) or not shutil.which("chromium"):
    pytest.skip(
        "needs Chromium on PATH and a built book in DISCOURSE_BOOK", allow_module_level=True
    )
HTML = Path(BOOK) / "html"
PAGES = sorted(
    p.relative_to(HTML).as_posix() for p in [*HTML.glob("*.html"), *HTML.glob("notebooks/*.html")]
)


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def site():
    from playwright.sync_api import sync_playwright

    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=HTML))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with sync_playwright() as playwright:
        yield (
            playwright.chromium.launch(executable_path=shutil.which("chromium")),
            f"http://127.0.0.1:{server.server_port}/",
        )
    server.shutdown()


@pytest.fixture
def visit(site):
    """Open a page at a phone's width. A script error or an outside request fails the test."""
    browser, base = site
    page, faults = browser.new_page(viewport={"width": 390, "height": 800}), []
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("response", lambda response: response.status < 400 or faults.append(response.url))
    page.route(
        lambda url: not url.startswith(base),
        lambda route: (faults.append(route.request.url), route.abort()),
    )
    yield lambda path: (page.goto(base + path), page)[1]
    page.close()
    assert not faults


@pytest.mark.parametrize("path", PAGES)
def test_page(visit, path):
    page = visit(path)
    assert (
        page.locator(
            "article img:not([alt]), article img[alt=''], article svg[role=img]:not([aria-label])"
        ).count()
        == 0
    )
    assert page.locator(".stderr, .traceback").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    for link in map(
        urlsplit, set(page.eval_on_selector_all("a[href]", "links => links.map(a => a.href)"))
    ):
        if link.hostname == "127.0.0.1":
            target = HTML / unquote(link.path[1:])
            assert target.is_file(), link.path
            assert not link.fragment or f'id="{unquote(link.fragment)}"' in target.read_text(
                "utf-8"
            ), link.geturl()


@pytest.mark.parametrize(
    ("query", "found"), [("因为", "zh_markers"), ("connectives", "en_connectives")]
)
def test_search(visit, query, found):
    link = visit(f"search.html?q={quote(query)}").locator(f"#search-results a[href*={found}]").first
    link.wait_for()
    assert link.is_visible()


def test_no_notebook_printed_a_warning():
    assert not [
        p.name for p in Path(BOOK).glob("notebooks/*") if '"stderr"' in p.read_text("utf-8")
    ]


def test_the_matrix_opens(visit):
    cell = visit("notebooks/en_non_explicit.html").locator(".confusions details").first
    assert not cell.locator("div").first.is_visible()
    cell.locator("summary").click()
    assert cell.locator("div").first.is_visible()


def test_users_text_stays_text(visit):
    page, text = visit("notebooks/lab_parse.html"), "It cost $5 in <b>town</b> because we paid $6."
    drawing = page.locator(".discourse").first
    drawing.evaluate("(element, markup) => element.innerHTML = markup", parse(text)._repr_html_())
    assert (
        "$5 in <b>town</b>" in drawing.inner_text()
        and drawing.locator("b, mjx-container").count() == 0
    )
