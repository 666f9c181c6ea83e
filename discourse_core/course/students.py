"""The students' copies of the notebooks."""

from pathlib import Path

import nbformat

from discourse_core.errors import DiscourseError
from discourse_core.files import writing
from discourse_core.study.sources import ROOT, read_notebooks, tags


def write_student_notebooks(folder: Path) -> list[Path]:
    """Write every notebook that has exercises, without its solutions, and the glossary."""
    files = {folder / "glossary.md": (ROOT / "book" / "glossary.md").read_text("utf-8")}
    for name, notebook in read_notebooks().items():
        if any("exercise" in tags(cell) for cell in notebook.cells):
            notebook.cells = [cell for cell in notebook.cells if "solution" not in tags(cell)]
            files[folder / f"{name}.ipynb"] = nbformat.writes(notebook).replace("](../book/", "](")
    for path, content in files.items():
        if path.exists() and path.read_text("utf-8") != content:
            raise DiscourseError(
                f"{path} exists, and may hold someone's work. Choose a new folder."
            )
    for path, content in files.items():
        with writing(path) as file:
            file.write(content)
    return [path for path in files if path.suffix == ".ipynb"]
