"""The students' copy of the course: every notebook without solutions, and what they link to."""

import posixpath
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import nbformat

from discourse_book.publishing.citations import spell_out_citations
from discourse_book.publishing.links import anchor, replace_links
from discourse_book.study.sources import code_of, read_notebooks, tags
from discourse_book.upgrade import upgrade_code
from discourse_core.owned import OwnedFolder

START = "start.ipynb"
TEACHERS_PAGE = "book/teaching.md"
LEFT_OUT = {"solution", "book-only"}  # the tags of cells that students do not get
WELCOME = (
    "# Discourse Parsing, Rerun: the course\n\nEach link opens a notebook. Press Shift+Enter to "
    "run a cell, and Ctrl+S to save. A folded cell is bookkeeping: run it like any other. If you "
    'have no corpus and no network, set `corpus` to `"sample"` at the top of a chapter.\n\n'
)


def write_course(folder: Path, pages: Mapping[str, str]) -> tuple[list[str], list[str]]:
    """Write the course. Returns the files written, and those kept because someone changed them.

    ``pages`` has the book's prose as Markdown, by paths such as ``book/glossary.md``.
    """
    files = {name: nbformat.writes(notebook) for name, notebook in student_copies(pages).items()}
    owned = OwnedFolder(folder)
    kept = owned.in_the_way(files)
    fresh = {name: text for name, text in files.items() if name not in kept}
    owned.write(fresh)
    owned.move_in({}, outdated=owned.listed.keys() - files.keys())
    return list(fresh), kept


def needs_upgrade(path: Path) -> bool:
    """Whether a notebook imports names that have since moved."""
    try:
        cells = code_of(nbformat.read(path, 4))
    except Exception:  # nbformat raises many kinds, and what is no notebook has no imports
        return False
    return any(upgrade_code(code) != code for code in cells)


def student_copies(pages: Mapping[str, str]) -> dict[str, Any]:
    """The notebooks by file name. Pages become notebooks, since JupyterLab shows Markdown raw."""
    sources = {f"notebooks/{name}.ipynb": _unsolved(nb) for name, nb in read_notebooks().items()}
    sources[START] = _page(WELCOME + _plan(pages[TEACHERS_PAGE]))
    waiting = list(sources)

    def moved(link: re.Match[str]) -> str:
        """A page joins the course when something links to it. A link to nothing becomes text."""
        words, path, within = link.groups()
        if (target := _resolve(path, source)) in pages and target not in sources:
            sources[target] = _page(pages[target])
            waiting.append(target)
        if target not in sources:
            return words
        path = posixpath.relpath(_place(target), posixpath.dirname(_place(source)) or ".")
        return f"[{words}]({path}{_anchors(sources[target]).get(within, '')})"

    while waiting:
        for cell in _prose(sources[source := waiting.pop()]):
            cell.source = spell_out_citations(replace_links(cell.source, moved))
    return {_place(source): notebook for source, notebook in sources.items()}


def _plan(teaching: str) -> str:
    """The teacher's weeks and project, less the directions for running each class."""
    weeks = teaching[teaching.index("## Week 1") :].replace("](notebooks/", "](")
    return re.sub(r"(?m)^- \*\*In class.*\n", "", weeks)


def _reworded(markdown: str) -> str:
    """Students have a folder of notebooks: it is no book, and has no page for teachers.

    >>> _reworded("This book has gaps. [Teachers](teaching.md) fill them. Run `discourse book`.")
    'This study has gaps. Run `discourse book`.'
    """
    markdown = re.sub(r" ?[^.\n]*\]\([./\w]*teaching\.md[^)]*\)[^.\n]*\.?", "", markdown)
    markdown = re.sub(r" ?In the book,[^.\n]*\.", "", markdown)
    return re.sub(r"(?i)\b(the|this|a) book\b", r"\1 study", markdown)


def _unsolved(notebook: Any) -> Any:
    notebook.cells = [cell for cell in notebook.cells if LEFT_OUT.isdisjoint(tags(cell))]
    for cell in _prose(notebook):
        cell.source = _reworded(cell.source)
    for cell in notebook.cells:
        if {"hide-input", "remove-input"} & set(tags(cell)) and "parameters" not in tags(cell):
            cell.metadata["jupyter"] = {"source_hidden": True}
    return notebook


def _page(markdown: str) -> Any:
    markdown = re.sub(r"(?ms)^```\{raw\} html\n(.*?)^```", r"\1", markdown)
    markdown = re.sub(r"(?ms)^```\{eval-rst\}\n(.*?)^```", _documented_names, markdown)
    sections = re.split(r"(?m)^(?=## )", _reworded(markdown))
    return nbformat.v4.new_notebook(
        cells=[
            nbformat.v4.new_markdown_cell(text, id=f"s{at}") for at, text in enumerate(sections)
        ],
        metadata={"kernelspec": {"name": "python3", "display_name": "Python 3"}},
    )


def _documented_names(block: re.Match[str]) -> str:
    """Only the book can render docstrings, so point to Python's own help."""
    return "".join(f'- `help("{name}")`\n' for name in re.findall(r":: ([\w.]+)", block[1]))


def _prose(notebook: Any) -> list[Any]:
    return [cell for cell in notebook.cells if cell.cell_type == "markdown"]


def _resolve(link: str, source: str) -> str:
    """The source that a link means. The book's pages may write a notebook's path from the top."""
    if link.endswith(".ipynb"):
        return f"notebooks/{posixpath.basename(link)}"
    base = "book" if source == START else posixpath.dirname(source)
    return posixpath.normpath(posixpath.join(base, link))


def _place(source: str) -> str:
    """Notebooks lie at the top of the folder, and pages under book/ and docs/."""
    return source.removeprefix("notebooks/").replace(".md", ".ipynb")


def _anchors(notebook: Any) -> dict[str, str]:
    """JupyterLab's name for each heading, by the book's."""
    headings = (h for cell in _prose(notebook) for h in re.findall(r"(?m)^#+ (.+)", cell.source))
    return {f"#{anchor(h)}": f"#{h.replace(' ', '-')}" for h in headings if "(" not in h}
