"""What differs between our two languages."""

import re
from dataclasses import dataclass
from typing import Literal

from discourse_core.errors import DiscourseError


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


def get_language(code: str) -> Language:
    """The record for a code that a user gave."""
    if not isinstance(code, str) or code not in LANGUAGES:
        choices = " or ".join(f'"{known}"' for known in LANGUAGES)
        raise DiscourseError(f"The language is {code!r}. Give {choices}.")
    return LANGUAGES[code]
