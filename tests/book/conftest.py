import sys

import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from discourse_book.study.journal import Journal
from discourse_book.study.sources import read_notebook, tags


class Kernel:
    """IPython in this process, which starts in no time and runs cells as a kernel does."""

    def __init__(self, shell):
        self.shell = shell

    def run(self, *cells):
        for cell in cells:
            self.shell.run_cell(cell, store_history=True).raise_error()
        return self.shell.user_ns.get("run")

    def restart(self):
        if journal := Journal._listening:
            journal.stop_listening()
        self.shell.reset()

    @staticmethod
    def cells(name, edit="", **parameters):
        """A chapter on the sample, with lines added to its open cell and without its exercises."""
        given = {"corpus": "sample", "out": "runs", **parameters}
        cells = []
        for cell in read_notebook(name).cells:
            if cell.cell_type == "code" and not {"exercise", "solution"} & set(tags(cell)):
                cells.append(f"{cell.source}\n{edit}" if "system" in tags(cell) else cell.source)
        cells.insert(1, "\n".join(f"{key} = {value!r}" for key, value in given.items()))
        return cells

    def chapter(self, name, edit="", **parameters):
        self.restart()
        return self.run(*self.cells(name, edit, **parameters))


@pytest.fixture
def kernel(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / ".ipython"))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    kernel = Kernel(InteractiveShell.instance(config=Config(HistoryManager={"enabled": False})))
    yield kernel
    kernel.restart()
    InteractiveShell.clear_instance()
