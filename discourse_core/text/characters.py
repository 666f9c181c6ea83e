"""Characters that look like others, or like nothing, as in text from a PDF or a web page."""

import html
import re
import unicodedata

from discourse_core.text.prose import Edit, Prose

_ENTITY = re.compile(r"&(?:amp;)*(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,9});")
_BREAK_TAG = re.compile(r"<(?:/?br ?/?|/?p)>", re.IGNORECASE)
_CONTROL = re.compile(r"\x1b\[[\d;]*m|\x00+")  # a terminal's colours, and an export's padding
_SHOWN_SOFT_HYPHEN = re.compile(r"\u00ad(?=[^\S\r\n]*[\r\n])")
_INVISIBLE = re.compile(
    "[\u00ad\u034f\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff"
    "\ufe00-\ufe0f\U000e0100-\U000e01ef]+"  # these two ranges choose a character's glyph
)
_LOOK_ALIKE = re.compile(
    "[\u2e80-\u2fd5\uf900-\ufaff\U0002f800-\U0002fa1d"  # radicals, and second codes for one character
    "\ufb00-\ufb06\ufe10-\ufe16\ufe50-\ufe57Ａ-Ｚａ-ｚ]"  # ligatures, and other widths
)
# The radicals that Unicode's compatibility form leaves alone, or turns into a rare variant.
_RADICALS = str.maketrans(
    "⺟⺠⻁⻄⻅⻆⻉⻋⻑⻒⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻪⻫⻬⻭⻮⻯⻰⻱⻲⻳⾭⼾",
    "母民虎西见角贝车長镸长门青韦页风飞食马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀龟青户",
)


def plain_characters(prose: Prose) -> Prose:
    """The prose in the characters that its reader sees.

    >>> plain_characters(Prose.of("⽽\\u200b且 ﬁne<br>didn&#39;t")).text
    "而且 fine\\ndidn't"
    """
    prose = prose.respelt(_ENTITY, _unescape)
    prose = prose.edited(
        Edit(*tag.span(), "\n\n" if "p" in tag[0].lower() else "\n", "line-break tags")
        for tag in _BREAK_TAG.finditer(prose.text)
    )
    prose = prose.respelt(_CONTROL, lambda _: "")
    if prose.text.isascii():
        return prose
    prose = prose.respelt(_SHOWN_SOFT_HYPHEN, lambda _: "-").respelt(_INVISIBLE, lambda _: "")
    return prose.respelt(_LOOK_ALIKE, _usual_form)


def _unescape(entity: str) -> str:
    character = html.unescape(re.sub("^&(amp;)+(?=.)", "&", entity))  # it may be escaped twice
    return character if len(character) == 1 else entity


def _usual_form(character: str) -> str:
    return unicodedata.normalize("NFKC", character.translate(_RADICALS))
