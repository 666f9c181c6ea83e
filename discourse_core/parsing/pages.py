"""The words that a browser shows in a saved web page."""

from collections import Counter
from pathlib import Path

import turbohtml
from turbohtml.cssom import computed_style

from discourse_core.errors import DiscourseError
from discourse_core.files import needs_guess, read_bytes, read_text

MOST_BYTES = 2**25  # nearly all of a large page is its pictures
MOST_TAGS = 500_000

_HIDDEN = """[hidden]:not([hidden=until-found]), dialog:not([open]), template, noscript, noframes,
    iframe, select, datalist, audio, video, canvas, svg title, desc, annotation, annotation-xml"""
_NOT_SHOWN = {  # with what each is counted as
    "script, style": "",
    _HIDDEN: "hidden elements",
    "title": "page titles",
    "del": "deleted passages",
    "rt, rp": "phonetic guides",
    "sup:has(a[href*='#']), a[href*='#']:has(> sup), [role=doc-noteref]": "footnote marks",
}
_RAW = "script, style, title, textarea"  # whose content has no tags
# Each of these becomes a plain paragraph, with no indent and no columns.
_BLOCKS = """table, caption, thead, tbody, tfoot, tr, td, th, ul, ol, li, dl, dt, dd, blockquote,
    center, form, fieldset, legend, button, textarea"""


def page_text(path: Path, skipped: Counter[str]) -> str:
    """The paragraphs, with a blank line between them."""
    page = _parse(path)
    _apply_styles(page)
    for selector, kind in _NOT_SHOWN.items():
        for element in page.select(selector):
            if kind and element.text.strip():
                skipped[kind] += 1
            element.extract()
    for item in page.select("li"):
        texts = (node for node in item.descendants if isinstance(node, turbohtml.Text))
        if first := next((text for text in texts if text.data.strip()), None):
            first.data = "- " + first.data.lstrip().removeprefix("- ")
    for block in page.select(_BLOCKS):
        block.tag = "div"
    if not (text := page.to_text()) and skipped["hidden elements"]:
        raise DiscourseError(
            f"{path}: it shows no text until its scripts run. Copy the text from a browser."
        )
    return text


def _parse(path: Path) -> turbohtml.Document:
    data = read_bytes(path, MOST_BYTES)
    if data.count(b"<") > MOST_TAGS:
        raise DiscourseError(f"{path}: more than the limit of {MOST_TAGS:,} tags. Split the page.")
    # What a page declares spares us a guess. An editor that saves it as Unicode leaves that stale.
    page = turbohtml.parse(data, scripting=True) if needs_guess(data) else None
    if page is None or page.encoding_confidence != "certain" or page.encoding == "UTF-8":
        page = turbohtml.parse(read_text(path), scripting=True)
    cut_off = any(error.code.startswith("eof-") for error in page.errors)
    if cut_off or any(
        data.endswith(raw.text.encode()) for raw in page.select(_RAW) if raw.text.strip()
    ):
        raise DiscourseError(
            f"{path}: a tag, comment or script is never closed, and hides the rest of the page. "
            "Close it, or save the page again."
        )
    return page


def _apply_styles(page: turbohtml.Document) -> None:
    """Say in the elements themselves what the page's style sheets hide, or set apart."""
    hidden, blocks = [], []
    for element in page.select("body *"):
        style = computed_style(element)
        if style.get("display") == "none" or style.get("visibility") == "hidden":
            hidden.append(element)
        elif style.get("display") == "block" and element.tag in ("span", "a", "b", "label"):
            blocks.append(element)
    for element in hidden:  # only now, since a change would alter what the selectors match
        element.attrs["hidden"] = ""
    for element in blocks:
        element.tag = "div"
