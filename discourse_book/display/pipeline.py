"""A parser's stages as a flow chart."""

from collections.abc import Mapping, Sequence

from discourse_core.display.html import BLUE, Html, escape


def draw_pipeline(rows: Mapping[str, Sequence[str]]) -> Html:
    """One row of boxes for each part of a pipeline."""
    style = f"border:2px solid {BLUE};border-radius:6px;padding:.35em .6em;display:inline-block"
    drawn = []
    for title, stages in rows.items():
        boxes = " → ".join(
            f'<span style="{style};margin:.2em 0">{escape(s)}</span>' for s in stages
        )
        drawn.append(f"<div><small>{escape(title)}</small><br>{boxes}</div>")
    return Html('<div style="margin:.2em 3em;font-size:1.3em">↓</div>'.join(drawn))
