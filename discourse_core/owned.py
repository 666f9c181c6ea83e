"""Write into a folder that is also the user's, and replace or delete only what we wrote there."""

import json
import shutil
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from discourse_core.errors import DiscourseError
from discourse_core.files import file_digest, writing

LIST = ".discourse-files.json"


class OwnedFolder:
    """A folder with a hidden list of the files that we wrote, each with a digest of its content.

    A file is ours only while it still has that content. Once someone edits it, it is theirs.
    Names are paths inside the folder, written with ``/``.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self.listed: dict[str, str] = dict(json.loads((path / LIST).read_bytes()))
        except (OSError, TypeError, ValueError):  # with no list, nothing here is ours
            self.listed = {}

    def is_ours(self, name: str) -> bool:
        path = self.path / name
        if path.is_symlink() or not path.is_file() or ".." in path.relative_to(self.path).parts:
            return False
        return name in self.listed and self.listed[name] == file_digest(path)

    def in_the_way(self, names: Iterable[str]) -> list[str]:
        """Those of the names that something of the user's has."""
        taken = (n for n in names if (self.path / n).exists() or (self.path / n).is_symlink())
        return [name for name in taken if not self.is_ours(name)]

    def write(self, files: Mapping[str, str | bytes]) -> None:
        """Write the files, or none of them if one would replace something of the user's."""
        self.path.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".discourse-", dir=self.path) as scratch:
            sources = {name: Path(scratch, str(at)) for at, name in enumerate(files)}
            for name, content in files.items():
                sources[name].write_bytes(content.encode() if isinstance(content, str) else content)
            self.move_in(sources)

    def move_in(self, files: Mapping[str, Path], outdated: Iterable[str] = ()) -> None:
        """Move the files in and delete our outdated ones. If that is cut short, undo it."""
        if taken := self.in_the_way(files):
            raise DiscourseError(
                f"{self.path / taken[0]} exists, and may hold someone's work. "
                "Move it, or choose another folder."
            )
        leaving = [name for name in {*files, *outdated} if self.is_ours(name)]
        listed = {name: digest for name, digest in self.listed.items() if name not in leaving}
        listed |= {name: file_digest(source) for name, source in files.items()}
        self.path.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".discourse-", dir=self.path) as old:
            moves = [(self.path / name, Path(old, str(at))) for at, name in enumerate(leaving)]
            moves += [(source, self.path / name) for name, source in files.items()]
            done = []
            try:
                for source, target in moves:
                    target.parent.mkdir(parents=True, exist_ok=True)
                    done.append((source, target))
                    shutil.move(source, target)
                self._save(listed)
            except BaseException:
                for source, target in reversed(done):
                    if target.exists() and not source.exists():
                        shutil.move(target, source)
                raise
        self._drop_empty_folders(leaving)

    def adopt(self, names: Iterable[str]) -> None:
        """List files that we have just written here by other means."""
        self._save(self.listed | {name: file_digest(self.path / name) for name in names})

    def set_aside(self, names: Iterable[str]) -> None:
        """Move whatever of the user's has these names to a new folder, ``kept-N``, and say so."""
        folders = (self.path / f"kept-{number}" for number in count(1))
        kept = next(folder for folder in folders if not folder.exists())
        for name in self.in_the_way(names):
            (kept / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.move(self.path / name, kept / name)
        if kept.exists():
            print(f"Files that may hold your changes are now in {kept}", file=sys.stderr)

    def remove(self) -> None:
        """Delete our files, and the folder too if that leaves it empty."""
        if not self.listed:
            return
        for name in filter(self.is_ours, self.listed):
            (self.path / name).unlink()
        (self.path / LIST).unlink()
        self._drop_empty_folders(self.listed)
        self.listed = {}
        with suppress(OSError):
            self.path.rmdir()

    def _save(self, listed: dict[str, str]) -> None:
        with writing(self.path / LIST) as file:
            json.dump(listed, file, indent=0, sort_keys=True)
        self.listed = listed

    def _drop_empty_folders(self, names: Iterable[str]) -> None:
        folders = {folder for name in names for folder in Path(name).parents[:-1]}
        for folder in sorted(folders, reverse=True):  # the deepest first
            with suppress(OSError):  # it still holds something
                (self.path / folder).rmdir()


def everything_under(folder: Path) -> dict[str, Path]:
    """The files below a folder, hidden ones too, by their names in it."""
    files = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return {path.relative_to(folder).as_posix(): path for path in files}
