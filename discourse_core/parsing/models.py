"""Choose the model for a text: a shipped one, or the user's own."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from discourse_core.errors import DiscourseError
from discourse_core.parsing.storage import AnyParser, Model, load_model
from discourse_core.parsing.systems import DEFAULT, SHIPPED, get_system
from discourse_core.text import find_language
from discourse_core.text.languages import get_language


@lru_cache(4)
def _load(path: Path, _changed: int) -> Model:
    return load_model(path)


@dataclass(frozen=True)
class Choice:
    """What the user asked for. It is small, so that it travels to workers and each loads its own."""

    language: str | None = None
    system: str = DEFAULT
    path: str | Path | None = None

    def __post_init__(self) -> None:
        if self.language is not None:
            get_language(self.language)
        get_system(self.system)

    def language_of(self, text: str, name: str = "The text") -> str:
        language = self.language or find_language(text, name)
        if self.path and (own := self.model(language).language) != language:
            if any(map(str.isalpha, text)):
                raise DiscourseError(
                    f"{name} is in {language}, but {self.path} is a model for {own}."
                )
            return own
        return language

    def parser(self, language: str) -> AnyParser:
        model = self.model(language)
        if model.language != language:
            wanted, own = (get_language(code).name for code in (language, model.language))
            raise DiscourseError(f"{self.path} is a model for {own}. Give one for {wanted}.")
        if (parser := model.parser) is None:
            raise DiscourseError(
                f"{self.path} can only label pairs. To parse, train on a corpus of running text."
            )
        return parser

    def model(self, language: str) -> Model:
        path = Path(self.path or SHIPPED / get_system(self.system).file_name(language))
        return _load(path.resolve(), path.stat().st_mtime_ns if path.exists() else 0)
