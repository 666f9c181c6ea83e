"""What differs between our two languages, and which of them a text is in."""

import re
from dataclasses import dataclass
from typing import Literal

from discourse_core.errors import DiscourseError
from discourse_core.text.markup import hide_markup


@dataclass(frozen=True)
class Language:
    """A language, and how the book studies it."""

    code: str  # as in ``Corpus.language``, ``--language`` and the names of files
    name: str
    spaced: bool  # whether spaces stand between its words
    # Its paper's task. Parsing is scored on held-out splits, and labelling by cross-validation.
    task: Literal["parsing", "labelling"]
    original_corpus: str  # the paper's own
    open_corpus: str  # what stands in for it
    encoder: str  # the pretrained encoder that we use by default


ENGLISH = Language(
    code="en",
    name="English",
    spaced=True,
    task="parsing",
    original_corpus="PDTB 2",
    open_corpus="GDTB",
    encoder="FacebookAI/roberta-base",
)
CHINESE = Language(
    code="zh",
    name="Chinese",
    spaced=False,
    task="labelling",
    original_corpus="HIT-CDTB",
    open_corpus="TED-CDB",
    encoder="google-bert/bert-base-chinese",
)
LANGUAGES = {language.code: language for language in (ENGLISH, CHINESE)}

HAN = re.compile(r"[\u3400-\u9fff\uf900-\ufaff\U00020000-\U0002ffff]")
_LATIN = "A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f\u1e00-\u1eff"
_LATIN_PHRASE = re.compile(rf"[{_LATIN}](?:[{_LATIN}\s'-]|[!-~](?=[!-~]))*")  # a URL is one
_OTHER_PHRASE = re.compile(rf"(?:(?:[^\W\d_{_LATIN}]{{2,}}|{HAN.pattern})\s*)+")  # not a lone α
_SHOWN = 60  # phrases, which are plenty to tell a language by
# In log-odds. A short English sentence full of names leans to another language by less than this.
_PLAINLY = 15


def get_language(code: str) -> Language:
    """The record for a code that a user gave."""
    if not isinstance(code, str) or code not in LANGUAGES:
        choices = " or ".join(f'"{known}"' for known in LANGUAGES)
        raise DiscourseError(f"The language is {code!r}. Give {choices}.")
    return LANGUAGES[code]


def find_language(
    text: str, place: object = "The text", remedy: str = "If it is one of those, give the language."
) -> str:
    """The code of the text's language. Any but ours is refused, in a message about ``place``.

    >>> find_language("我用 Python，因为它简单。"), find_language("The word 因为 means because.")
    ('zh', 'en')
    """
    import py3langid

    expected, phrases = _main_script(hide_markup(text[:100_000]).strip())
    ranking = py3langid.rank(" ".join(phrases[:: len(phrases) // _SHOWN + 1])[:5000])
    best, score = ranking[0]
    if best not in LANGUAGES and score - dict(ranking)[expected.code] > _PLAINLY:
        from babel import Locale

        raise DiscourseError(
            f"{place} seems to be in {Locale('en').languages.get(best, best)}, which is neither "
            f"English nor Chinese. {remedy}"
        )
    return expected.code


def _main_script(text: str) -> tuple[Language, list[str]]:
    """Our language in the script that most phrases are written in, and those phrases.

    Counting phrases keeps a long quotation or a string of borrowed terms from outvoting the
    sentence around it. A tie goes to the Latin script if that both opens and closes the text.
    """
    latin, other = _LATIN_PHRASE.findall(text), _OTHER_PHRASE.findall(text)
    framed = (text[:1] + text[-1:]).isascii()
    return (ENGLISH, latin) if not other or len(latin) + framed > len(other) else (CHINESE, other)
