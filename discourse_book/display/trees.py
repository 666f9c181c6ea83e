"""A constituency tree with a connective, its path to the root, and the pruned candidates."""

from collections.abc import Sequence
from dataclasses import dataclass

from discourse_book.display.svg import Drawing, draw, svg_text
from discourse_core.display.html import BLUE, GREY, ORANGE, Html
from discourse_core.document import Document
from discourse_core.english.pruning import connective_node, prune
from discourse_core.tree import Node

ROW, LINE, INDENT = 40, 25, 24  # pixels: a level of the tree, and a line and a step of the outline
NARROW, WIDE = 400, 860  # pixels of tree that stay legible on a phone, and on a page


def draw_tree(document: Document, connective: Sequence[int]) -> Html:
    """The connective is filled, its path is thick, and the candidates are boxed."""
    path = connective_node(document, tuple(connective)).path_to_root()
    pruned = prune(document, tuple(connective), previous=False, rest=False)
    tree = MarkedTree(document.words, connective, path, [c.node for c in pruned if c.node])
    branches, outline = tree.branches(), tree.outline()
    alt = f"A constituency tree. Candidates: {', '.join(node.label for node in tree.candidates)}"
    picture = draw(
        outline if branches.width > WIDE else branches,
        alt,
        on_a_phone=outline if branches.width > NARROW else None,
    )
    return Html(
        f"{picture}<p><small>Filled: the connective. Thick line: its path to the root. "
        "Boxed: the candidates for its arguments.</small></p>"
    )


@dataclass
class MarkedTree:
    """One tree in two layouts, which share their marks."""

    words: Sequence[str]  # of the document
    connective: Sequence[int]
    path: list[Node]  # from the connective's node to the root
    candidates: list[Node]

    def branches(self) -> Drawing:
        """The root on top, and the words along the bottom."""
        root, centres, right = self.path[-1], {}, 12.0
        for index in root.tokens:
            width = max(8 * len(self.words[index]), 34) + 10
            centres[index], right = right + width / 2, right + width
        bottom = ROW * max(len(node.path_to_root()) for node in root.level_order()) + 14
        lines, labels = [], []

        def place(node: Node, y: float) -> float:
            below = [place(child, y + ROW) for child in node.children]
            ends = below or [centres[index] for index in node.tokens] or [0]
            x = (ends[0] + ends[-1]) / 2
            for child, end in zip(node.children, below, strict=True):
                lines.append(self._edge(child, f"M{x} {y + 6}L{end} {y + ROW - 15}"))
            if not below:
                lines.append(
                    f'<path d="M{x} {y + 6}V{bottom - 14}" stroke="{GREY}" stroke-dasharray="2 3"/>'
                )
            labels.append(self._label(node, x, y))
            return x

        place(root, 20)
        labels += [self._word(index, x, bottom) for index, x in centres.items()]
        return Drawing(lines + labels, right + 12, bottom + 10)

    def outline(self) -> Drawing:
        """A line for each node, indented under its parent, so that the tree grows downwards."""
        thin: list[str] = []
        thick: list[str] = []  # drawn over the thin lines, which share their course
        labels: list[str] = []
        ends: list[float] = []  # where each line so far stops on the right

        def place(node: Node, left: float) -> None:
            y, right = LINE * (len(ends) + 1), left + _width(node)
            labels.append(self._label(node, (left + right) / 2, y))
            for index in () if node.children else node.tokens:
                width = 8 * len(self.words[index]) + 12
                labels.append(self._word(index, right + width / 2, y))
                right += width
            ends.append(right)
            for child in node.children:
                elbow = f"M{left + 10} {y + 6}V{LINE * (len(ends) + 1) - 5}H{left + INDENT}"
                (thick if child in self.path else thin).append(self._edge(child, elbow))
                place(child, left + INDENT)

        place(self.path[-1], 6)
        return Drawing(thin + thick + labels, max(ends) + 12, LINE * len(ends) + 14)

    def _edge(self, child: Node, course: str) -> str:
        """The line down to a node from its parent."""
        colour, width = (ORANGE, 4) if child in self.path else (GREY, 1)
        return f'<path d="{course}" fill="none" stroke="{colour}" stroke-width="{width}"/>'

    def _label(self, node: Node, x: float, y: float) -> str:
        text = svg_text(x, y, node.label)
        if node is not self.path[0] and node not in self.candidates:
            return text
        paint = f'fill="{ORANGE}88"' if node is self.path[0] else f'fill="none" stroke="{BLUE}"'
        return (
            f'<rect x="{x - _width(node) / 2}" y="{y - 15}" width="{_width(node)}" height="21" '
            f'rx="4" stroke-width="2" {paint}/>{text}'
        )

    def _word(self, index: int, x: float, y: float) -> str:
        look = 'font-weight="bold"' if index in self.connective else 'font-style="italic"'
        return svg_text(x, y, self.words[index], look=look)


def _width(node: Node) -> float:
    return 9 * len(node.label) + 14
