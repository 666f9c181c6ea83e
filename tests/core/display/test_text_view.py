"""The whole text, drawn, in real Chromium and from disk."""

import shutil
from dataclasses import replace

import pytest

from discourse_core import parse
from discourse_core.display.relations import ARG1, ARG2
from discourse_core.display.senses import explain
from discourse_core.display.text import Text, as_page, draw_text, draw_texts
from discourse_core.document import Relation, Span
from discourse_core.parsing import windows
from discourse_core.parsing.formats import as_html
from discourse_core.parsing.models import Choice

if not shutil.which("chromium"):
    pytest.skip("needs Chromium on PATH", allow_module_level=True)

TEXT = "😀 <b>We</b> paid $5 because it cost $6.\r\n\r\nIf it rains, then we stay. Tea is cheap.\n\n</script>"


def spans(*phrases):
    return tuple(Span(TEXT.index(p), TEXT.index(p) + len(p)) for p in phrases)


RELATIONS = [
    Relation(kind, (sense,), spans(arg1), spans(arg2), spans(*words), probability=chance)
    for kind, sense, arg1, arg2, words, chance in [
        ("Explicit", "Contingency.Cause.Reason", "paid $5", "it cost $6.", ["because"], 0.9),
        ("Explicit", "Contingency.Condition", "we stay.", "it rains,", ["If", "then"], 0.6),
        ("Implicit", 'Expansion."<i>', "If it rains, then we stay.", "Tea is cheap.", [], 0.2),
    ]
]


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def show(browser, tmp_path):
    """Open markup on a phone. A script error, or any request for another file, fails the test."""
    faults, path = [], tmp_path / "page.html"

    def opened(markup, **options):
        path.write_text(markup, "utf-8")
        page = browser.new_page(viewport={"width": 360, "height": 700}, has_touch=True, **options)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", lambda sent: sent.url == path.as_uri() or faults.append(sent.url))
        page.goto(path.as_uri())
        return page

    yield opened
    for context in browser.contexts:
        context.close()
    assert not faults


PAGE = as_page(draw_text(TEXT, RELATIONS), "Title")


def words(page, selector):
    return "|".join(page.locator(f".dt-text {selector}").all_text_contents())


def test_it_reads_without_scripts(show):
    page = show(PAGE, java_script_enabled=False)
    assert [p.strip() for p in page.locator(".dt-text p").all_inner_texts()] == [
        p.strip() for p in TEXT.replace("\r", "").split("\n\n")
    ]
    assert words(page, ".dt-contingency") == "because|If|then"
    assert "contingency 2" in " ".join(page.locator(".dt-legend").inner_text().split())
    assert "misses many relations" in page.inner_text("body")
    assert page.locator("input:visible, button:visible, .dt-text b, li i").count() == 0


def test_pointer_touch_and_keyboard_choose_a_relation(show):
    page = show(PAGE)
    page.get_by_role("button", name="because").click()
    assert (words(page, ".dt-arg1"), words(page, ".dt-arg2")) == ("paid $5", "it cost $6.")
    assert "Arg2 gives the reason for Arg1." in page.inner_text(".dt-panel")
    page.get_by_text("then", exact=True).tap()
    assert "Connective: If … then" in page.inner_text(".dt-panel")
    page.locator(".dt-sign").focus()
    page.keyboard.press("Enter")
    assert "Arg1: If it rains, then we stay." in page.inner_text(".dt-panel")
    page.keyboard.press("ArrowLeft")
    assert words(page, ".dt-arg2") == "it rains,"
    page.keyboard.press("Escape")
    assert not words(page, ".dt-arg2")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_filters_hide_marks_and_never_text(show):
    page = show(PAGE)
    before = page.text_content(".dt-text")
    page.get_by_label("Implicit").first.uncheck()
    assert page.inner_text(".dt-count") == "2 of 3 shown"
    page.locator("[type=range]").fill("0.7")
    assert words(page, "[data-relation]:not(.dt-off)") == "because"
    page.locator("[value=contingency]").uncheck()
    assert page.inner_text(".dt-count") == "0 of 3 shown"
    assert page.text_content(".dt-text") == before


