"""What stands among the sentences and is part of none: footnote marks, speakers' labels, bullets."""

import re
from collections import Counter
from collections.abc import Iterator

from discourse_core.text.languages import HAN
from discourse_core.text.paragraphs import CLOSERS, ends_in_stop
from discourse_core.text.prose import ITEM, Edit, Prose
from discourse_core.text.stops import shipped

FOOTNOTES = "footnote marks"

_SPACE = r"[^\S\r\n]"
_LINE_START = rf"(?<![^\r\n]){_SPACE}*+"
_CLOSER = f"[{re.escape(CLOSERS)}]"

_BULLET = re.compile(rf"{_LINE_START}(?P<mark>(?:[-*+•]|(?P<number>\d{{1,3}})[.)])[ \t]+)(?=\S)")

_TIME = r"\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?"
_STAMP = rf"[\[(（【]{_TIME}(?:\s?[-–]+>?\s?{_TIME})?[\])）】]"
_NAME = r"[A-ZÀ-Þ][\w.'’-]{0,24}(?:[ ][A-ZÀ-Þ\d][\w.'’-]{0,24}){0,2}"
_LABEL = re.compile(
    rf"""{_LINE_START} (?: (?:{_STAMP}|{_TIME}) {_SPACE}* )?
    (?P<name> {_NAME} | {HAN.pattern}{{1,3}} (?:[ ]?[A-Z\d]{{1,2}})? )
    (?: (?:[ ]?{_STAMP})? (?: :(?=\s|[A-Z\[]|{HAN.pattern}) | ： )   # as in "Ann (0:07):"
      | [ ]+ {_TIME} (?={_SPACE}*[\r\n]) )                          # "Ann 0:07", on its own line
    {_SPACE}*""",
    re.VERBOSE,
)
# These may stand before a colon too, but belong to the sentence.
_NOT_A_NAME = re.compile(
    r"(?i)first(ly)?|second(ly)?|third(ly)?|finally|lastly|next|then|also|but|so|thus|however"
    r"|therefore|because|.+[说說道]|.*[是如为為]|所以|因此|首先|其次|然后|最后|总之|第."
)
_NUMBERED = re.compile(r"(?i)(?!speaker|participant)\w+ \d+")  # as in "Step 1:", "Step 2:"
_LONE_STAMP = re.compile(rf"(?:(?=[\[【])|(?<![^\r\n])){_STAMP}{_SPACE}*")

_NUMBERS = r"[1-9]\d{0,2}(?:\s?[-–,，、]\s?\d{1,3})*"
_BRACKETED = rf"[\[［【〔](?:(?:\^|note |[注註] ?)?{_NUMBERS}|citation needed)[\]］】〕]"
_CHINESE = rf"(?:{HAN.pattern}|[，。；：！？、）》])"
# A mark clings to its word. English that has a space there cites, as in "shown in [3]", and the
# citation is part of the sentence. So is the index in "a[1]".
_IN_BRACKETS = rf"(?:(?<=[^\s\]])(?<!\b[a-z])|(?<={_CHINESE}) ){_BRACKETED}(?:[ ,]?{_BRACKETED})*"
_RAISED = (
    rf"(?:(?<=[.,;:!?。，；！？])|(?<={_CLOSER})|(?<=[a-z]{{3}})|(?<={HAN.pattern}))"  # not m² or 10³
    r"[¹²³⁴-⁹][⁰¹²³⁴-⁹]*(?:[,˒⁻][⁰¹²³⁴-⁹]+)*"
    rf"|(?<={HAN.pattern})[①-⑳](?=[，。；！？])"
)
_CLEAR_NOTE = re.compile(rf"(?=[ \[［【〔¹²³⁴-⁹①-⑳])(?:{_IN_BRACKETS}|{_RAISED})")
# Copied text loses the raising: "in March.12 However".
_LOWERED = re.compile(
    rf"\b(?P<word>[A-Za-zÀ-ÿ]++|\d{{4}})[%)]?(?P<mark>[.,;!?]){_CLOSER}?"
    r"(?P<numbers>(?P<first>[1-9]\d{0,2})(?:[,–-]\d{1,3})*)(?=\s|\Z)"
)
_SENTENCE_OPENS = re.compile(rf"{_SPACE}*(?:[\r\n]|\Z|[\"“‘(]?[A-Z])")


def without_marks(prose: Prose) -> Prose:
    """The prose with its sentences alone.

    >>> without_marks(Prose.of("Ann: It shut.12 We left[3].\\nBo: But why?")).text
    'It shut. We left.\\nBut why?'
    """
    for find in _labels, _time_stamps, _bullets, _clear_notes, _lowered_notes:
        prose = prose.edited(find(prose.text))
    return prose


def _labels(text: str) -> Iterator[Edit]:
    """A name and a colon are a speaker's if they recur, have a time, or open most of the lines."""
    labels = [m for m in _LABEL.finditer(text) if not _NOT_A_NAME.fullmatch(m["name"])]
    if not labels:
        return
    turns = Counter(label["name"] for label in labels)
    lines = sum(1 for line in text.splitlines() if line.strip())
    few_speakers = len(turns) <= max(4, len(labels) / 2)
    is_dialogue = few_speakers and len(labels) > 1 and 2 * len(labels) >= lines
    for label in labels:
        is_timed = re.search(_TIME, text[label.start() : label.end() + 8])
        is_turn = is_dialogue and not _NUMBERED.fullmatch(label["name"])
        if is_turn or is_timed or turns[label["name"]] > 1:
            # A turn that breaks off still ends its sentence.
            broke_off = label.start() and not ends_in_stop(
                text[max(label.start() - 20, 0) : label.start()]
            )
            yield Edit(*label.span(), "\n\n" if broke_off else "", "speakers' labels")


def _time_stamps(text: str) -> Iterator[Edit]:
    return (Edit(*stamp.span(), "", "time stamps") for stamp in _LONE_STAMP.finditer(text))


def _bullets(text: str) -> Iterator[Edit]:
    """A number is an item's if it counts on. Any other merely starts a line of wrapped text."""
    previous = 0
    for bullet in _BULLET.finditer(text):
        number = int(bullet["number"] or 1)
        if number in (1, previous + 1):
            previous = number if bullet["number"] else previous
            yield Edit(*bullet.span("mark"), ITEM, "bullets and numbers of lists")


def _clear_notes(text: str) -> Iterator[Edit]:
    return (Edit(*note.span(), "", FOOTNOTES) for note in _CLEAR_NOTE.finditer(text))


def _lowered_notes(text: str) -> Iterator[Edit]:
    """Such a number is sure between two sentences. Elsewhere it must be next in line to one that is."""
    notes = [note for note in _LOWERED.finditer(text) if not _is_abbreviation(note["word"])]
    sure = {
        note.start(): int(note["first"])
        for note in notes
        if note["word"].isalpha()
        and note["mark"] in ".!?"
        and _SENTENCE_OPENS.match(text, note.end())
    }
    neighbours = {number + step for number in sure.values() for step in (-1, 1)}
    for note in notes:
        if note.start() in sure or int(note["first"]) in neighbours:
            yield Edit(*note.span("numbers"), "", FOOTNOTES)


def _is_abbreviation(word: str) -> bool:
    """As in "Fig.3", "No.5" and "p.12"."""
    short = len(word) <= 3 and (word.istitle() or (word.islower() and not shipped().knows(word)))
    return short or len(word) == 1 or shipped().kinds.get(word.lower()) == "abbreviation"
