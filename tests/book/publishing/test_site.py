"""The built book in real Chromium. DISCOURSE_BOOK names the folder that a build wrote."""

import doctest
import inspect
import os
import re
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

from discourse_book.study.sources import ROOT
from discourse_core import parse
from discourse_core.english.pruning import prune

if not (BOOK := os.environ.get("DISCOURSE_BOOK")) or not shutil.which("chromium"):
    pytest.skip(
        "needs Chromium on PATH and a built book in DISCOURSE_BOOK", allow_module_level=True
    )
expect.set_options(timeout=30_000)  # a long page scrolls slowly on a busy machine
HTML = Path(BOOK) / "html"
PAGES = sorted(
    p.relative_to(HTML).as_posix() for p in [*HTML.glob("*.html"), *HTML.glob("[!_]*/*.html")]
)


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def site():
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=HTML))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with sync_playwright() as playwright:
        yield (
            playwright.chromium.launch(executable_path=shutil.which("chromium")),
            f"http://127.0.0.1:{server.server_port}/",
        )
    server.shutdown()


@pytest.fixture
def visit(site, request):
    """Open a page at a phone's width. A script error or an outside request fails the test."""
    browser, base = site
    base = f"{HTML.resolve().as_uri()}/" if getattr(request, "param", "") == "disk" else base
    page, faults = browser.new_page(viewport={"width": 360, "height": 740}), []
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("response", lambda response: response.status < 400 or faults.append(response.url))
    page.route(
        lambda url: not url.startswith(base),
        lambda route: (faults.append(route.request.url), route.abort()),
    )
    yield lambda path: (page.goto(base + path), page)[1]
    page.close()
    assert not faults


both_ways = pytest.mark.parametrize("visit", ["http", "disk"], indirect=True)
HIDDEN_SIDEWAYS = """async () => {
  for (let n = 0; n < 3; n++) await new Promise(requestAnimationFrame);
  return [...document.querySelectorAll("article *")]
    .filter(e => e.scrollWidth > e.clientWidth + 2 && /auto|scroll|hidden/.test(getComputedStyle(e).overflowX))
    .filter(e => !e.matches(".too-wide, .sr-only, .visually-hidden")).map(e => e.outerHTML.slice(0, 200));
}"""
SHRUNK = """() => [...document.querySelectorAll("article figure img")]
  .filter(image => image.width < 0.75 * image.naturalWidth).map(image => image.alt)"""

BROKEN_WORDS = """() => [...document.querySelectorAll("article :is(td, th)")].flatMap(cell => {
  const walker = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT), range = new Range(), broken = [];
  for (let node; (node = walker.nextNode()); ) {
    for (const word of node.data.matchAll(/\\b[A-Za-z]{2,20}\\b/g)) {
      range.setStart(node, word.index);
      range.setEnd(node, word.index + word[0].length);
      if (range.getClientRects().length > 1 && !node.parentElement.closest("code")) broken.push(word[0]);
    }
  }
  return broken;
})"""


@pytest.mark.parametrize("path", PAGES)
def test_page(visit, path):
    page = visit(path)
    assert page.locator("article img:not([alt]), article img[alt='']").count() == 0
    assert page.locator(".stderr, .traceback").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert not page.evaluate(HIDDEN_SIDEWAYS) and not page.evaluate(SHRUNK)
    assert not page.evaluate(BROKEN_WORDS)
    assert not re.search(r"[a-z]20\d\d", " ".join(page.locator(".toc-entry").all_text_contents()))
    for link in map(
        urlsplit, set(page.eval_on_selector_all("a[href]", "links => links.map(a => a.href)"))
    ):
        if link.hostname == "127.0.0.1":
            target = HTML / unquote(link.path[1:])
            assert target.is_file(), link.path
            assert not link.fragment or f'id="{unquote(link.fragment)}"' in target.read_text(
                "utf-8"
            ), link.geturl()


