"""The book's prose with the recorded run's figures, for readers who have built nothing."""

from pathlib import Path
from tempfile import TemporaryDirectory

from discourse_core.publishing.prose import write_prose
from discourse_core.study.results import read_results
from discourse_core.study.sources import ROOT, read_notebooks


def recorded_pages() -> dict[str, str]:
    """Each page's Markdown, by the path of its source."""
    sources = [*ROOT.glob("book/*.md"), *ROOT.glob("docs/*.md")]
    pages = {path.relative_to(ROOT).as_posix(): path.read_text("utf-8") for path in sources}
    recorded = read_results(ROOT / "book" / "results.json")
    with TemporaryDirectory() as stage:
        write_prose(ROOT, Path(stage), recorded, recorded, read_notebooks())
        for path in ROOT.glob("book/*.md"):
            filled = Path(stage, path.name).read_text("utf-8")
            pages[f"book/{path.name}"] = filled.replace("](manual/", "](../docs/")
    return pages
