"""The index that ``_static/search.js`` searches: the visible text of every section.

The book is small enough to scan, and scanning finds Chinese without cutting it into words. The
index is a script and not JSON, because a page opened from disk may load scripts and nothing else.
For that reason Pagefind (1.5) finds nothing from disk, and it does not match 因為 with 因为 either.
"""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from bs4 import BeautifulSoup

from discourse_core.document import single_spaced
from discourse_core.text import simplify

# As in search.js, which marks the words that this text matched.
UNSEEN = (
    "script, style, .aside, .headerlink, .hide, .toggle, .confusions td div, [hidden], .dt-legend"
)
BLOCKS = "p, div, li, td, th, dt, dd, pre, summary, figcaption, h1, h2, h3, h4"


def write_index(html: Path, pages: Iterable[str]) -> None:
    sections = [section for page in pages for section in _sections(html, f"{page}.html")]
    seen = set("".join(simplify(section["heading"] + section["text"]) for section in sections))
    han = "".join(map(chr, range(0x4E00, 0xA000)))
    simple = simplify(" ".join(han))[::2]  # each character by itself
    index = {
        "sections": sections,
        "simplified": {a: b for a, b in zip(han, simple, strict=True) if a != b and b in seen},
    }
    script = f"showResults({json.dumps(index, ensure_ascii=False)});"
    (html / "searchindex.js").write_text(script, "utf-8")


def _sections(html: Path, page: str) -> Iterator[dict[str, str]]:
    article = BeautifulSoup((html / page).read_text("utf-8"), "html.parser").select("article")[0]
    for unseen in article.select(UNSEEN):
        unseen.extract()
    for block in article.select(BLOCKS):
        block.append(" ")
    sections = [section.extract() for section in article.select("section[id]")]
    headings = [s.select("h1, h2, h3, h4, h5")[0].extract().get_text().strip() for s in sections]
    for section, heading in zip(sections, headings, strict=True):
        text = single_spaced(section.get_text())
        yield {
            "page": page,
            "anchor": str(section["id"]),
            "title": headings[0],
            "heading": heading,
            "text": re.sub(r"(?<=[一-鿿]) (?=[一-鿿])", "", text),
        }