@both_ways
@pytest.mark.parametrize(
    ("query", "found", "marked"),
    [
        ("pruning", "en_arguments", "prun"),
        ("但", "zh_markers", "但"),
        ("因為", "zh_markers", "因"),
        ("因为下雨", "zh_markers", "因为"),
        ("--system encoder", "choosing", "system|encoder"),
        ("xlsx", "docs/parsing", "xlsx|excel|spreadsheet"),
    ],
)
def test_search_gives_context_and_opens_at_the_word(visit, query, found, marked):
    page = visit(f"search.html?q={quote(query)}")
    result = page.locator(f"#search-results li:has(a[href*='{found}']):has(.context mark)").first
    assert re.match(marked, result.locator("mark").first.inner_text().lower())
    assert ".md" not in result.inner_text()
    result.locator("a").click()
    page.wait_for_function(
        """() => [...document.querySelectorAll("article :target mark")].some(
            mark => (box => box.height && box.top > 60 && box.bottom < innerHeight)(mark.getBoundingClientRect()))"""
    )


def test_a_question_finds_its_page_and_a_word_its_synonyms(visit):
    first = visit("search.html?q=how+to+install").locator("#search-results a").first
    assert first.get_attribute("href").startswith("docs/install")
    assert visit("search.html?q=xlsx").locator("#search-results a[href^='docs/corpora']").count()


def test_a_number_is_searched_and_marked_whole(visit):
    number = re.search(r"0\.\d{3}", visit("claims.html").locator("#claim-en6").inner_text())[0]
    page = visit(f"search.html?q={number}")
    assert set(page.locator("mark").all_inner_texts()) == {number}
    page.locator("#search-results a[href$='#claim-en6']").click()
    page.locator("article mark").first.wait_for(state="attached")
    assert set(page.locator("article mark").all_text_contents()) == {number}


@pytest.mark.parametrize("query", ["constructor", "__proto__", "<img src=x> (", "\\", "龘", " "])
def test_any_query_is_safe(visit, query):
    results = visit(f"search.html?q={quote(query)}").locator("#search-results")
    assert ("found" in results.inner_text()) == bool(query.strip())
    assert results.locator("img").count() == 0


@both_ways
def test_a_downloaded_notebook_stands_alone(visit):
    page = visit("notebooks/zh_markers.html")
    page.locator(".dropdown-download-buttons > button").click()
    with page.expect_download() as download:
        page.locator(".btn-download-source-button").click()
    assert download.value.suggested_filename == "zh_markers.ipynb"
    nbformat.validate(notebook := nbformat.read(download.value.path(), 4))
    code, prose = (
        "\n".join(cell.source for cell in notebook.cells if cell.cell_type == kind)
        for kind in ("code", "markdown")
    )
    assert set(re.findall(r"\]\((?!http)([^)]*)\)", prose)) == {"#Glossary"}
    assert "**Marker.**" in prose and "Show the solution" in prose and "assert check" not in code
    assert "This page runs no code" not in prose


def test_the_examples_on_the_api_page_run(visit):
    examples = visit("api.html").locator(".doctest pre").all_inner_texts()
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
    for example in examples:
        runner.run(doctest.DocTestParser().get_doctest(example, {}, "api", None, 0))
    assert examples and not runner.failures


def test_references_are_cited_and_can_be_found(visit):
    references = visit("bibliography.html").locator(".citation")
    assert (
        references.count() == references.filter(has=references.page.locator("a.external")).count()
    )
    assert "Chen et al., 2016" in " ".join(references.locator(".label").all_inner_texts())
    assert references.count() == (ROOT / "book" / "references.bib").read_text("utf-8").count("\n}")


def test_the_sidebar_shows_the_current_page(visit):
    page = visit("bibliography.html")
    page.locator(".primary-toggle:visible").first.click()
    expect(page.locator("a.current")).to_be_in_viewport()
    page.set_viewport_size({"width": 1280, "height": 700})
    expect(visit("api.html").locator("a.current")).to_be_in_viewport()
    expect(page.locator(".bd-sidebar-primary .search-button-field")).to_be_in_viewport(ratio=1)


def test_the_contents_drawer_closes_on_a_choice(visit):
    page = visit("notebooks/en_filter.html")
    page.locator(".secondary-toggle:visible").first.click()
    page.locator("dialog[open] a[href='#verdict']").click()
    expect(page.locator("dialog[open]")).to_have_count(0)
    expect(page.locator("#verdict > h2")).to_be_in_viewport()


