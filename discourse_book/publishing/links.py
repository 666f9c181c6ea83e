"""Links are written to work on GitHub. Make them work in the book, which is laid out otherwise."""

import posixpath
import re
from collections.abc import Callable

LINK = re.compile(r"(?<!!)\[((?:[^\[\]\n]|\[[^\[\]\n]*\])*)\]\((?!\w+:|#)([^)#\s]+)(#[^)\s]*)?\)")


def place(source: str) -> str | None:
    """Where a file of the repository lies in the book, if it is there."""
    if source == "README.md":
        return "index.md"
    return source.removeprefix("book/") if re.match("(book|docs|notebooks)/", source) else None


def relink(markdown: str, folder: str) -> str:
    """Mend the links of a page from ``folder``. One that leads out of the book becomes its words.

    >>> relink("[a](../book/claims.md#b) [c](../LICENSE) [d](parsing.md)", "docs")
    '[a](../claims.md#b) c [d](parsing.md)'
    >>> relink("[a](../docs/parsing.md) [b](../README.md#findings)", "book")
    '[a](docs/parsing.md) [b](index.md)'
    """

    def moved(link: re.Match[str]) -> str:
        words, path, within = link.groups("")
        source = posixpath.normpath(f"{folder}/{path}")
        if (target := place(source)) is None:
            return words
        path = posixpath.relpath(target, place(f"{folder}/") or ".")
        if source != "README.md":
            path += within
        return f"[{words}]({path})"

    return replace_links(markdown, moved)


def anchor(heading: str) -> str:
    """The name by which the book links to a heading.

    >>> anchor("What makes a subtype easy?")
    'what-makes-a-subtype-easy'
    """
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def replace_links(markdown: str, change: Callable[[re.Match[str]], str]) -> str:
    """Change each link to another file. A match has its words, its path and any anchor."""
    parts = re.split(r"(?ms)(^```.*?^```|^~~~.*?^~~~)", markdown)  # code has x[i](y), and no links
    return "".join(part if at % 2 else LINK.sub(change, part) for at, part in enumerate(parts))
