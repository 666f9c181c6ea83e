"""Constituency trees whose nodes know their parent and the tokens that they cover."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from discourse_core.errors import DiscourseError

MAX_DEPTH = 200
_WORD = r"(?:\\[()]|[^\s()])+"  # a bracket after a backslash is part of a word
_PIECE = re.compile(rf"\(\s*(?:{_WORD})?|\)|{_WORD}")  # "(" with its label, ")", or a leaf
_FUNCTION_TAGS = re.compile(r"(?<=\w)[-=]\w.*")


@dataclass(eq=False, slots=True)
class Node:
    """A constituent. A part-of-speech tag is a node with one token and no children."""

    label: str
    tokens: range  # indices in the document
    children: list[Node] = field(default_factory=list, repr=False)
    parent: Node | None = field(default=None, repr=False)

    def level_order(self) -> Iterator[Node]:
        """This node, then its children, then theirs."""
        queue = deque([self])
        while queue:
            node = queue.popleft()
            yield node
            queue.extend(node.children)

    def path_to_root(self) -> list[Node]:
        path = [self]
        while parent := path[-1].parent:
            path.append(parent)
        return path

    def siblings(self) -> tuple[list[Node], list[Node]]:
        """The siblings to the left, and those to the right."""
        family = self.parent.children if self.parent else [self]
        at = family.index(self)
        return family[:at], family[at + 1 :]

    def context(self) -> tuple[str, str, str, str]:
        """The labels of this node, its parent, and its nearest left and right siblings."""
        left, right = self.siblings()
        return (
            self.label,
            self.parent.label if self.parent else "NONE",
            left[-1].label if left else "NONE",
            right[0].label if right else "NONE",
        )

    def covering(self, indices: Sequence[int]) -> Node:
        """The highest of the smallest constituents that cover the tokens, which are in order."""
        best = node = self
        while below := [
            child
            for child in node.children
            if indices[0] in child.tokens and indices[-1] in child.tokens
        ]:
            node = below[0]
            if len(node.tokens) < len(best.tokens):
                best = node
        return best


def read_tree(brackets: str, sentence: range, place: str = "tree") -> Node:
    """Read one tree over the sentence's tokens, and strip its function tags.

    An empty tree, which parsers give for sentences that they fail on, becomes a flat one.

    >>> tree = read_tree("(S (NP-SBJ (PRP It)) (VP (VBD rained)))", range(4, 6))
    >>> [(node.label, *node.tokens) for node in tree.level_order()]
    [('S', 4, 5), ('NP', 4), ('VP', 5), ('PRP', 4), ('VBD', 5)]
    """
    if not brackets.strip("() \r\n"):
        brackets = f"(ROOT {'(X _)' * len(sentence)})"
    try:
        root = _read_brackets(brackets, sentence.start)
    except ValueError as error:
        raise DiscourseError(f"{place}: bad tree: {error}. Parse the sentence again.") from None
    if len(root.tokens) != len(sentence):
        raise DiscourseError(
            f"{place}: the tree has {len(root.tokens)} leaves but the sentence has "
            f"{len(sentence)} tokens. Parse the same tokens again."
        )
    return root


def _read_brackets(brackets: str, token: int) -> Node:
    """The tree whose first leaf is that token."""
    unclosed: list[Node] = []
    whole = []
    for piece in _PIECE.findall(brackets):
        if piece.startswith("("):
            label = _FUNCTION_TAGS.sub("", piece[1:].strip())
            node = Node(label or "ROOT", range(token, token))
            if unclosed:
                node.parent = unclosed[-1]
                node.parent.children.append(node)
            else:
                whole.append(node)
            unclosed.append(node)
            if len(unclosed) > MAX_DEPTH:
                raise ValueError(f"it is deeper than the limit of {MAX_DEPTH} levels")
        elif not unclosed:
            raise ValueError(f"{piece[:30]!r} is outside its brackets")
        elif piece == ")":
            node = unclosed.pop()
            node.tokens = range(node.tokens.start, token)
        else:
            token += 1
    if unclosed:
        raise ValueError("a bracket is not closed")
    if len(whole) > 1:
        raise ValueError("it is several trees")
    return whole[0]
