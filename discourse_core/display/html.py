"""What every drawing shares."""

import re
from dataclasses import dataclass
from html import escape as escape_html

from discourse_core.document import single_spaced

# Mid-tone colours, from Okabe and Ito's palette, read on light and dark pages alike.
BLUE, ORANGE, GREEN, PINK, GREY = "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#8a8a8a"


def escape(text: object) -> str:
    """Text that stays text. A dollar in a span of its own cannot start a formula."""
    return escape_html(str(text)).replace("$", "<span>$</span>")


def plain(text: object) -> str:
    r"""Text that stays text in Markdown.

    >>> print(plain("<b>*x*"))
    \<b\>\*x\*
    """
    return re.sub(r"([\\`*_{}\[\]<>|$&!#~])", r"\\\1", single_spaced(str(text)))


@dataclass(frozen=True)
class Html:
    """Markup that draws itself in a notebook."""

    markup: str

    def _repr_html_(self) -> str:
        return f'<div class="discourse tex2jax_ignore mathjax_ignore">{self.markup}</div>'

    def __repr__(self) -> str:
        return "<a drawing; open the notebook in a browser to see it>"

    def __add__(self, other: "Html") -> "Html":
        return Html(self.markup + other.markup)


def box(title: str, body: str, colour: str = BLUE) -> Html:
    """A note with a coloured edge. ``body`` is markup."""
    return Html(
        f'<div role="note" style="border-left:5px solid {colour};background:{colour}1a;'
        f'padding:.6em 1em;margin:.8em 0;border-radius:4px"><strong>{escape(title)}</strong> '
        f"{body}</div>"
    )


def quoted(markup: str) -> str:
    """Mark text from a corpus, which a page may show and a recorded run must not keep."""
    return f"<!--quoted-->{markup}<!--/quoted-->"


def unquoted(markup: str) -> str:
    """The markup without whatever ``quoted`` marked.

    >>> unquoted("a" + quoted("b") + "c" + quoted("d"))
    'ac'
    """
    return re.sub("<!--quoted-->.*?<!--/quoted-->", "", markup, flags=re.DOTALL)


def scrolling(markup: str) -> str:
    """Wide content scrolls by itself, so that the page still fits a phone."""
    return (
        f'<div class="scrolls" style="overflow-x:auto;max-width:100%" tabindex="0">{markup}</div>'
    )
