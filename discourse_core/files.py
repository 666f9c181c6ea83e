"""Read text in whatever encoding it was saved, and write files whole or not at all."""

import hashlib
import io
import os
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TextIO

import chardet
import platformdirs

from discourse_core.errors import DiscourseError

STDIN = Path("-")
MAX_FILE_BYTES = 2**30  # for files that are read whole
MAX_XML_BYTES = 2**26  # for Word and Excel files
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("gb18030", "big5", "cp1252"),
)
_HEAD = 2**22  # bytes that decide the encoding
# In the environment, so that it reaches the notebooks that a command runs.
ENCODING_VARIABLE = "DISCOURSE_ENCODING"
_guessed: set[str] = set()  # so that a file which is read twice gets one note


@contextmanager
def assuming_encoding(encoding: str | None) -> Iterator[None]:
    """Within the block, any file that is not Unicode is read in this encoding, with no guess."""
    _guessed.clear()
    before = os.environ.get(ENCODING_VARIABLE, "")
    os.environ[ENCODING_VARIABLE] = encoding or before
    try:
        yield
    finally:
        os.environ[ENCODING_VARIABLE] = before


def name_of(path: Path) -> str:
    return "stdin" if path == STDIN else str(path).encode(errors="replace").decode()


def _copy_of_pipe(path: Path) -> IO[bytes]:
    """A pipe cannot go back once its encoding is known, but its copy can."""
    if path == STDIN and sys.stdin.isatty():
        print("Type the text, then press Ctrl-D (Ctrl-Z on Windows).", file=sys.stderr)
    with sys.stdin.buffer if path == STDIN else path.open("rb") as pipe:
        shutil.copyfileobj(pipe, copy := tempfile.TemporaryFile())  # noqa: SIM115
    copy.seek(0)
    return copy


def stream_lines(path: Path, pipes: bool = False) -> Iterator[str]:
    """The lines of a file, one at a time, with their line ends as they were saved.

    A caller that reads only once may allow ``pipes``, of which ``STDIN`` is one.
    """
    name, number, encoding = name_of(path), 0, None
    piped = pipes and (path == STDIN or (path.exists() and not path.is_file()))
    try:
        with _copy_of_pipe(path) if piped else path.open("rb") as file:
            encoding = _encoding_of(file.read(_HEAD), name)
            size = file.seek(0, os.SEEK_END)
            file.seek(0)
            with io.TextIOWrapper(file, encoding, "surrogateescape", newline="") as text:
                for number, line in enumerate(text, 1):  # noqa: B007 - the error names it
                    line.encode()  # fails on any byte that could not be decoded
                    if file.tell() > size:
                        raise growing(path)
                    yield line
    except UnicodeError:
        raise DiscourseError(
            f"{name} line {max(number, 1)}: not valid {encoding} text. "
            "Give its encoding with --encoding, or save it again as UTF-8."
        ) from None
    except OSError as error:
        raise DiscourseError(f"{name}: {error.strerror}. Check the path.") from None


def growing(path: Path) -> DiscourseError:
    return DiscourseError(
        f"{name_of(path)}: the file is still growing. If it is this command's own output, "
        "write that to another folder."
    )


def needs_guess(data: bytes) -> bool:
    """Whether a file with these bytes is not UTF-8, and no encoding was given for it."""
    return not os.environ.get(ENCODING_VARIABLE) and data.decode(errors="replace").encode() != data


def _encoding_of(head: bytes, name: str) -> str:
    head = head.replace(b"\x1b", b" ")  # a terminal's colours do not make a file binary
    guess = chardet.detect(head, include_encodings=ENCODINGS, max_bytes=_HEAD)["encoding"]
    given = os.environ.get(ENCODING_VARIABLE)
    if guess == "ascii":  # the rest of a long file may go beyond it
        return given if given and len(head) == _HEAD else "utf-8"
    if guess and guess.lower().startswith("utf"):
        return guess
    if given:
        return given
    if guess is None:
        raise DiscourseError(
            f"{name}: this is a binary file, not text. If it is text, give its --encoding."
        )
    if name not in _guessed:
        _guessed.add(name)
        print(
            f"note: {name} is not Unicode, so it was read as {guess}, which is a guess. "
            "If the text looks wrong, give --encoding.",
            file=sys.stderr,
        )
    return guess


@contextmanager
def office_file(path: Path, kind: str) -> Iterator[zipfile.ZipFile]:
    """A Word or Excel file, each of which is a zip archive of XML and pictures."""
    try:
        with zipfile.ZipFile(path) as archive:
            parts = [
                part for part in archive.infolist() if part.filename.endswith((".xml", ".rels"))
            ]
            if sum(part.file_size for part in parts) > MAX_XML_BYTES:
                raise DiscourseError(
                    f"{path}: without its pictures, it unpacks to more than the limit of "
                    f"{MAX_XML_BYTES // 2**20} MiB. Split it, or save it as text or CSV."
                )
            yield archive
    except DiscourseError:
        raise
    except (FileNotFoundError, PermissionError) as error:
        raise DiscourseError(f"{path}: {error.strerror}. Check the path.") from None
    except Exception:  # the libraries raise whatever their parts do
        raise DiscourseError(
            f"{path}: not a readable {kind} file. Open it in {kind}, and save it with no password."
        ) from None


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            _check_size(path, limit)
            return file.read()
    except OSError as error:
        raise DiscourseError(f"{path}: {error.strerror}. Check the path.") from None


def read_text(path: Path) -> str:
    """The whole text of a file, without any byte-order mark."""
    _check_size(path, MAX_FILE_BYTES)
    return "".join(stream_lines(path))


def _check_size(path: Path, limit: int) -> None:
    if path.is_file() and path.stat().st_size > limit:
        raise DiscourseError(f"{path}: larger than the limit of {limit // 2**20:,} MiB. Split it.")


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
    """Every file below a folder, in order, except hidden ones. A linked folder is entered once."""
    found, root = [], folder.resolve()
    seen = {root, *root.parents}
    for parent, folders, names in os.walk(folder, followlinks=True):
        for name in sorted(folders):
            real = (path := Path(parent, name)).resolve()
            reached_anyway = path.is_symlink() and real.is_relative_to(root)
            if name.startswith((".", "__MACOSX")) or reached_anyway or real in seen:
                folders.remove(name)
            else:
                seen.add(real)
        found += [Path(parent, name) for name in names if not name.startswith((".", "~$"))]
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
