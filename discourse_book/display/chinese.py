"""Chinese for readers who know none: pinyin over each word, and a gloss under it."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import yaml
from pypinyin import Style, lazy_pinyin

from discourse_core.chinese.lexicon import LexiconLike
from discourse_core.chinese.linking import RULES, Rule, major_marker, markers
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
    spoken = [word for word in tokens(pair) if not is_punctuation(word.text)]
    if gloss and len(gloss.split()) != len(spoken):
        raise DiscourseError(f"Give one gloss for each of: {' '.join(w.text for w in spoken)}")
    glosses = {word.span.start: item for word, item in zip(spoken, gloss.split(), strict=False)}
    return _draw_glossed(pair, glosses, translation)


def _draw_glossed(pair: UnitPair, glosses: Mapping[int, str], translation: str = "") -> Html:
    """``glosses`` has the English for some words, by the offset at which each starts."""
    text, words = pair.first + pair.second, tokens(pair)
    columns: list[str] = []
    for at, word in enumerate(words):
        meaning = glosses.get(word.span.start, "")
        column = _column(pinyin(word.text), text[slice(*word.span)], meaning)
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


def draw_with_marker(
    pair: UnitPair, document: str, lexicon: LexiconLike = None, rules: Sequence[Rule] = RULES
) -> Html:
    """A pair that has no translation. Its markers are glossed, to go some way without one."""
    links = markers(pair, lexicon, rules)
    glosses = {
        word.span.start: gloss_marker([written])
        for link in links
        for word, written in zip(link.words, link.marker.words, strict=True)
    }
    major = major_marker(links)
    marker = f"major marker {name_marker(major.marker.words)}" if major else "no marker to gloss"
    heading = Html(f"<small>document {escape(document)} · {escape(marker)}</small>")
    return heading + _draw_glossed(pair, glosses)


def _column(*lines: str) -> str:
    sound, word, meaning = map(escape, lines)
    return (
        '<span style="text-align:center;margin:0 .25em .6em;'
        f'line-height:1.3"><small class="aside">{sound}&#8203;</small><br><span lang="zh" '
        f'style="font-size:1.2em">{word}</span><br><small class="aside"><i>{meaning}</i></small></span>'
    )


@cache
def _glosses() -> dict[str, str]:
    return yaml.safe_load(Path(__file__).with_name("glosses.yml").read_text("utf-8"))


def gloss_marker(words: Sequence[str]) -> str:
    """The English for a marker of our lexicon, in either script, or else ""."""
    glosses = [_glosses().get(simplify(word), "") for word in words]
    return " … ".join(glosses) if all(glosses) else ""


def name_marker(words: Sequence[str]) -> str:
    """A marker with its pinyin and, for one of our lexicon's, its gloss.

    >>> name_marker(["因为", "所以"])
    '因为…所以 yīnwèi…suǒyǐ ‘because … so’'
    """
    gloss = gloss_marker(words)
    name = f"{'…'.join(words)} {'…'.join(map(pinyin, words))}"
    return f"{name} ‘{gloss}’" if gloss else name
