"""The kinds of file that hold one text, and the way round for the kinds that we do not read."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from discourse_core.errors import DiscourseError
from discourse_core.files import name_of, stream_lines
from discourse_core.parsing.pages import page_text
from discourse_core.parsing.word import word_text

PAGES = (".html", ".htm", ".xhtml")
MARKDOWN, WORD = (".md", ".markdown"), ".docx"
TEXTS = ("", ".txt", ".text", *MARKDOWN, WORD, *PAGES)

_PANDOC = "Convert it to Markdown, say with pandoc, and parse that."
_AS_TEXT = "Take out its text, or pipe the file to standard input to parse it as it stands."
_UNREAD = [
    (".pdf", "a PDF file", "Take out its text, say with pdftotext, and parse that."),
    (".doc .rtf .odt .pages .wps .docm", "a word processor's file", "Save it as .docx."),
    (".xls .xlsb .ods .numbers", "a spreadsheet", "Save it as .xlsx or .csv."),
    (".parquet .feather .sav .dta .rds .sqlite .db", "a data file", "Save the table as .csv."),
    (".json", "a JSON file", "Write one object a line, and call it .jsonl."),
    (".ppt .pptx .odp .key", "a presentation", "Save its outline as text."),
    (".epub .mobi", "an e-book", _PANDOC),
    (".tex", "a LaTeX file", _PANDOC),
    (".ipynb", "a notebook", _PANDOC),
    (".xml .tei", "an XML file", _AS_TEXT),
    (".srt .vtt", "a file of subtitles", _AS_TEXT),
    (".eml .mbox .msg .mht .mhtml", "an e-mail or a web archive", "Save it as text or HTML."),
    (
        ".conllu .conll .tok",
        "a file with a token a line",
        "Parse the running text that it is from.",
    ),
    (".rels", "a table of DISRPT's pairs", "Give it to discourse label, check or train."),
    (".pipe", "the PDTB's annotation", "Give its folder, with the raw texts, to discourse check."),
    (".zip .gz .tgz .tar .bz2 .xz .7z .rar", "an archive", "Unpack it first."),
    (".png .jpg .jpeg .gif .tif .tiff .heic", "a picture", "Read its text with an OCR program."),
    (".mp3 .wav .m4a .mp4 .mov", "a recording", "Parse a transcript of it."),
]


def refuse_unread(path: Path) -> None:
    for suffixes, kind, remedy in _UNREAD:
        if (suffix := path.suffix.lower()) in suffixes.split():
            raise DiscourseError(f"{name_of(path)}: {kind} ({suffix}) cannot be read. {remedy}")


def text_of(path: Path, skipped: Counter[str]) -> Iterable[str]:
    """A file's text, in pieces. For Word and HTML, that is the words that their programs show."""
    refuse_unread(path)
    if path.suffix.lower() == WORD:
        return [word_text(path, skipped)]
    if path.suffix.lower() in PAGES:
        return [page_text(path, skipped)]
    return stream_lines(path, pipes=True)
