"""What a run has reported, cell by cell, kept under the name of the code that reported it.

A kernel cannot know which cells are still to come. So a run is saved after each cell that reports
something, and its folder moves as its code grows. It never takes the place of other code's run.
"""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

from IPython import get_ipython

from discourse_book.study.folders import FAILED, FINISHED, UNFINISHED, Origin, RunFolder
from discourse_book.study.memo import forget_analyses
from discourse_book.study.provenance import History, normal_form
from discourse_core.evaluation.intervals import Estimate

SECTIONS = ("parts", "values", "headlines", "tables", "charts", "claims")


@dataclass
class Entry:
    """What one cell reported."""

    items: dict[tuple[str, str], Any] = field(default_factory=dict)  # by section and key
    estimates: dict[str, Estimate] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)


class Journal:
    _listening: ClassVar["Journal | None"] = None  # a kernel has one run at a time

    def __init__(self, heading: dict[str, Any], history: History, folder: RunFolder) -> None:
        self.heading, self.history, self.folder = heading, history, folder
        self._done: list[Entry] = []
        self._open = Entry()  # of the cell that is running
        self._shell = get_ipython()
        self._origin = self._origin_now()
        self._save(self._origin)
        if self._shell:
            self._listen()

    @property
    def results(self) -> dict[str, Any]:
        return self._results([*self._done, self._open])

    def add(
        self, section: str, items: Mapping[str, Any], estimates: Mapping[str, Estimate]
    ) -> None:
        self._open.items |= {(section, key): item for key, item in items.items()}
        self._open.estimates |= estimates
        if not self._shell:  # nothing will say when the cell ends
            self._commit()
        elif not self.history.in_the_books_cell:  # a reader's may go on to read what it recorded
            self._branch_if_repeated()
            self._save(self._origin_now(), self._open)

    def amend(self, **heading: Any) -> None:
        """Change what is said of the run as a whole."""
        self.heading |= heading
        self._save(self._origin)

    def _listen(self) -> None:
        if earlier := Journal._listening:
            earlier.stop_listening()
        self._shell.events.register("pre_run_cell", self._before_cell)
        self._shell.events.register("post_run_cell", self._after_cell)
        Journal._listening = self

    def stop_listening(self) -> None:
        self._shell.events.unregister("pre_run_cell", self._before_cell)
        self._shell.events.unregister("post_run_cell", self._after_cell)
        self.folder.mark_running(False)
        Journal._listening = None

    def _before_cell(self, cell: Any) -> None:
        if self.history.edited or normal_form(cell.raw_cell) not in self.history.chapter.cells:
            forget_analyses()
        self.folder.mark_running(True)

    def _after_cell(self, outcome: Any) -> None:
        self.folder.mark_running(False)
        if not outcome.success:
            self._open.files |= self.folder.take_files()
            self._save(Origin(self.history.code(), {}, FAILED), self._open)
            self._open = Entry()
            return
        self._commit()
        if self.history.in_the_last_report:
            print(f"Results are in {self.folder.shown}", file=sys.stderr)

    def _commit(self) -> None:
        self._open.files |= self.folder.take_files()
        if self._open.items or self._open.files:
            self._branch_if_repeated()
            self._done.append(self._open)
            self._open, self._origin = Entry(), self._origin_now()
        elif self._origin.status == UNFINISHED and self.history.in_a_reporting_cell:
            self._origin = self._origin_now()
        elif self.folder.status != FAILED:
            return
        self._save(self._origin)

    def _branch_if_repeated(self) -> None:
        """The reader has gone back. What they had is a run, and what followed is now stale."""
        again = [at for at, old in enumerate(self._done) if old.items.keys() & self._open.items]
        if again and self.history.edited:
            self._save(self._origin)
            self.folder.leave_behind()
            del self._done[again[0] :]
            self._origin = self._origin_now()

    def _origin_now(self) -> Origin:
        # Only for the book's own code is it known that more cells should follow.
        status = FINISHED if self.history.edited or self.history.whole else UNFINISHED
        return Origin(self.history.code(), self.history.inputs(), status)

    def _results(self, entries: list[Entry]) -> dict[str, Any]:
        sections: dict[str, dict[str, Any]] = {section: {} for section in SECTIONS}
        for entry in entries:
            for (section, key), item in entry.items.items():
                sections[section][key] = item
        return self.heading | sections

    def _save(self, origin: Origin, *more: Entry) -> None:
        entries = [*self._done, *more]
        estimates = {name: e for entry in entries for name, e in entry.estimates.items()}
        files = {name: content for entry in entries for name, content in entry.files.items()}
        self.folder.save(origin, self._results(entries), estimates, files)
