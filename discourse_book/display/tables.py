"""Tables, drawn from their stored form, so that a recorded table looks like a live one."""

import re
from itertools import groupby
from typing import Any

from discourse_core.display.html import Html, escape, scrolling


def show(value: Any, digits: int = 3) -> str:
    """A stored value as text.

    >>> show({"value": 0.5, "low": 0.25, "high": 0.75}), show(12345), show(None)
    ('0.500 [0.250, 0.750]', '12,345', '–')
    """
    if isinstance(value, dict):
        middle, low, high = (show(value[key], digits) for key in ("value", "low", "high"))
        return f"{middle} [{low}, {high}]"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:,.{digits}f}"
    return "–" if value is None else f"{value:,}" if isinstance(value, int) else str(value)


def draw_table(data: dict[str, Any]) -> Html:
    """Columns that share a heading, such as a printed figure and ours, are ruled off together."""
    columns, cells = data["columns"], data["cells"]
    grouped = bool(columns) and len(columns[0]) > 1
    sides = [
        "left" if any(re.match(r"[^\W\d]", show(row[at])) for row in cells) else "right"
        for at in range(len(columns))
    ]

    def style(at: int, side: str) -> str:
        opens = grouped and (at == 0 or columns[at][:-1] != columns[at - 1][:-1])
        border = ";border-left:1px solid #888" if opens else ""
        return f'style="text-align:{side}{border}"'

    head = ""
    for depth in range(len(columns[0]) if columns else 0):
        head += "<tr><td></td>"
        above = [column[: depth + 1] for column in columns]
        for label, group in groupby(range(len(columns)), above.__getitem__):
            first, *rest = group
            look = style(first, "center" if rest else sides[first])
            head += f'<th scope="col" colspan="{1 + len(rest)}" {look}>{escape(label[-1])}</th>'
        head += "</tr>"
    body = ""
    for name, row in zip(data["rows"], cells, strict=True):
        heading = f"text-align:left;font-weight:500;min-width:{min(len(name) * 0.5, 8):.0f}em"
        body += f'<tr><th scope="row" style="{heading}">{_cell(name)}</th>'
        body += "".join(f"<td {style(at, sides[at])}>{_cell(v)}</td>" for at, v in enumerate(row))
        body += "</tr>"
    table = f"<table><thead>{head}</thead><tbody>{body}</tbody></table>"
    return Html(f'<p class="caption-text">{escape(data["caption"])}</p>{scrolling(table)}')


def _cell(value: Any) -> str:
    text = escape(show(value))
    if estimate := re.fullmatch(r"(\S+) (\[\S+, \S+\])", text):
        return f'{estimate[1]} <small style="opacity:.75;white-space:nowrap">{estimate[2]}</small>'
    return re.sub(r"(?<=[a-z]\.)(?=[A-Za-z]{4})", "<wbr>", text)  # long senses may break
