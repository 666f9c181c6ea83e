"""What the library offers only when the book's package is installed beside it."""

from importlib.util import find_spec
from typing import NoReturn

from discourse_core.errors import DiscourseError


def has_book() -> bool:
    # In a clone's top folder Python finds the package even if it was never installed.
    return all(find_spec(name) for name in ("discourse_book", "papermill"))


def refuse(what: str) -> NoReturn:
    raise DiscourseError(
        f"{what} needs the book's package, and only the library is installed. "
        'Run "pip install ." in the top folder of the project.'
    )
