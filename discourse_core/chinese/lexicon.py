"""Discourse markers: single words and word pairs. The paper's own list is not published."""

import copy
import hashlib
import os
import re
from collections import UserDict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property
from importlib.resources import files
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple, Self

from discourse_core.document import CLASSES
from discourse_core.errors import DiscourseError
from discourse_core.files import read_lines
from discourse_core.text import simplify

Words = tuple[str, ...]  # one, or the two of a pair
DIRECTIONS = {  # forward, backward
    "forward": (True, False),
    "backward": (False, True),
    "both": (True, True),
    "pair": (False, False),
}
_LINE = re.compile(r"([^,，:：]+)[,，]([^,，:：]+)[:：](.+)")
_ELLIPSIS = re.compile(r"\s*(?:…+|\.{3,})\s*")


class Marker(NamedTuple):
    """A marker's ``words`` and ``classes``, and for a single word the way that it points.

    Its ``name`` is its word, or its two words joined by an ellipsis.
    """

    words: Words
    classes: tuple[str, ...]
    forward: bool = False
    backward: bool = False

    @property
    def name(self) -> str:
        return "…".join(self.words)

    def class_vector(self) -> list[int]:
        return [int(name in self.classes) for name in CLASSES]


class Lexicon(UserDict[Words, Marker]):
    """A dictionary of each :class:`Marker` by its words, which are in simplified script.

    >>> from discourse_core.chinese.lexicon import read_lexicon
    >>> mine = read_lexicon().without("而", "虽然…而").plus("expansion, backward: 和")
    >>> ("而",) in mine, mine["和",].classes
    (False, ('expansion',))
    """

    def plus(self, lines: str) -> Self:
        """A copy with more markers, written as the lines of a lexicon file."""
        more = copy.copy(self)
        more.update(_parse(enumerate(lines.splitlines(), 1), "The added markers,"))
        return more

    def without(self, *names: str) -> Self:
        """A copy without these markers. The pairs that a single word is half of stay."""
        fewer = copy.copy(self)
        for name in dict.fromkeys(names):
            if fewer.pop(tuple(_ELLIPSIS.split(simplify(name))), None) is None:
                raise DiscourseError(f"The lexicon has no marker {name!r} to leave out.")
        return fewer

    @cached_property
    def words(self) -> frozenset[str]:
        """Every word that is a marker, or half of one."""
        return frozenset(word for words in self.data for word in words)

    @cached_property
    def digest(self) -> str:
        """The same for any two lexicons that say the same."""
        entries = [(m.words, m.class_vector(), m.forward, m.backward) for m in self.data.values()]
        return hashlib.sha256(repr(sorted(entries)).encode()).hexdigest()[:8]

    def __setitem__(self, words: Words, marker: Marker) -> None:
        if not (isinstance(marker, Marker) and isinstance(words, tuple) and words == marker.words):
            raise DiscourseError(
                f"A lexicon cannot hold {marker!r} under {words!r}. "
                "Keep each Marker under the tuple of its words."
            )
        if len(words) not in (1, 2) or not all(words):
            raise DiscourseError(f"{marker.name!r} is not a marker. Give one word, or two.")
        if unknown := [name for name in marker.classes if name not in CLASSES]:
            raise DiscourseError(f"{unknown[0]!r} is no class. Choose from {', '.join(CLASSES)}.")
        simplified = tuple(map(simplify, words))
        self.data[simplified] = marker._replace(words=simplified)
        self._changed()

    def __delitem__(self, words: Words) -> None:
        del self.data[words]
        self._changed()

    def __ior__(self, other: Any) -> Self:  # type: ignore[misc,override]
        self.update(other)  # UserDict's own would go around __setitem__
        return self

    def _changed(self) -> None:
        for name in "words", "digest":
            self.__dict__.pop(name, None)

    def __sklearn_clone__(self) -> Self:
        return copy.copy(self)

    def __repr__(self) -> str:
        return f"<Lexicon of {len(self)} markers, {self.digest}>"


LexiconLike = Mapping[Words, Marker] | str | os.PathLike[str] | None


def read_lexicon(path: str | os.PathLike[str] | None = None) -> Lexicon:
    """The markers in a lexicon file, or with no path the project's own."""
    if path is None:
        text = files(__package__).joinpath("markers.txt").read_text("utf-8")
        return _parse(enumerate(text.splitlines(), 1), "markers.txt")
    if found := _parse(read_lines(Path(path).expanduser()), str(path)):
        return found
    raise DiscourseError(f"{path}: no marker is there. Write lines such as 'comparison, both: 像'.")


@cache
def lexicon() -> Lexicon:
    """The lexicon that is used wherever none is given.

    >>> lexicon()["虽然", "但"].classes, lexicon()["也",].backward
    (('comparison',), True)
    """
    return read_lexicon()


def as_lexicon(given: LexiconLike) -> Lexicon:
    """What a ``lexicon=`` argument stands for."""
    if given is None:
        return lexicon()
    if isinstance(given, Lexicon):
        return given
    if isinstance(given, Mapping):
        return Lexicon(given)
    if isinstance(given, str | os.PathLike):
        return read_lexicon(given)
    raise DiscourseError(
        f"Parameter lexicon cannot be a {type(given).__name__}. Give a Lexicon, or a file's path."
    )


def _parse(lines: Iterable[tuple[int, str]], source: str) -> Lexicon:
    found = Lexicon()
    for number, line in lines:
        if entry := line.partition("#")[0].strip():
            try:
                found.update((marker.words, marker) for marker in _markers_on(entry))
            except DiscourseError as error:
                raise DiscourseError(f"{source} line {number}: {error}") from None
    return found


def _markers_on(line: str) -> Iterator[Marker]:
    if not (parts := _LINE.fullmatch(line)):
        raise DiscourseError(
            "write 'classes, linking: markers', as in 'comparison, forward: 虽然'."
        )
    classes, linking = tuple(parts[1].lower().split()), parts[2].strip().lower()
    if linking not in DIRECTIONS:
        raise DiscourseError(f"{linking!r} is no linking. Choose from {', '.join(DIRECTIONS)}.")
    for entry in re.findall(r"[^\s,，、;；]+", _ELLIPSIS.sub("…", parts[3])):
        if ("…" in entry) != (linking == "pair"):
            raise DiscourseError(
                f"{entry} cannot be {linking!r}. Two words joined by … are a 'pair', and one is not."
            )
        for words in product(*(side.split("/") for side in entry.split("…"))):
            yield Marker(words, classes, *DIRECTIONS[linking])
