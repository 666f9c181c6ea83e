"""Write a parser's results as a project for the PDTB Annotator, in which people can correct them."""

import re
from collections.abc import Iterable
from pathlib import Path

from discourse_core.corpora.annotator import ANNOTATOR
from discourse_core.corpora.inventory import PDTB2
from discourse_core.corpora.written import moved, remove
from discourse_core.document import Relation, Spans, quote
from discourse_core.owned import OwnedFolder
from discourse_core.parsing.annotator_options import NO_CONNECTIVE, options_file, tool_spelling
from discourse_core.parsing.parsed import Parsed

CONNECTIVE_TEXT, POSITION = 7, 31  # the fields that our reader has no use for


def write_project(texts: Iterable[Parsed], folder: Path) -> int:
    """Write each text to ``raw/01/`` and its relations to ``ann/01/``, and say how many there were."""
    files: dict[str, str | bytes] = {}
    taken: set[str] = set()
    senses: set[str] = set()
    for parsed in texts:
        name = _file_name(str(parsed.name), taken)
        # The tool is in Java, which counts a character beyond U+FFFF as two. Tools differ on CRLF.
        text, place = remove("\r(?=\n)", re.sub("[\U00010000-\U0010ffff]", "\ufffd", parsed.text))
        lines = "".join(_line(text, moved(relation, place)) for relation in parsed)
        files |= {f"raw/01/{name}": text.encode(), f"ann/01/{name}": lines.encode()}
        senses |= {tool_spelling(r.sense) for r in parsed if r.type != "EntRel"}
    files["Options.cfg"] = options_file(senses, sorted(c.replace(" …", "") for c in PDTB2)).encode()
    OwnedFolder(folder).write(files)  # which never replaces a file that someone has corrected
    return len(taken)


def _file_name(name: str, taken: set[str]) -> str:
    """A name that any system can store, and that no other text of this project has.

    >>> taken = set()
    >>> [_file_name(name, taken) for name in ("a/Trip.md", "b/trip.txt", "essays.csv:2")]
    ['Trip.txt', 'trip-2.txt', 'essays-2.txt']
    """
    stem = re.sub(r"\.\w+(?=(:\d+)?$)", "", Path(name).name)
    stem = chosen = re.sub(r"[^\w-]", "-", stem)[:80] or "text"
    copies = 1
    while chosen.lower() in taken:
        chosen = f"{stem}-{(copies := copies + 1)}"
    taken.add(chosen.lower())
    return f"{chosen}.txt"


def _line(text: str, relation: Relation) -> str:
    def listed(spans: Spans) -> str:
        return ";".join(f"{start}..{end}" for start, end in spans)

    words = re.sub(r"[\s|…]+", " ", quote(text, relation.connective))
    fields = {
        0: relation.type,
        ANNOTATOR.connective: listed(relation.connective),
        # The tool holds an implicit relation incomplete until it has some connective.
        CONNECTIVE_TEXT: NO_CONNECTIVE if relation.type == "Implicit" else words,
        ANNOTATOR.senses[0]: "" if relation.type == "EntRel" else tool_spelling(relation.sense),
        ANNOTATOR.arg1: listed(relation.arg1),
        ANNOTATOR.arg2: listed(relation.arg2),
        POSITION: listed(relation.connective) or str(relation.arg2[0].start),
    }
    return "|".join(fields.get(at, "") for at in range(ANNOTATOR.width)) + "\n"
