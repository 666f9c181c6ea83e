"""Where our rerun departs from a paper, from ``book/deviations.yml``, and what each choice moves."""

from collections.abc import Mapping
from typing import NamedTuple

import yaml

from discourse_book.study.claims import JUDGED
from discourse_book.study.deciding import Stored
from discourse_book.study.readings import CHOICES
from discourse_book.study.sources import ROOT
from discourse_book.study.verdicts import tipping

Judged = Mapping[str, Stored]  # each claim's judgement


class Deviation(NamedTuple):
    title: str
    of: str  # the paper's language, or "both"
    paper: str
    here: str
    claims: list[str]  # those that rest on it, or ["all"]
    choice: str = ""  # its key in CHOICES, if another reading is run

    @property
    def readings(self) -> list[str]:
        """The titles of the ways to make the choice."""
        return list(CHOICES.get(self.choice, {}).values())

    def bears_on(self, claim: str) -> bool:
        return claim in self.claims or self.claims == ["all"]

    def moves(self, judged: Judged) -> dict[str, list[str]]:
        """For each other way of making the choice, the claims that were judged under it."""
        moved = {
            title: [key for key in JUDGED if title in judged.get(key, {}).get("readings", ())]
            for title in self.readings
        }
        return {title: keys for title, keys in moved.items() if keys}

    def tips(self, judged: Judged) -> list[str]:
        """The claims whose verdict turns on the choice."""
        return [key for key, found in judged.items() if set(self.readings) & set(tipping(found))]


def read_deviations() -> list[Deviation]:
    entries = yaml.safe_load((ROOT / "book" / "deviations.yml").read_text("utf-8"))
    return [Deviation(**entry) for entry in entries]
