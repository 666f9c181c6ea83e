"""What calamine does not tell of a workbook: formulas, number formats, and a sheet's size."""

import re
from pathlib import Path, PurePosixPath
from xml.etree import ElementTree
from zipfile import ZipFile

from discourse_core.errors import DiscourseError

MOST_CELLS = 10_000_000  # from A1 to the last filled row and column, all of which are held

Place = tuple[int, int]  # a row and a column, from 0


def survey(
    archive: ZipFile, part: str, padding: dict[str, int], path: Path
) -> tuple[set[Place], dict[Place, int]]:
    """A sheet's formulas that have no value, and the width of each number shown as 007 is."""
    uncalculated, widths = set(), {}
    row, height, breadth = -1, 0, 0
    for _, element in ElementTree.iterparse(archive.open(part)):
        if not element.tag.endswith("}row"):
            continue
        row, column = int(element.get("r", row + 2)) - 1, -1
        for cell in element:
            column = _column(cell.attrib["r"]) if "r" in cell.attrib else column + 1
            if len(cell):
                height, breadth = max(height, row + 1), max(breadth, column + 1)
                value, is_number = cell.findtext("{*}v"), cell.get("t", "n") == "n"
                is_stored = value or (value == "" and not is_number)  # empty text is a value
                if not is_stored and cell.find("{*}f") is not None:
                    uncalculated.add((row, column))
                elif value and is_number and cell.get("s") in padding:
                    widths[row, column] = padding[cell.attrib["s"]]
        element.clear()
        if height * breadth > MOST_CELLS:
            raise DiscourseError(
                f"{path}: a sheet reaches row {height:,} and column {breadth:,}, which is over the "
                f"limit of {MOST_CELLS:,} cells. Delete any stray cell, or save it as .csv."
            )
    return uncalculated, widths


def _column(reference: str) -> int:
    """The column of a cell, from 0.

    >>> _column("AB12")
    27
    """
    number = 0
    for letter in reference.rstrip("0123456789"):
        number = 26 * number + ord(letter) - ord("A") + 1
    return number - 1


def sheet_parts(archive: ZipFile) -> dict[str, str]:
    """Where in the archive each sheet is."""
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): PurePosixPath("/xl", link.attrib["Target"]) for link in links}
    return {
        sheet.attrib["name"]: str(targets[value]).lstrip("/")
        for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        for key, value in sheet.items()
        if key.endswith("}id")
    }


def zero_padded_styles(archive: ZipFile) -> dict[str, int]:
    """The styles whose number format is all zeros, with how many."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    zeros = {
        form.get("numFmtId"): len(form.attrib["formatCode"])
        for form in styles.iterfind("{*}numFmts/{*}numFmt")
        if re.fullmatch("0+", form.attrib["formatCode"])
    }
    formats = [style.get("numFmtId") for style in styles.iterfind("{*}cellXfs/{*}xf")]
    return {str(at): zeros[form] for at, form in enumerate(formats) if form in zeros}
