"""Which code a run's figures come from: the cells that ran, the package, and the files they read."""

import ast
import os
import site
import sys
import sysconfig
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from IPython.core.inputtransformer2 import TransformerManager

from discourse_book.study import sources
from discourse_book.study.fingerprint import PACKAGES, package_digest, short_digest
from discourse_core.files import file_digest
from discourse_core.owned import LIST

_INSTALLED: tuple[Any, ...] = (
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
    *site.getsitepackages(),
    *(site.getusersitepackages(), *PACKAGES, "/proc", "/sys", "/dev"),
)
_opened: set[str] = set()  # every file that this process has read since the run started


class Code(NamedTuple):
    """Digests of the code behind a run."""

    notebook: str
    package: str
    edited: bool  # whether any cell is not the book's


def normal_form(cell: str) -> str:
    """A cell's code, without its comments and layout.

    >>> normal_form("x  =  'a'  # why") == normal_form('x = "a"')
    True
    """
    try:
        return ast.unparse(ast.parse(TransformerManager().transform_cell(cell)))
    except SyntaxError:
        return cell


def only_sets(cell: str, parameters: Collection[str]) -> bool:
    """Whether a cell does no more than give parameters plain values, which the run records.

    >>> only_sets("seed: int = 1", ["seed"]), only_sets("seed = pick()", ["seed"])
    (True, False)
    """
    try:
        for line in ast.parse(cell).body:
            if not isinstance(line, ast.Assign | ast.AnnAssign) or line.value is None:
                return False
            ast.literal_eval(line.value)
            targets = line.targets if isinstance(line, ast.Assign) else [line.target]
            if any(ast.unparse(target) not in parameters for target in targets):
                return False
    except (SyntaxError, TypeError, ValueError):
        return False
    return True


def _reports(cell: str) -> bool:
    return "run." in cell


class Chapter:
    """The code of one of the book's notebooks, less its parameters."""

    def __init__(self, name: str) -> None:
        cells = sources.code_of(sources.skim_notebook(name))[1:]
        self.cells = [*filter(None, map(normal_form, cells))]
        self.digest = short_digest(self.cells)
        last = max(at for at, cell in enumerate(self.cells) if _reports(cell))
        self.reporting = self.cells[: last + 1]  # only exercises follow


def code_of_file(notebook: Any, name: str | None) -> Code:
    """The code of a notebook that is yet to run, and that starts the experiment of this name."""
    parameters = sources.defaults(notebook)
    cells = [normal_form(c) for c in sources.code_of(notebook) if not only_sets(c, parameters)]
    return Code(short_digest(cells), package_digest(), not name or cells != Chapter(name).cells)


class History:
    """The cells that a kernel has run, held against the book's chapter.

    ``ran`` is IPython's ``In``, which grows as cells run. Its last cell is starting the run.
    """

    def __init__(self, name: str, ran: Sequence[str], parameters: Collection[str]) -> None:
        self.chapter, self._ran, self._start = Chapter(name), ran, max(len(ran) - 1, 0)
        earlier = (cell for cell in ran[: self._start] if not only_sets(cell, parameters))
        # The book's own cells leave nothing behind that a fresh start does not replace.
        self._cells = [cell for cell in map(normal_form, earlier) if cell not in self.chapter.cells]
        _watch_files()
        _opened.clear()

    def cells(self) -> list[str]:
        self._cells += filter(None, map(normal_form, self._ran[self._start :]))
        self._start = len(self._ran)
        return self._cells

    @property
    def edited(self) -> bool:
        return any(cell not in self.chapter.cells for cell in self.cells())

    @property
    def whole(self) -> bool:
        """Whether every cell of the book's that a figure could come from has run."""
        return set(self.chapter.reporting) <= set(self.cells())

    @property
    def in_the_books_cell(self) -> bool:
        return set(self.cells()[-1:]) <= set(self.chapter.cells)

    @property
    def in_a_reporting_cell(self) -> bool:
        return any(map(_reports, self.cells()[-1:]))

    @property
    def in_the_last_report(self) -> bool:
        return self.cells()[-1:] == self.chapter.reporting[-1:]

    def code(self) -> Code:
        digest = self.chapter.digest
        if self.edited:
            digest = short_digest([self.cells(), sorted(self.inputs().values())])
        return Code(digest, _package_as_imported(), self.edited)

    def inputs(self) -> dict[str, str]:
        """The reader's own modules, and the other files that their cells have read."""
        if not self.edited:
            return {}
        modules = [m for m in list(sys.modules.values()) if isinstance(m, ModuleType)]
        imported = {vars(module).get("__file__") or "" for module in modules} - {""}
        return digests(filter(_is_the_readers, _opened | imported))


def digests(paths: Iterable[str]) -> dict[str, str]:
    return {path: file_digest(Path(path)) for path in paths if os.path.isfile(path)}


@cache
def _is_the_readers(name: str) -> bool:
    """Whether a file is not installed, in a cache, a notebook, or among some run's outputs."""
    path = Path(name)
    installed = any(path.is_relative_to(folder) for folder in _INSTALLED)
    cached = any(part.startswith((".discourse-", ".cache", "__pycache__")) for part in path.parts)
    in_a_run = any((f / LIST).exists() and (f / "results.json").exists() for f in path.parents[:2])
    return not (installed or cached or in_a_run or path.suffix == ".ipynb")


@cache
def _package_as_imported() -> str:
    """A kernel keeps the code that it imported, whatever happens to the files."""
    return package_digest()


@cache
def _watch_files() -> None:
    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and isinstance(arguments[0], str | os.PathLike) and arguments[1] == "r":
            _opened.add(os.path.abspath(arguments[0]))

    sys.addaudithook(note)
