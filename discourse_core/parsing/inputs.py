"""The files, folders and standard input that a command reads, and the faults met on the way."""

import os
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from discourse_core.errors import DiscourseError
from discourse_core.files import STDIN, files_under, growing, name_of


class Faults:
    """Reports each fault at once and counts it, so that one bad input does not stop the rest.

    Call it with an error, or use it in a ``with`` block, which a fault then ends.
    """

    def __init__(self, stop: bool = False) -> None:
        self.stop, self.count = stop, 0

    def __call__(self, error: DiscourseError) -> None:
        if self.stop:
            raise error
        self.count += 1
        print(f"error: {error}", file=sys.stderr)

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> bool:
        if isinstance(error, DiscourseError):
            self(error)
        return isinstance(error, DiscourseError)

    def status(self, things: str) -> int:
        if self.count:
            print(f"Bad {things}: {self.count:,}. The rest were kept.", file=sys.stderr)
        return int(self.count > 0)


def note_skipped(name: object, skipped: Counter[str]) -> None:
    for reason, count in skipped.items():
        print(f"note: {name}: passed over {count:,} {reason}.", file=sys.stderr)


def check_text(text: object, place: str) -> str:
    """The value, if it is text."""
    if not isinstance(text, str):
        missing = text is None or str(text) in ("nan", "<NA>", "NaT")
        remedy = 'Drop it, or fill it with "".' if missing else "Read or convert it first."
        raise DiscourseError(
            f"{place} is {text if missing else type(text).__name__}, not a str. {remedy}"
        )
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise DiscourseError(
            f"{place} has a lone surrogate at character {error.start}, so it was decoded wrongly. "
            "Read it again with the right encoding."
        ) from None
    return str(text)


def find_files(paths: Sequence[Path], suffixes: Sequence[str], faults: Faults) -> list[Path]:
    """The named files, and those with the suffixes in the named folders, but not our own output."""
    found = []
    for path in paths or [STDIN]:
        if not path.is_dir():
            found.append(path)
            continue
        files = files_under(path)
        found += (texts := [file for file in files if file.suffix.lower() in suffixes])
        others = Counter(
            f"{f.suffix.lower()} files" for f in files if f.suffix.lower() not in suffixes
        )
        note_skipped(path, others)
        if not texts:
            faults(
                DiscourseError(f"{path}: no text, Word or HTML file here. Name the files to parse.")
            )
    outputs = [path for path in found if _is_output(path)]
    for path in outputs:
        print(f"note: {name_of(path)}: passed over, as this command writes to it.", file=sys.stderr)
    return [path for path in found if path not in outputs]


def _is_output(path: Path) -> bool:
    if path.is_file():
        for descriptor in 1, 2:
            with suppress(OSError):  # it may be closed
                if os.path.samestat(path.stat(), os.fstat(descriptor)):
                    return True
    return False


def unchanged(paths: Sequence[Path], faults: Faults) -> Iterator[Path]:
    """Each file in turn, unless it has grown since the first was read, as one behind tee does."""

    def size(path: Path) -> int:
        return path.stat().st_size if path.is_file() else 0

    for path, before in [(path, size(path)) for path in paths]:
        if size(path) > before:
            faults(growing(path))
        else:
            yield path
