"""The systems that users can choose. A new one is one entry here, and its files in ``models/``."""

from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple

from discourse_core.errors import DiscourseError

SHIPPED = Path(__file__).parents[1] / "models"


class System(NamedTuple):
    name: str
    summary: str  # for --help
    # "module:function", from a corpus, a seed and any options of its own to a Model. It is imported
    # only when it is called, so that listing the systems costs nothing.
    trainer: str
    options: tuple[str, ...] = ()  # those of discourse train that the trainer takes

    def file_name(self, language: str) -> str:
        return f"{language}-{self.name}.npz"

    def load_trainer(self) -> Callable[..., Any]:
        return resolve_name(self.trainer)


SYSTEMS = {
    system.name: system
    for system in (
        System(
            "small",
            "a small network, with no download",
            "discourse_core.parsing.training:train_small_model",
            options=("start", "epochs"),
        ),
        System(
            "improved",
            "faster and less accurate; trains without PyTorch",
            "discourse_core.parsing.training:train_model",
        ),
        System(
            "encoder",
            "slower and more accurate, with the encoder extra",
            "discourse_core.parsing.training:train_encoder_model",
            options=("encoder", "start", "epochs"),
        ),
    )
}
DEFAULT = "small"


def get_system(name: str) -> System:
    if name not in SYSTEMS:
        raise DiscourseError(f"The system is {name!r}. Give {' or '.join(map(repr, SYSTEMS))}.")
    return SYSTEMS[name]
