"""Read text in whatever encoding it was saved, and write files whole or not at all."""

import hashlib
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TextIO

import chardet
import platformdirs

from discourse_core.errors import DiscourseError

MAX_FILE_BYTES = 2**30  # for files that are read whole
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("gb18030", "big5", "cp1252"),
)
_HEAD = 2**22  # bytes that decide the encoding


def stream_lines(source: Path | BinaryIO, name: object = None) -> Iterator[str]:
    """The lines of a file, one at a time, with their line ends as they were saved."""
    name, remedy = name or source, "If it is a text file, save it again as UTF-8."
    number, encoding = 0, None
    try:
        with source.open("rb") if isinstance(source, Path) else source as file:
            head = file.read(_HEAD)
            file.seek(0)
            encoding = chardet.detect(head, include_encodings=ENCODINGS, max_bytes=_HEAD)[
                "encoding"
            ]
            if encoding is None:
                raise DiscourseError(f"{name}: this is a binary file, not text. {remedy}")
            encoding = encoding.replace("ascii", "utf-8")  # the rest of the file may go beyond it
            with io.TextIOWrapper(file, encoding, "surrogateescape", newline="") as text:
                for number, line in enumerate(text, 1):  # noqa: B007 - the error names it
                    line.encode()  # fails on any byte that could not be decoded
                    yield line
    except UnicodeError:
        raise DiscourseError(f"{name} line {number}: not valid {encoding} text. {remedy}") from None
    except OSError as error:
        raise DiscourseError(f"{name}: {error.strerror}. Check the path.") from None


def read_text(path: Path) -> str:
    """The whole text of a file, without any byte-order mark."""
    if path.is_file() and path.stat().st_size > MAX_FILE_BYTES:
        raise DiscourseError(f"{path}: larger than the limit of 1 GiB. Split the file.")
    return "".join(stream_lines(path))


def unix_lines(text: str) -> str:
    """The text with every line end as one character."""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_lines(path: Path) -> list[tuple[int, str]]:
    """The lines of a file that are not blank, each with its number."""
    lines = enumerate(unix_lines(read_text(path)).split("\n"), 1)
    return [(number, line) for number, line in lines if line.strip()]


def cache_folder() -> Path:
    """Where downloaded corpora and an encoder's vectors are kept."""
    return Path(
        os.environ.get("DISCOURSE_CACHE") or platformdirs.user_cache_dir("discourse", False)
    )


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def files_under(folder: Path) -> list[Path]:
    """Every file below a folder, in order, except hidden ones."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        found += [Path(parent, name) for name in names if not name.startswith(".")]
    return sorted(found)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary path that takes the place of ``path`` once the block has succeeded."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{os.getpid()}-{path.name}")
    try:
        yield temporary
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


@contextmanager
def writing(path: Path) -> Iterator[TextIO]:
    """A UTF-8 file that appears at ``path`` only when it is complete."""
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8", newline="\n") as file:
        yield file
