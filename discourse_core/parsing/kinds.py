"""The kinds of file that hold one text, and the way round for the kinds that we do not read."""

from collections.abc import Iterable
from pathlib import Path

from discourse_core.errors import DiscourseError
from discourse_core.files import name_of, office_file, read_text, stream_lines

PAGES = (".html", ".htm", ".xhtml")
TEXTS = ("", ".txt", ".text", ".md", ".markdown", ".docx", *PAGES)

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
    (".conllu .conll .rels .pipe", "an annotated corpus", "Give it to discourse check or train."),
    (".zip .gz .tgz .tar .bz2 .xz .7z .rar", "an archive", "Unpack it first."),
    (".png .jpg .jpeg .gif .tif .tiff .heic", "a picture", "Read its text with an OCR program."),
    (".mp3 .wav .m4a .mp4 .mov", "a recording", "Parse a transcript of it."),
]
_INLINE = "a abbr b cite code em font i ins mark q s small span strong u".split()


def refuse_unread(path: Path) -> None:
    for suffixes, kind, remedy in _UNREAD:
        if (suffix := path.suffix.lower()) in suffixes.split():
            raise DiscourseError(f"{name_of(path)}: {kind} ({suffix}) cannot be read. {remedy}")


def text_of(path: Path) -> Iterable[str]:
    """A file's text, in pieces.

    For Word and HTML, that is the words alone, with a blank line between paragraphs, ``#``
    before a heading and ``-`` before a list's item.
    """
    refuse_unread(path)
    if path.suffix.lower() == ".docx":
        import mammoth

        with office_file(path, "Word"), path.open("rb") as file:
            page = mammoth.convert_to_html(
                file, style_map="p.Title => h1:fresh", convert_image=lambda _: []
            ).value
        return [_page_text(page)]
    return (
        [_page_text(read_text(path))]
        if path.suffix.lower() in PAGES
        else stream_lines(path, pipes=True)
    )


def _page_text(page: str) -> str:
    import html_text
    from lxml.etree import strip_tags

    tree = html_text.cleaner.clean_html(html_text.parse_html(page))
    strip_tags(tree, *_INLINE)  # or a space would follow a bold letter in the middle of a word
    for block in tree.iter("title", "h1", "h2", "h3", "h4", "h5", "h6", "li"):
        first = next((inner for inner in block.iter() if (inner.text or "").strip()), None)
        if first is not None:  # Markdown's marks, from which headings and lists are known
            first.text = f"{'-' if block.tag == 'li' else '#'} {first.text}"
    apart = html_text.DOUBLE_NEWLINE_TAGS | {"div", "li", "td", "th"}
    return html_text.etree_to_text(
        tree, double_newline_tags=apart, newline_tags=html_text.NEWLINE_TAGS - apart
    )
