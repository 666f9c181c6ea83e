"""The book's sources, in a checkout or inside an installed wheel."""

import ast
from pathlib import Path
from typing import Any

import nbformat

_ABOVE = Path(__file__).parents[2]
ROOT = _ABOVE if (_ABOVE / "_toc.yml").exists() else _ABOVE / "discourse_book"


def read_notebooks(root: Path = ROOT) -> dict[str, Any]:
    paths = sorted((root / "notebooks").glob("*.ipynb"))
    return {path.stem: nbformat.read(path, 4) for path in paths}


def tags(cell: Any) -> list[str]:
    return cell.metadata.get("tags", [])


def defaults(notebook: Any) -> dict[str, Any]:
    """The names in the ``parameters`` cell, with their values."""
    cells = [cell.source for cell in notebook.cells if "parameters" in tags(cell)]
    found = {}
    for line in ast.parse("\n".join(cells)).body:
        if isinstance(line, ast.Assign | ast.AnnAssign) and line.value:
            target = line.targets[0] if isinstance(line, ast.Assign) else line.target
            found[ast.unparse(target)] = ast.literal_eval(line.value)
    return found


def title(notebook: Any) -> str:
    return notebook.cells[0].source.splitlines()[0].lstrip("# ")
