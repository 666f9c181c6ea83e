"""The prose of a Markdown text: no markup, headings, code or tables."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

from discourse_core.text.prose import ITEM, Edit, Prose

_OPTIONS = "TABLES FOOTNOTES STRIKETHROUGH TASKLISTS YAML_STYLE_METADATA_BLOCKS".split()
_NOT_PROSE = {
    "Heading": "headings",
    "CodeBlock": "blocks of code",
    "Table": "tables",
    "Image": "pictures",
    "MetadataBlock": "blocks of metadata",
}
_TAG = re.compile(r"<!--.*?(?:-->|\Z)|</?(?!br\b)[A-Za-z][^<>]*>", re.DOTALL)
_FENCE = re.compile(r"^ {0,3}(`{3,}(?=[^`\n]*$)|~{3,})", re.MULTILINE)


def markdown_prose(text: str) -> Prose:
    """What a Markdown text says in its sentences.

    >>> markdown_prose("# Rain\\nWe *left*, [so](x.html) far.").text
    '\\nWe left, so far.'
    """
    return Prose.of(text).edited(_edits(text))


def open_fence(text: str) -> str:
    """The fence of the block of code in which the text breaks off, if it does."""
    opened = ""
    for fence in _FENCE.findall(text):
        if not opened or fence.startswith(opened):
            opened = "" if opened else fence
    return opened


def _edits(text: str) -> Iterator[Edit]:
    """Whatever lies between the pieces of text is markup. Its line ends stay."""
    done = 0
    for kind, start, end in [*_elements(text), ("Text", len(text), len(text))]:
        if start < done:  # it is inside something that was left out
            continue
        if text[done:start].strip():
            yield Edit(done, start, "\n" * text.count("\n", done, start), "")
        if kind == "Item":
            end = start + 1
            yield Edit(start, end, ITEM, "")
        elif kind in _NOT_PROSE:
            yield Edit(start, end, "\n" * text.count("\n", start, end), _NOT_PROSE[kind])
        elif kind != "Text":
            markup = re.compile("`+") if kind == "Code" else _TAG
            omits = "" if kind == "Code" else "HTML tags and comments"
            yield from (Edit(*m.span(), "", omits) for m in markup.finditer(text, start, end))
        done = end


def _elements(text: str) -> Iterator[tuple[str, int, int]]:
    """The kind and place of each element that is either kept or left out as a whole."""
    from pyromark import Options, events_with_range

    source = text.replace("\ufeff", " ").encode(errors="replace")
    # The library counts bytes. Those of the form 10xxxxxx go on with a character.
    firsts = [at for at, byte in enumerate(source) if byte >> 6 != 0b10]
    options = Options(sum(Options[f"ENABLE_{name}"] for name in _OPTIONS))
    for event, place in events_with_range(source.decode(), options=options):
        element: Any = event.get("Start", event) if isinstance(event, dict) else event
        kind = element if isinstance(element, str) else next(iter(element))
        if kind in (*_NOT_PROSE, "Text", "Code", "Item", "HtmlBlock", "InlineHtml"):
            yield kind, bisect_left(firsts, place["start"]), bisect_left(firsts, place["end"])
