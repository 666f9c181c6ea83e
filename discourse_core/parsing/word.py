"""The words that Word shows in a .docx file.

Whatever the file marks as text is kept, wherever it is, unless it lies in one of the few elements
that Word does not show. So a field, an equation or a feature that is new to us loses no word.
"""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree
from zipfile import ZipFile

from discourse_core.errors import DiscourseError
from discourse_core.files import office_file

DEEPEST = 1000  # elements; a table in a table in a text box takes about thirty
# With what each is counted as. A fallback repeats its twin, and a "change" is a former format.
_NOT_SHOWN = {
    **dict.fromkeys(("del", "moveFrom"), "tracked deletions"),
    "rt": "phonetic guides",
    **dict.fromkeys(("Fallback", "pPrChange", "rPrChange", "tabs"), ""),
}
_NOT_WORDS = {
    **dict.fromkeys(("footnoteReference", "endnoteReference"), "footnote marks"),
    "commentReference": "comments",
    **dict.fromkeys(("headerReference", "footerReference"), "page headers and footers"),
    **dict.fromkeys(("pic", "imagedata", "chart", "relIds"), "pictures, charts and diagrams"),
    "OLEObject": "embedded objects",
    "sym": "characters in a symbol font",
}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_EQUATION = {"den": ("/", ""), "d": ("(", ")"), "rad": ("√", "")}  # before and after its parts
_OFF = ("0", "false", "off")


class Styles(NamedTuple):
    hidden: set[str]
    lists: set[str]


def word_text(path: Path, skipped: Counter[str]) -> str:
    """The paragraphs, with a blank line between them. Footnotes and endnotes come last."""
    with office_file(path, "Word") as archive:
        names = archive.namelist()
        [body] = [name for name in names if re.fullmatch(r"word/document\d*\.xml", name)]
        reader = _Reader(path, _read_styles(archive), skipped)
        for part in body, "word/footnotes.xml", "word/endnotes.xml":
            if part in names:
                ElementTree.parse(archive.open(part), ElementTree.XMLParser(target=reader))
    return "\n\n".join(reader.finished)


def _read_styles(archive: ZipFile) -> Styles:
    styles = Styles(set(), set())
    if "word/styles.xml" in archive.namelist():
        for style in ElementTree.fromstring(archive.read("word/styles.xml")).iterfind("{*}style"):
            name, vanish = _attribute(style.attrib, "styleId"), style.find("{*}rPr/{*}vanish")
            if vanish is not None and _attribute(vanish.attrib, "val") not in _OFF:
                styles.hidden.add(name)
            if style.find("{*}pPr/{*}numPr") is not None:
                styles.lists.add(name)
    return styles


def _attribute(attributes: dict[str, str], name: str) -> str:
    return next((value for key, value in attributes.items() if key.endswith(f"}}{name}")), "")


@dataclass
class _Paragraph:
    pieces: list[str] = field(default_factory=list)
    boxes: list[str] = field(default_factory=list)  # the paragraphs of its text boxes
    is_item: bool = False
    is_hidden: bool = False
    runs_on: bool = False  # its paragraph mark is deleted


class _Reader:
    """Takes the XML as a stream, so that memory grows with the words alone."""

    def __init__(self, path: Path, styles: Styles, skipped: Counter[str]) -> None:
        self.path, self.styles, self.skipped = path, styles, skipped
        self.finished: list[str] = []
        self.elements = [""]  # those that are open
        self.paragraphs: list[_Paragraph] = []  # likewise: a text box puts one inside another
        self.carried: list[str] = []  # by a paragraph that runs on
        self.unshown = 0  # how deep we are in an element that is not shown
        self.instructions: list[bool] = []  # for each open field: whether its result is yet to come
        self.run_is_hidden = False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        name = tag.rpartition("}")[2]
        if self.unshown:
            self.unshown += 1
            return
        if name in _NOT_SHOWN:
            self.unshown = 1
            self._count(_NOT_SHOWN[name])
            if name == "del" and self.elements[-2:] == ["pPr", "rPr"]:
                self.paragraphs[-1].runs_on = True
            return
        self.elements.append(name)
        self._count(_NOT_WORDS.get(name, ""))
        if len(self.elements) > DEEPEST:
            raise DiscourseError(f"{self.path}: it nests over {DEEPEST:,} deep. Save it as text.")
        if name == "altChunk":
            raise DiscourseError(
                f"{self.path}: part of its text is an embedded file. Open it in Word, and save it again."
            )
        if name == "p":
            self.paragraphs.append(_Paragraph(self.carried))
            self.carried = []
        elif self.paragraphs:
            self._start_in_paragraph(name, attributes, self.paragraphs[-1])

    def _start_in_paragraph(
        self, name: str, attributes: dict[str, str], paragraph: _Paragraph
    ) -> None:
        value = _attribute(attributes, "val") if attributes else ""
        match name:
            case "r":
                self.run_is_hidden = paragraph.is_hidden
            case "vanish":
                self.run_is_hidden = value not in _OFF
            case "rStyle" if value in self.styles.hidden:
                self.run_is_hidden = True
            case "pStyle":
                paragraph.is_item = value in self.styles.lists
                paragraph.is_hidden = value in self.styles.hidden
            case "numId":
                paragraph.is_item = value != "0"
            case "fldChar":
                self._field(_attribute(attributes, "fldCharType"))
            case "t" if self.run_is_hidden:
                self._count("stretches of hidden text")
            case _ if name in _CHARACTERS:
                self._add(_CHARACTERS[name])
            case _ if name in _EQUATION:
                self._add(_EQUATION[name][0])

    def _field(self, stage: str) -> None:
        """A field has an instruction, which may hold other fields, and then the result shown."""
        if stage == "begin":
            self.instructions.append(True)
        elif self.instructions:
            self.instructions.pop()
            if stage == "separate":
                self.instructions.append(False)

    def data(self, text: str) -> None:
        if not self.unshown and self.elements[-1] == "t":
            self._add(text)

    def end(self, _tag: str) -> None:
        if self.unshown:
            self.unshown -= 1
            return
        name = self.elements.pop()
        if name in _EQUATION:
            self._add(_EQUATION[name][1])
        elif name == "r":
            self.run_is_hidden = False
        elif name == "p":
            self._finish(self.paragraphs.pop())

    def _finish(self, paragraph: _Paragraph) -> None:
        done = self.paragraphs[-1].boxes if self.paragraphs else self.finished
        self.instructions.clear()  # so that a broken field hides no more than its paragraph
        if paragraph.runs_on:
            self.carried = paragraph.pieces
        elif text := "".join(paragraph.pieces).strip():
            done.append(f"- {text}" if paragraph.is_item else text)
        done += paragraph.boxes

    def _add(self, text: str) -> None:
        if self.paragraphs and not self.run_is_hidden and not any(self.instructions):
            self.paragraphs[-1].pieces.append(text)

    def _count(self, kind: str) -> None:
        if kind:
            self.skipped[kind] += 1

    def close(self) -> None:
        self._finish(_Paragraph(self.carried))
        self.carried = []
