"""A constituency tree with a connective, its path to the root, and the pruned candidates."""

from collections.abc import Sequence
from typing import Any

from discourse_core.display.html import BLUE, GREY, ORANGE, Html, escape, svg, svg_text
from discourse_core.document import Document
from discourse_core.english.pruning import connective_node, prune
from discourse_core.tree import Node

ROW = 40
NARROW, WIDE = 400, 860  # pixels of tree that stay legible on a phone, and on a page


def draw_tree(document: Document, connective: Sequence[int]) -> Html:
    """The connective is filled, its path is thick, and the candidates are boxed."""
    path = connective_node(document, tuple(connective)).path_to_root()
    candidates = [c.node for c in prune(document, tuple(connective), previous=False, rest=False)]
    picture, width = _branches(document, connective, path, candidates)
    outline = _outline(document, path[-1], path, candidates)
    if width > WIDE:
        picture = outline
    elif width > NARROW:  # the book's style sheet swaps the two on a narrow screen
        picture = (
            f'<div class="if-wide">{picture}</div><div class="if-narrow" hidden>{outline}</div>'
        )
    return Html(
        f"{picture}<p><small>Filled: the connective. Thick line: its path to the root. "
        "Boxed: the candidates for its arguments.</small></p>"
    )


def _outline(document: Document, node: Node, path: list[Node], candidates: Sequence[Any]) -> str:
    """The tree as an indented list, which grows downwards and so fits any width."""
    look = f"background:{ORANGE}88" if node is path[0] else ""
    look = f"border:2px solid {BLUE}" if node in candidates else look
    label = f'<small style="padding:0 .3em;border-radius:4px;{look}">{escape(node.label)}</small>'
    words = "" if node.children else " ".join(document.words[index] for index in node.tokens)
    line = f"4px solid {ORANGE}" if node in path[1:] else f"1px solid {GREY}"
    below = "".join(_outline(document, child, path, candidates) for child in node.children)
    return (
        f"<div>{label} <b>{escape(words)}</b></div>"
        f'<div style="margin-left:.4em;padding-left:.6em;border-left:{line}">{below}</div>'
    )


def _branches(
    document: Document, connective: Sequence[int], path: list[Node], candidates: Sequence[Any]
) -> tuple[str, float]:
    """The tree with its root on top, and its width."""
    centres, right = {}, 12.0
    for index in path[-1].tokens:
        width = max(8 * len(document.words[index]), 34) + 10
        centres[index], right = right + width / 2, right + width
    bottom = ROW * max(len(node.path_to_root()) for node in path[-1].level_order()) + 14
    lines, labels = [], []

    def place(node: Node, y: float) -> float:
        below = [place(child, y + ROW) for child in node.children]
        ends = below or [centres[index] for index in node.tokens] or [0]
        x = (ends[0] + ends[-1]) / 2
        for child, end in zip(node.children, below, strict=True):
            stroke = f'{ORANGE}" stroke-width="4' if child in path else GREY
            lines.append(f'<path d="M{x} {y + 6}L{end} {y + ROW - 15}" stroke="{stroke}"/>')
        if not below:
            lines.append(
                f'<path d="M{x} {y + 6}V{bottom - 14}" stroke="{GREY}" stroke-dasharray="2 3"/>'
            )
        if node is path[0] or node in candidates:
            half = 4.5 * len(node.label) + 7
            paint = f'fill="{ORANGE}88"' if node is path[0] else f'fill="none" stroke="{BLUE}"'
            lines.append(
                f'<rect x="{x - half}" y="{y - 15}" width="{2 * half}" height="21" rx="4" '
                f'stroke-width="2" {paint}/>'
            )
        labels.append(svg_text(x, y, node.label))
        return x

    place(path[-1], 20)
    for index, x in centres.items():
        bold = 'font-weight="bold"' if index in connective else ""
        labels.append(svg_text(x, bottom, document.words[index], look=bold))
    alt = f"A constituency tree. Candidates: {', '.join(n.label for n in candidates if n)}"
    return svg(lines + labels, right + 12, bottom + 10, alt), right + 12
