"""Chinese for readers who know none: pinyin over each word, and a gloss under it."""

from collections.abc import Sequence

from pypinyin import Style, lazy_pinyin

from discourse_core.chinese.linking import major_marker, markers
from discourse_core.chinese.words import tokens
from discourse_core.display.html import Html, escape
from discourse_core.document import UnitPair, is_punctuation
from discourse_core.errors import DiscourseError
from discourse_core.text import HAN, simplify


def pinyin(text: str) -> str:
    """The pronunciation, with tone marks.

    >>> pinyin("因为"), pinyin("因為")
    ('yīnwèi', 'yīnwèi')
    """
    return "".join(lazy_pinyin(simplify(text), Style.TONE)) if HAN.search(text) else ""


def draw_pair(pair: UnitPair, gloss: str = "", translation: str = "") -> Html:
    """Two units, split by a bar. ``gloss`` has one English item for each Chinese word."""
    text, words = pair.first + pair.second, tokens(pair)
    spoken = [word for word in words if not is_punctuation(word.text)]
    if gloss and len(gloss.split()) != len(spoken):
        raise DiscourseError(f"Give one gloss for each of: {' '.join(w.text for w in spoken)}")
    glosses = dict(zip(spoken, gloss.split(), strict=False))
    columns: list[str] = []
    for at, word in enumerate(words):
        column = _column(pinyin(word.text), text[slice(*word.span)], glosses.get(word, ""))
        if at and words[at - 1].unit != word.unit:
            columns[-1] += _column("", "‖", "")
        if at and is_punctuation(word.text):  # no line begins with punctuation
            columns[-1] += column
        else:
            columns.append(column)
    body = "".join(
        f'<span style="display:inline-flex;vertical-align:top">{each}</span>' for each in columns
    )
    quoted = f"<div>‘{escape(translation)}’</div>" if translation else ""
    return Html(f'<div style="margin:.7em 0">{body}{quoted}</div>')


def draw_with_marker(pair: UnitPair, document: str) -> Html:
    """A pair that has no gloss, under its major marker, to go some way without one."""
    link = major_marker(markers(pair))
    marker = f"marker {name_marker(link.marker.words)}" if link else "no marker"
    return Html(f"<small>document {escape(document)} · {escape(marker)}</small>") + draw_pair(pair)


def _column(*lines: str) -> str:
    sound, word, meaning = map(escape, lines)
    return (
        '<span style="text-align:center;margin:0 .25em .6em;'
        f'line-height:1.3"><small class="aside">{sound}&#8203;</small><br><span lang="zh" '
        f'style="font-size:1.2em">{word}</span><br><small class="aside"><i>{meaning}</i></small></span>'
    )


_GLOSSES = dict(
    entry.split(" ", 1)
    for entry in """因为 because; 所以 so; 如果 if; 的时候 at the time; 时 when; 当 when; 但 but;
    但是 but; 可是 but; 然后 then; 而 yet; 之后 after; 以后 after; 后 after; 也 also;
    就是 namely; 甚至 even; 让 so that; 而且 moreover; 去 (go) to; 来 (come) to; 为了 in order to;
    并且 and; 并 and; 或者 or; 或 or; 像 like; 通过 by; 的话 (if so); 虽然 although; 不是 not;
    而是 but rather; 还 also; 更 even more; 用 using; 再 then; 又 again; 为 for; 在 at; 是 is;
    就 then; 于是 thereupon; 只要 as long as; 不但 not only; 比如 for example; 那么 then;
    而非 and not; 还有 and also; 那 then; 以 so as to; 非 not; 却 however; 尽管 even though;
    由于 owing to; 因此 therefore; 即使 even if; 不仅 not only;
    才 only then; 只有 only if""".replace("\n    ", " ").split("; ")
)


def gloss_marker(words: Sequence[str]) -> str:
    """The English for a common marker, in either script, or else ""."""
    glosses = [_GLOSSES.get(simplify(word), "") for word in words]
    return " … ".join(glosses) if all(glosses) else ""


def name_marker(words: Sequence[str]) -> str:
    """A marker with its pinyin and, for a common one, its gloss.

    >>> name_marker(["因为", "所以"])
    '因为…所以 yīnwèi…suǒyǐ ‘because … so’'
    """
    gloss = gloss_marker(words)
    name = f"{'…'.join(words)} {'…'.join(map(pinyin, words))}"
    return f"{name} ‘{gloss}’" if gloss else name
