"""Blank out whatever in a text is not prose. Any text may be Markdown, or have a little of it."""

import re
from typing import Any

from discourse_core.document import Document, Relation, Span, Spans

FENCE = re.compile(r"^ {0,3}```[^`\n]*$", re.MULTILINE)  # opens or closes a block of code
_TAG = re.compile(r"<!--.*?-->|</?[A-Za-z][^<>]*>|<!--.*", re.DOTALL)


def hide_markup(text: str) -> str:
    """The text with spaces for its markup, headings, code and tables, so that offsets still hold.

    >>> hide_markup("# Rain\\nWe *left*, [so](x.html) far.")
    '      \\nWe  left ,  so          far.'
    """
    from pyromark import Options, events_with_range

    options = (
        Options.ENABLE_TABLES
        | Options.ENABLE_FOOTNOTES
        | Options.ENABLE_STRIKETHROUGH
        | Options.ENABLE_TASKLISTS
        | Options.ENABLE_YAML_STYLE_METADATA_BLOCKS
    )
    source = text.replace("\ufeff", " ").encode(errors="replace")  # the library counts bytes
    pieces: list[str] = []
    done = 0
    for event, place in events_with_range(source.decode(), options=options):
        start, end = place["start"], place["end"]
        if start >= done and (prose := _prose(event, source, start, end)) is not None:
            pieces += _blank(source[done:start].decode()), prose
            done = end
    return "".join([*pieces, _blank(source[done:].decode())])


def without_markup(document: Document, relations: list[Relation]) -> list[Relation]:
    """The relations with a gap wherever a span ran over markup, which lies between tokens."""
    text, tokens = document.text, document.tokens
    if hide_markup(text) == text:
        return relations

    def cut(spans: Spans) -> Spans:
        pieces: list[Span] = []
        for span in spans:
            first, *rest = [tokens[at] for at in document.indices([span])] or [span]
            pieces.append(first)
            for token in rest:
                joins = not text[pieces[-1].end : token.start].strip()
                pieces.append(Span(pieces.pop().start, token.end) if joins else token)
        return tuple(pieces)

    return [relation.with_spans(cut) for relation in relations]


def _prose(event: Any, source: bytes, start: int, end: int) -> str | None:
    """What is kept of an element, or ``None`` if its parts decide. Plain text gets the doubt."""
    match event:
        case {"Text": str(said)}:
            written = source[start:end].decode()
            is_entity = len(said) == 1 and written.startswith("&")
            return said.ljust(len(written)) if is_entity else written
        case {"Code": _}:
            return source[start:end].decode().replace("`", " ")
        case {"Start": "HtmlBlock"}:
            return _TAG.sub(lambda tag: _blank(tag[0]), source[start:end].decode())
        case {"Start": {"Heading": _}}:
            # A paragraph with a rule under it is a heading to Markdown, but not to its writer.
            written = source[start:end].decode()
            lines = written.strip().splitlines()
            ruled = len(lines) > 2 or (len(lines) == 2 and lines[0].rstrip().endswith((".", "。")))
            return None if ruled else _blank(written)
        case {"Start": {"CodeBlock": {"Fenced": _}}} if not source.startswith(b"~~~~", start):
            return _blank(source[start:end].decode())
        case {"Start": {"MetadataBlock": _}} if re.match(rb"---\s+[a-z_-]+:", source[start:end]):
            return _blank(source[start:end].decode())
        case {"Start": {"Table": _} | {"Image": _}}:
            return _blank(source[start:end].decode())
    return None


def _blank(markup: str) -> str:
    return markup if markup.isspace() else re.sub(r"[^\r\n]", " ", markup)
