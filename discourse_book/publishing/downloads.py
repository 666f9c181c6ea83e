"""What a page's Download button gives: a file that stands alone, even when read from disk."""

import json
import re
from pathlib import Path
from typing import Any

import nbformat

from discourse_book.publishing.citations import spell_out_citations
from discourse_book.publishing.links import anchor, replace_links
from discourse_book.publishing.signposts import PAGE_ONLY
from discourse_book.study.sources import tags


def standalone(notebook: Any, glossary: str) -> None:
    """Fold the solutions away, and replace links into the book with the definitions they led to."""
    sections = re.findall(r"(?ms)^## (.+?)$(.*?)(?=^## |\Z)", glossary)
    entries = {f"#{anchor(heading)}": (heading, body.strip()) for heading, body in sections}
    used = set()

    def unlink(link: re.Match[str]) -> str:
        words, path, term = link.groups()
        if not path.endswith("glossary.md") or term not in entries:
            return words
        used.add(entries[term])
        return f"[{words}](#Glossary)"

    notebook.cells = [cell for cell in notebook.cells if PAGE_ONLY not in tags(cell)]
    for at, cell in enumerate(notebook.cells):
        if "solution" in tags(cell):
            body = f"```python\n{cell.source}\n```" if cell.cell_type == "code" else cell.source
            folded = f"<details><summary>Show the solution</summary>\n\n{body}\n\n</details>"
            notebook.cells[at] = cell = nbformat.v4.new_markdown_cell(folded, id=cell.id)
        if cell.cell_type == "markdown":
            cell.source = spell_out_citations(replace_links(cell.source, unlink))
        for data in (output.get("data", {}) for output in cell.get("outputs", [])):
            if "text/markdown" in data:
                data["text/markdown"] = replace_links(data["text/markdown"], unlink)
    if used:
        terms = "".join(f"\n\n**{heading}.** {body}" for heading, body in sorted(used))
        terms = re.sub(r"\[([^\]]*)\]\((?!http)[^)]*\)", r"\1", spell_out_citations(terms))
        notebook.cells.append(nbformat.v4.new_markdown_cell(f"## Glossary{terms}", id="glossary"))


def write_downloads(html: Path, glossary: str) -> None:
    """From disk, a browser shows a linked file and will not save it. So ``book.js`` loads a script
    that holds the file, and saves that."""
    for path in [*html.glob("_sources/**/*.ipynb"), *html.glob("_downloads/*/*.json")]:
        if path.suffix == ".ipynb":
            standalone(notebook := nbformat.read(path, 4), glossary)
            nbformat.write(notebook, path)
        given = json.dumps([path.name, path.read_text("utf-8")], ensure_ascii=False)
        path.with_name(f"{path.name}.js").write_text(f"saveFile(...{given});", "utf-8")
