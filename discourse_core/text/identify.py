"""Which of our two languages a text is in, if it is in either."""

import re

from discourse_core.errors import DiscourseError
from discourse_core.text.characters import plain_characters
from discourse_core.text.languages import CHINESE, ENGLISH, HAN, LANGUAGES, Language
from discourse_core.text.marks import without_marks
from discourse_core.text.prose import Prose
from discourse_core.text.stops import shipped

_LATIN = "A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f\u1e00-\u1eff"
_LATIN_PHRASE = re.compile(rf"[{_LATIN}](?:[{_LATIN}\s'-]|[!-~](?=[!-~]))*")  # a URL is one
_OTHER_PHRASE = re.compile(rf"(?:(?:[^\W\d_{_LATIN}]{{2,}}|{HAN.pattern})\s*)+")  # not a lone α
_SHOWN = 60  # phrases, which are plenty to tell a language by
# In log-odds. A short English sentence full of names leans to another language by less than this.
_PLAINLY = 15
_NAMES = dict(
    pair.split(":")
    for pair in """ar:Arabic de:German es:Spanish fr:French hi:Hindi id:Indonesian it:Italian
    ja:Japanese ko:Korean nl:Dutch pl:Polish pt:Portuguese ru:Russian th:Thai tr:Turkish
    vi:Vietnamese""".split()
)


def find_language(
    text: str, place: object = "The text", remedy: str = "If it is one of those, give the language."
) -> str:
    """The code of the text's language. Any but ours is refused, in a message about ``place``.

    >>> find_language("我用 Python，因为它简单。"), find_language("The word 因为 means because.")
    ('zh', 'en')
    """
    prose = without_marks(plain_characters(Prose.of(text[:100_000]))).text
    prose = re.sub(r"[#@][A-Za-z]+", "", prose)  # hashtags and handles
    expected, phrases = _main_script(prose.strip())
    sample = " ".join(phrases[:: len(phrases) // _SHOWN + 1])[:5000]
    if sample.isupper():
        sample = sample.lower()
    if expected is ENGLISH and _passes_for_english(sample):
        return ENGLISH.code

    import py3langid

    ranking = py3langid.rank(sample)
    best, score = ranking[0]
    if best not in LANGUAGES and score - dict(ranking)[expected.code] > _PLAINLY:
        name = _NAMES.get(best, f"the language whose ISO code is {best}")
        raise DiscourseError(
            f"{place} seems to be in {name}, which is neither English nor Chinese. {remedy}"
        )
    return expected.code


def _passes_for_english(text: str) -> bool:
    """Whether few of its ordinary words are strange. Names and addresses may be from anywhere."""
    words = [word for piece in text.split() if (word := piece.rstrip(",.;:!?")).isalpha()]
    ordinary = [word for word in words if word.islower() and len(word) > 1]
    if not ordinary:  # a name or a heading, unless it is long
        return len(words) < 12
    known = sum(map(shipped().knows, ordinary))
    return known > 0 and len(ordinary) - known <= max(len(ordinary) / 4, 1)


def _main_script(text: str) -> tuple[Language, list[str]]:
    """Our language in the script that most phrases are written in, and those phrases.

    Counting phrases keeps a long quotation or a string of borrowed terms from outvoting the
    sentence around it. A tie goes to the Latin script if that both opens and closes the text.
    """
    latin, other = _LATIN_PHRASE.findall(text), _OTHER_PHRASE.findall(text)
    framed = (text[:1] + text[-1:]).isascii()
    return (ENGLISH, latin) if not other or len(latin) + framed > len(other) else (CHINESE, other)
