"""The plot theme, and the few kinds of plot that the book uses."""

import io
import re
import textwrap
import warnings
from collections.abc import Iterable, Mapping
from itertools import cycle
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import seaborn as sns
from matplotlib import pyplot as plt
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from discourse_book.display.svg import address, picture
from discourse_book.evaluation.stored import to_json
from discourse_core.display.html import BLUE, GREEN, GREY, ORANGE, PINK, Html, escape

# A system has one colour and one marker in every plot. The first pattern in its name decides.
SYSTEMS = {
    r"baseline|majority": (GREY, "X"),
    r"^printed": ("#222222", "^"),
    r"^our rerun|^(the )?paper": (ORANGE, "s"),
    r"frozen": ("#7fcdb0", "d"),
    r"^(ours \+ )?encoder|^fine-tuned": (GREEN, "D"),
    r"^small": ("#8c510a", "h"),
    r"^improved|^ours": (BLUE, "o"),
    r"^prompt": (PINK, "P"),
}
# What is not a system takes none of their colours.
OTHERS = (("#6a3d9a", "o"), ("#b2182b", "v"), ("#56b4e9", "s"), ("#8c613c", "D"), ("#999933", "^"))
PHONE = 4.0  # inches across; 10-point text is then 11 pixels high on a 360-pixel screen

_DRAWN_FROM: WeakKeyDictionary[Axes, dict[str, Any]] = WeakKeyDictionary()


def _styles(names: Iterable[str]) -> dict[str, tuple[str, str]]:
    """Each series' colour and marker. Two variants of one system differ in their markers."""
    styles: dict[str, tuple[str, str]] = {}
    others, spare = cycle(OTHERS), cycle("v*<>ph")
    for name in names:
        known = (style for key, style in SYSTEMS.items() if re.search(key, str(name).lower()))
        style = next(known, None) or next(others)
        styles[name] = (style[0], next(spare)) if style in styles.values() else style
    return styles


def use_theme() -> None:
    sns.set_theme(
        style="whitegrid",
        palette=[colour for colour, _ in OTHERS],
        rc={
            "figure.figsize": (7, 3.6),
            "svg.fonttype": "none",  # the browser draws the text, so Chinese needs no font file
            "svg.hashsalt": "discourse",
            "text.parse_math": False,
            "font.sans-serif": ["DejaVu Sans", "Noto Sans CJK SC", "PingFang SC", "sans-serif"],
            "font.size": 10,
            **dict.fromkeys(["xtick.labelsize", "ytick.labelsize", "legend.fontsize"], 10),
            "axes.labelsize": 10.5,
            "legend.frameon": False,
            "legend.handletextpad": 0.4,
        },
    )
    # Matplotlib only measures the glyphs that it lacks.
    warnings.filterwarnings("ignore", "Glyph .* missing from")


def dots(
    series: Mapping[str, Mapping[str, Any]],
    xlabel: str,
    ylabel: str,
    baseline: tuple[str, float] | None = None,
) -> Axes:
    """A row for each item and a marker for each series, with intervals where there are any."""
    rows = list(dict.fromkeys(row for values in series.values() for row in values))
    height = 1.1 + len(rows) * (0.24 + 0.07 * len(series))
    _, axes = plt.subplots(figsize=(6.2, height))
    step = min(0.24, 0.7 / len(series))
    for name, (colour, marker) in _styles(series).items():
        places = []
        for row in series[name]:  # the series that share a row spread out around its middle
            sharing = [other for other in series if row in series[other]]
            places.append(rows.index(row) + step * (sharing.index(name) - (len(sharing) - 1) / 2))
        low, middle, high = _intervals(series[name].values())
        axes.plot(middle, places, marker, color=colour, label=name)
        axes.hlines(places, low, high, color=colour)
    axes.grid(False, axis="y")
    for at in range(0, len(rows), 2):  # bands show which markers belong to a row
        axes.axhspan(at - 0.5, at + 0.5, color="0.95", zorder=0)
    if baseline:
        axes.axvline(baseline[1], color=GREY, linestyle="--", linewidth=1, label=baseline[0])
    axes.set_yticks(range(len(rows)), [textwrap.fill(str(row), 36) for row in rows])
    axes.set_ylim(len(rows) - 0.5, -0.5)
    return _finish(axes, "dots", series, xlabel, ylabel, baseline=baseline)


def _intervals(values: Iterable[Any]) -> NDArray[Any]:
    """Rows of lower ends, values and upper ends. A plain number is all three."""
    keys, stored = ("low", "value", "high"), to_json(list(values))
    return np.array([[v[key] if isinstance(v, dict) else v for v in stored] for key in keys], float)