def test_the_dark_theme_prints_dark_on_white(visit):
    page = visit("index.html")
    page.evaluate("document.documentElement.dataset.theme = 'dark'")
    ink = "parseInt(getComputedStyle(document.querySelector('article p')).color.slice(4))"
    page.evaluate(f"addEventListener('beforeprint', () => window.printed = {ink})")
    page.pdf(page_ranges="1")
    assert page.evaluate("printed") < 100 < page.evaluate(ink)


@pytest.mark.parametrize("key", ["zh2", "zh4", "en3", "en6", "q3"])
def test_a_verdict_is_the_same_wherever_its_links_lead(visit, key):
    section = f"#{'question' if key.startswith('q') else 'claim'}-{key}"
    page = visit("claims.html")
    verdict = page.locator(f"{section} [role=note]").text_content()
    figure = re.search(r"is (\S+ \[.+?\]), and needs", verdict)[1]
    page.locator(f"{section} a[href$='#verdict-{key}']").click()
    expect(page.locator(f"#verdict-{key}")).to_be_in_viewport()
    assert verdict in page.locator(f"#verdict-{key}").text_content()
    page.locator(f"article a[href$='claims.html{section}']").click()
    expect(page.locator(section)).to_be_in_viewport()
    rows = visit("deviations.html").locator(f"tr:has(a[href$='#verdict-{key}'])")
    assert rows.count() and all(figure in row for row in rows.all_text_contents())
    assert rows.locator(f"a[href$='claims.html{section}']").count() == rows.count()


@pytest.mark.parametrize("chapter", ["zh_fine", "en_non_explicit"])
def test_table_4_keeps_each_printed_figure_beside_ours(visit, chapter):
    page = visit(f"notebooks/{chapter}.html")
    (table,) = page.locator(".scrolls:has-text('nearest label') table:visible").all()
    assert max(row.bounding_box()["height"] for row in table.locator("tbody tr").all()) < 250


def test_an_exercise_says_where_to_do_it(visit):
    assert "notebooks/en_filter.ipynb" in visit("notebooks/en_filter.html").inner_text("#exercise")


def test_the_opening_page_gives_a_reason_once(visit):
    assert visit("index.html").inner_text("article").count("needs the encoder extra") <= 1


def test_no_notebook_printed_a_warning():
    for path in Path(BOOK).glob("notebooks/*.ipynb"):
        for cell in nbformat.read(path, 4).cells:
            printed = [o.text for o in cell.get("outputs", []) if o.get("name") == "stderr"]
            assert not re.search("Warning|WARNING", "".join(printed)), path.name


def test_the_matrix_opens_on_the_screen(visit):
    page = visit("notebooks/en_non_explicit.html")
    page.locator(".confusions td > button").last.click()
    box = page.locator(":popover-open").bounding_box()
    assert box["width"] > 300 and 0 <= box["x"] <= 360 - box["width"] and box["y"] >= 0


@pytest.mark.parametrize("width", [360, 700])
def test_a_wide_table_is_cut_between_its_pairs_and_loses_nothing(visit, width):
    page = visit("notebooks/zh_features.html")
    page.set_viewport_size({"width": width, "height": 740})
    page.reload()
    assert not page.evaluate(HIDDEN_SIDEWAYS)
    box = page.locator(".scrolls").first
    whole, parts = box.locator("table[hidden]"), box.locator("table:visible").all()
    assert len(parts) > 1
    for part in parts:
        assert set(part.locator("thead tr:last-child th:nth-child(odd)").all_inner_texts()) == {
            "printed"
        }
        assert part.locator("tbody th").count() == whole.locator("tbody th").count()
    shown = box.locator("tbody td:visible").all_text_contents()
    assert sorted(shown) == sorted(whole.locator("tbody td").all_text_contents())


def test_wrapped_code_is_still_the_code(visit):
    shown = visit("notebooks/en_arguments.html").locator(".highlight-python pre").first
    assert shown.inner_text().strip() == inspect.getsource(prune).strip()


def test_users_text_stays_text(visit):
    page, text = visit("notebooks/lab_parse.html"), "It cost $5 in <b>town</b> because we paid $6."
    drawing = page.locator(".discourse").first
    drawing.evaluate("(element, markup) => element.innerHTML = markup", parse(text)._repr_html_())
    assert (
        "$5 in <b>town</b>" in drawing.inner_text()
        and drawing.locator("b, mjx-container").count() == 0
    )
