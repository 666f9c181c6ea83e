"""The book's prose with the recorded run's figures, for readers who have built nothing."""

from discourse_core.publishing.prose import prose_pages
from discourse_core.study.results import read_results
from discourse_core.study.sources import ROOT, read_notebooks


def recorded_pages() -> dict[str, str]:
    """Each page's Markdown, by the path of its source."""
    recorded = read_results(ROOT / "book" / "results.json")
    return prose_pages(ROOT, recorded, recorded, read_notebooks())
