"""The book's sources, in a checkout or inside an installed wheel."""

import ast
import json
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from typing import Any

_ABOVE = Path(__file__).parents[2]
ROOT = _ABOVE if (_ABOVE / "_toc.yml").exists() else _ABOVE / "discourse_book"


def read_notebook(name: str, root: Path = ROOT) -> Any:
    import nbformat

    return nbformat.read(root / "notebooks" / f"{name}.ipynb", 4)


def skim_notebook(name: str) -> Any:
    """A chapter's cells, for a kernel to look at. Importing nbformat would cost it a second."""
    stored = json.loads((ROOT / "notebooks" / f"{name}.ipynb").read_text("utf-8"))
    cells = [cell | {"source": "".join(cell["source"])} for cell in stored["cells"]]
    return SimpleNamespace(cells=[SimpleNamespace(**cell) for cell in cells])


def read_notebooks(root: Path = ROOT) -> dict[str, Any]:
    paths = sorted((root / "notebooks").glob("*.ipynb"))
    return {path.stem: read_notebook(path.stem, root) for path in paths}


def tags(cell: Any) -> list[str]:
    return cell.metadata.get("tags", [])


def code_of(notebook: Any) -> list[str]:
    return [cell.source for cell in notebook.cells if cell.cell_type == "code"]


def defaults(notebook: Any, tag: str = "parameters") -> dict[str, Any]:
    """The names in the cell with this tag, with their values."""
    return _assigned("\n".join(cell.source for cell in notebook.cells if tag in tags(cell)))


def declared(cells: Iterable[str]) -> dict[str, Any]:
    """The parameters, with their defaults, among the cells that a kernel has run.

    A kernel is not told a cell's tags. It knows a parameters cell by its form, which is nothing
    but lines of ``name: type = value``.

    >>> declared(["seed: int = 0  # why", "c = 2", "folds: int = 5; print(folds)"])
    {'seed': 0}
    """
    found: dict[str, Any] = {}
    for cell in cells:
        with suppress(SyntaxError):
            lines = ast.parse(cell).body
            if all(isinstance(line, ast.AnnAssign) for line in lines):
                found |= _assigned(cell)
    return found


def _assigned(code: str) -> dict[str, Any]:
    found = {}
    for line in ast.parse(code).body:
        if isinstance(line, ast.Assign | ast.AnnAssign) and line.value:
            target = line.targets[0] if isinstance(line, ast.Assign) else line.target
            try:
                found[ast.unparse(target)] = ast.literal_eval(line.value)
            except ValueError:  # a default that only the kernel can work out
                found[ast.unparse(target)] = None
    return found


def experiment_of(notebook: Any) -> str | None:
    """The name that a notebook gives to ``start``."""
    started = re.search(r"""\bstart\(\s*["'](\w+)""", "\n".join(code_of(notebook)))
    return started[1] if started else None


def title(notebook: Any) -> str:
    return notebook.cells[0].source.splitlines()[0].lstrip("# ")
