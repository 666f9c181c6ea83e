"""The files, folders and standard input that a command reads, and the faults met on the way."""

import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from discourse_core.errors import DiscourseError
from discourse_core.files import files_under, stream_lines

TEXT_SUFFIXES = ("", ".txt", ".text", ".md")
STDIN = Path("-")


class Faults:
    """Reports each fault at once and counts it, so that one bad input does not stop the rest."""

    count = 0

    def __call__(self, error: DiscourseError) -> None:
        self.count += 1
        print(f"error: {error}", file=sys.stderr)

    def status(self, things: str) -> int:
        if self.count:
            print(f"Bad {things}: {self.count:,}. The rest were kept.", file=sys.stderr)
        return int(self.count > 0)


def find_texts(paths: Sequence[Path], faults: Faults) -> list[Path]:
    """The named files, and the text files in the named folders."""
    found = []
    for path in paths or [STDIN]:
        if not path.is_dir():
            found.append(path)
            continue
        files = files_under(path)
        texts = [file for file in files if file.suffix.lower() in TEXT_SUFFIXES]
        if not texts:
            faults(DiscourseError(f"{path}: no .txt or .md file here. Name the files to parse."))
        elif others := len(files) - len(texts):
            print(
                f"note: {path}: passed over {others:,} files that are not .txt or .md.",
                file=sys.stderr,
            )
        found += texts
    return found


def name_of(path: Path) -> str:
    return "stdin" if path == STDIN else str(path).encode(errors="replace").decode()


def lines_of(path: Path) -> Iterator[str]:
    if path != STDIN and (path.is_file() or not path.exists()):
        yield from stream_lines(path)
        return
    if path == STDIN and sys.stdin.isatty():
        print("Type the text, then press Ctrl-D (Ctrl-Z on Windows).", file=sys.stderr)
    with tempfile.TemporaryFile() as copy:  # a pipe cannot go back once its encoding is known
        with sys.stdin.buffer if path == STDIN else path.open("rb") as pipe:
            shutil.copyfileobj(pipe, copy)
        copy.seek(0)
        yield from stream_lines(copy, name_of(path))
