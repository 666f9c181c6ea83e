"""Citations as words, for notebooks that are read outside the book."""

import re
from functools import cache
from typing import Any

from pybtex.database import parse_file

from discourse_book.study.sources import ROOT


def cited_as(work: Any) -> tuple[str, str]:
    """A reference's authors and year, as the book cites them."""
    first, *others = (re.sub("[{}]", "", " ".join(a.last_names)) for a in work.persons["author"])
    rest = " et al." if len(others) > 1 else "".join(f" and {name}" for name in others)
    return first + rest, work.fields["year"]


def spell_out_citations(markdown: str) -> str:
    """Replace the roles that only the book's renderer knows.

    >>> spell_out_citations("{cite:t}`chen2016` use GUM {cite:p}`zeldes2017`")
    'Chen et al. (2016) use GUM (Zeldes, 2017)'
    """

    def spelt(role: re.Match[str]) -> str:
        works = [cited_as(_works()[key.strip()]) for key in role[2].split(",")]
        if role[1] == ":t":
            return "; ".join(f"{names} ({year})" for names, year in works)
        return f"({'; '.join(map(', '.join, works))})"

    return re.sub(r"\{cite(:\w+)?\}`([^`]+)`", spelt, markdown)


@cache
def _works() -> Any:
    return parse_file(ROOT / "book" / "references.bib").entries
