"""Drawings as images. JupyterLab strips inline SVG from a notebook that it does not trust, such
as a downloaded one, and keeps an image.

An image cannot take its colours from the page, so each is dark on white in either theme.
"""

import base64
from html import escape
from typing import NamedTuple

from discourse_core.display.html import scrolling

INK = "#222222"


class Drawing(NamedTuple):
    shapes: list[str]  # SVG elements, the lowest first
    width: float
    height: float


def draw(drawing: Drawing, alt: str, zoom: float = 1, on_a_phone: Drawing | None = None) -> str:
    """A picture that shrinks with the page, until its text would be too small and it scrolls."""
    narrowest = 0.75 * (on_a_phone or drawing).width
    narrow = address(_file(on_a_phone, zoom)) if on_a_phone else ""
    size = f"max-width:100%;min-width:{narrowest:.0f}px"
    return scrolling(picture(address(_file(drawing, zoom)), alt, size, narrow))


def _file(drawing: Drawing, zoom: float) -> bytes:
    shapes, width, height = drawing
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
        f'width="{zoom * width:.0f}" height="{zoom * height:.0f}" font-family="sans-serif">'
        f"{''.join(shapes)}</svg>"
    ).encode(errors="replace")


def svg_text(x: float, y: float, text: str, size: float = 13, look: str = "") -> str:
    return (
        f'<text x="{x:.1f}" y="{y}" font-size="{size}" text-anchor="middle" fill="{INK}" '
        f"{look}>{escape(text)}</text>"
    )


def address(svg: bytes) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(svg).decode()


def picture(wide: str, alt: str, size: str, narrow: str = "") -> str:
    """The image at the address ``wide``. A phone shows the one at ``narrow``, if there is one."""
    source = f'<source media="(max-width:600px)" srcset="{narrow}">' if narrow else ""
    return (
        f'<picture>{source}<img src="{wide}" alt="{escape(alt)}" class="dark-light" '
        f'style="{size};background:white;border-radius:4px"></picture>'
    )
