"""The folder of hand-ins, read before any of them runs, so that none can change another's marks."""

from itertools import count
from pathlib import Path
from typing import NamedTuple

from discourse_core.errors import DiscourseError
from discourse_core.files import files_under

MAX_BESIDE = 2**24  # bytes, of each text that goes with a hand-in


class HandIn(NamedTuple):
    name: str
    content: bytes
    texts: dict[str, bytes]  # the .txt files that lay beside it, which it may read


class Folder:
    """Every notebook below a folder, or one notebook alone."""

    def __init__(self, path: Path) -> None:
        if not path.exists():
            raise DiscourseError(f"{path}: no such folder. Check the path.")
        self.path, self.base = path, path if path.is_dir() else path.parent
        files = self._files()
        self.notebooks = [file for file in files if ".ipynb" in file.name.lower()]
        self.others = [file for file in files if file not in self.notebooks]
        if not self.notebooks:
            raise DiscourseError(
                f"{path} has no .ipynb file. If the hand-ins are zipped, unzip them."
            )
        self._texts = [
            file
            for parent in {notebook.parent for notebook in self.notebooks}
            for file in parent.iterdir()
            if file.is_file() and file.suffix.lower() == ".txt" and file.stat().st_size < MAX_BESIDE
        ]
        self._contents = {file: _content(file) for file in [*self.notebooks, *self._texts]}

    def _files(self) -> list[Path]:
        return files_under(self.path) if self.path.is_dir() else [self.path]

    def name(self, file: Path) -> str:
        return file.relative_to(self.base).as_posix()

    def handin(self, notebook: Path) -> HandIn:
        beside = [file for file in self._texts if file.parent == notebook.parent]
        texts = {file.name: self._contents[file] for file in beside}
        return HandIn(self.name(notebook), self._contents[notebook], texts)

    def state(self) -> dict[Path, tuple[int, int, int]]:
        """Each file's size and times, which any change to it alters."""
        stats = {file: file.stat() for file in self._files() if file.exists()}
        return {file: (s.st_size, s.st_mtime_ns, s.st_ctime_ns) for file, s in stats.items()}

    def changes_since(self, before: dict[Path, tuple[int, int, int]]) -> list[str]:
        """What has happened to the files. A hand-in that was harmed is saved again, beside itself."""
        now, changes = self.state(), []
        for file in sorted(before.keys() | now.keys()):
            if before.get(file) == now.get(file):
                continue
            verb = "created" if file not in before else "changed" if file in now else "deleted"
            change = f"{self.name(file)} was {verb} while this hand-in ran."
            if file in self._contents and _content(file) != self._contents[file]:
                change += f" It is marked as it was, and saved as {self.name(self._rescue(file))}."
            changes.append(change)
        return changes

    def _rescue(self, file: Path) -> Path:
        names = (file.with_stem(f"{file.stem}-as-handed-in-{number}") for number in count(1))
        copy = next(name for name in names if not name.exists())
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(self._contents[file])
        return copy


def _content(file: Path) -> bytes:
    """A file that cannot be read, such as a dead link, counts as empty."""
    try:
        return file.read_bytes()
    except OSError:
        return b""