@pytest.mark.parametrize("copies", [1, 30])
@pytest.mark.parametrize("place", ["page", "notebook"])
def test_the_arrows_stay_under_the_finger(show, place, copies):
    drawn = draw_texts([Text(TEXT, RELATIONS)] * copies)
    in_notebook = f'<!doctype html><meta charset="utf-8"><p style="height:90vh">{drawn.markup}'
    page = show(as_page(drawn, "Title") if place == "page" else in_notebook)
    arrow = page.get_by_label("Previous relation")
    arrow.scroll_into_view_if_needed()
    start = arrow.bounding_box()
    for _ in range(12):
        page.mouse.click(start["x"] + 5, start["y"] + 5)
        assert arrow.bounding_box() == pytest.approx(start, abs=1)
        mark = page.locator("[aria-current]").bounding_box()
        assert 0 < mark["y"] < page.locator(".dt-panel").bounding_box()["y"]


def test_shift_enter_is_left_to_the_notebook(show):
    page = show(PAGE + "<script>onkeydown = (event) => { document.title = event.key }</script>")
    page.get_by_role("button", name="because").click()
    page.keyboard.press("Enter")
    assert page.title() == "Title"
    page.keyboard.press("Shift+Enter")
    assert page.title() == "Enter"


def test_after_back_the_filters_agree_with_the_marks(show):
    page = show(PAGE)
    page.locator("[value=contingency]").uncheck()
    page.locator("[type=range]").fill("0.7")
    page.goto("about:blank")
    page.go_back()
    assert not words(page, ".dt-off")
    assert page.locator("[value=contingency]").is_checked()
    assert page.locator("[type=range]").input_value() == "0"


def test_the_arguments_have_colours_of_their_own(show):
    assert not any(colour in PAGE.partition(".dt .dt-arg1")[0] for colour in (ARG1, ARG2))
    page = show(PAGE)
    page.locator(".dt-sign").click()
    inside = page.get_by_text("then", exact=True)  # another relation's connective, in this Arg1
    colour = "element => getComputedStyle(element).backgroundColor"
    assert inside.evaluate(colour) == page.locator(".dt-chosen .dt-arg1").evaluate(colour)


def test_views_in_one_notebook_keep_apart(show):
    twice = [RELATIONS[0], replace(RELATIONS[0], senses=("Temporal",), probability=None)]
    drawn = draw_text(TEXT, twice)._repr_html_() + parse("")._repr_html_()
    page = show('<meta charset="utf-8">' + drawn + draw_text(TEXT, RELATIONS)._repr_html_())
    page.locator(".dt-sign").first.click()  # the second relation of one connective
    assert [bool(text) for text in page.locator(".dt-chosen").all_text_contents()] == [True, False]
    assert "No relation found." in page.inner_text("body")


def test_a_long_text_is_put_together_from_its_windows(show, monkeypatch):
    monkeypatch.setattr(windows, "WINDOW", 300)
    monkeypatch.setattr(windows, "MARGIN", 100)
    text = "".join(f"We left on day {n} because it rained.\n\n" for n in range(30))
    choice = Choice("en", "improved", None)
    results = list(windows.parse_windows(windows.cut("long", [text], choice), choice))
    page = show("\n".join(as_html(results)))
    assert len(results) > 2 and "".join(page.locator(".dt-text p").all_text_contents()) == text
    page.get_by_role("button", name="because").last.click()
    assert words(page, ".dt-arg1") == "We left on day 29"


def test_a_hundred_thousand_words(show):
    def moved(relation, by):
        parts = {name: getattr(relation, name) for name in ("arg1", "arg2", "connective")}
        return replace(
            relation, **{k: tuple(Span(a + by, b + by) for a, b in v) for k, v in parts.items()}
        )

    copies = 100_000 // len(TEXT.split()) + 1
    relations = [moved(r, n * len(TEXT)) for n in range(copies) for r in RELATIONS[::2]]
    page = show(as_page(draw_texts([Text(TEXT * copies, relations)]), "Long"))
    page.locator("[data-step='-1']").click()
    chosen, panel = (page.locator(s).bounding_box() for s in ("[aria-current]", ".dt-panel"))
    assert 0 < chosen["y"] < panel["y"] < 700
    page.locator("[value=expansion]").uncheck()
    assert page.inner_text(".dt-count") == f"{copies:,} of {2 * copies:,} shown"


@pytest.mark.parametrize(
    ("sense", "meaning"),
    [
        ("Contingency.Cause+belief.Result+belief", "Arg2 is the result of Arg1."),
        ("Expansion.Exception.Arg1-as-excpt", "Arg1 is an exception to Arg2."),
        ("Expansion.Manner.Arg2-as-new", "One says how the other is done."),
        ("Causation", "One causes the other."),
        ("Mine", ""),
    ],
)
def test_senses_in_plain_words(sense, meaning):
    assert explain(sense) == meaning