def _finish(
    axes: Axes, kind: str, data: Mapping[str, Any], xlabel: str, ylabel: str, **options: Any
) -> Axes:
    """Label the plot, and remember what it was drawn from."""
    axes.set(xlabel=xlabel, ylabel=ylabel)
    axes.minorticks_off()
    names = axes.get_legend_handles_labels()[1]
    if len(names) > 1 or kind != "dots":
        columns = max(1, min(4, 80 // (max(map(len, names)) + 4)))
        axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=columns, columnspacing=1)
    # As pairs, because a notebook's file sorts the keys of a mapping.
    pairs = [[name, [list(item) for item in values.items()]] for name, values in data.items()]
    chart = {"kind": kind, "data": pairs, "xlabel": xlabel, "ylabel": ylabel, "options": options}
    _DRAWN_FROM[axes] = to_json(chart)
    return axes


def chart_of(axes: Axes) -> dict[str, Any] | None:
    """The data from which ``draw_chart`` can draw one of this module's plots again."""
    return _DRAWN_FROM.get(axes)


def curve(series: Mapping[str, Mapping[int, Any]], xlabel: str, ylabel: str) -> Axes:
    """Lines with interval bands, over a logarithmic axis."""
    _, axes = plt.subplots(figsize=(6.2, 3.4))
    for name, (colour, marker) in _styles(series).items():
        points = {int(size): score for size, score in series[name].items()}
        sizes = sorted(points)
        low, middle, high = _intervals(points[size] for size in sizes)
        axes.plot(sizes, middle, marker=marker, color=colour, label=name)
        axes.fill_between(sizes, low, high, color=colour, alpha=0.2)
    axes.set_xscale("log")
    axes.set_xticks(sizes, [f"{size:,}" for size in sizes])
    return _finish(axes, "curve", series, xlabel, ylabel)


def tradeoff(points: Mapping[str, Any], xlabel: str, ylabel: str) -> Axes:
    """Each system's score, with its interval, against its cost."""
    _, axes = plt.subplots(figsize=(6.2, 3.4))
    for name, (colour, marker) in _styles(points).items():
        cost, (low, middle, high) = points[name]["cost"], _intervals([points[name]["score"]])
        axes.plot(cost, middle, marker, color=colour, label=name, markersize=8)
        axes.vlines(cost, low, high, color=colour)
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.margins(x=0.15)
    return _finish(axes, "tradeoff", points, xlabel, ylabel)


def draw_chart(chart: Mapping[str, Any]) -> Html:
    """A plot that was stored as data."""
    kinds: dict[str, Any] = {"dots": dots, "curve": curve, "tradeoff": tradeoff}
    data = {name: dict(values) for name, values in dict(chart["data"]).items()}
    axes = kinds[chart["kind"]](data, chart["xlabel"], chart["ylabel"], **chart.get("options", {}))
    return figure(axes, chart["caption"], chart["alt"])


def figure(axes: Axes, caption: str, alt: str) -> Html:
    """The plot as a captioned picture, with a second layout that a phone shows in its place."""
    whole = axes.get_figure(root=True)
    assert whole is not None
    wide = _picture(whole, bbox_inches="tight")
    _fit_a_phone(whole, axes)
    narrow = _picture(whole)
    plt.close(whole)
    return Html(
        f"<figure>{picture(wide, alt, 'max-width:100%', narrow)}"
        f'<figcaption class="caption-text">{escape(caption)}</figcaption></figure>'
    )


def _picture(whole: Figure, **options: Any) -> str:
    buffer = io.BytesIO()
    whole.savefig(buffer, format="svg", metadata={"Date": None}, **options)
    return address(buffer.getvalue())


def _fit_a_phone(whole: Figure, axes: Axes) -> None:
    """Keep the size of the text: wrap the labels, and grow downwards."""
    height = whole.get_figheight()
    names = [label.get_text() for label in axes.get_yticklabels()]
    if any(len(name) > 20 for name in names):
        names = [textwrap.fill(name, 20) for name in names]
        axes.set_yticks(axes.get_yticks(), names)
        height = max(height, 0.9 + len(names) * (0.25 + 0.16 * max(n.count("\n") for n in names)))
    axes.set_xlabel(textwrap.fill(axes.get_xlabel(), 28))
    if legend := axes.get_legend():
        names = [textwrap.fill(text.get_text(), 40) for text in legend.get_texts()]
        columns = 2 if max(map(len, names), default=0) <= 18 else 1
        handles = [handle for handle in legend.legend_handles if handle]
        whole.legend(handles, names, loc="outside upper center", ncols=columns)
        legend.remove()
        height += 0.22 * len(names) / columns
    whole.set_size_inches(PHONE, height)
    whole.set_layout_engine("constrained")
