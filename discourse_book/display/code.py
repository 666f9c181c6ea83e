"""The package's own code, shown under the words that explain it."""

import ast
import inspect
from pathlib import Path
from textwrap import dedent
from typing import Any

from IPython.display import Markdown

from discourse_book.upgrade import new_name


def show_code(*definitions: Any) -> Markdown:
    """The source of functions or classes as it is now, so that a page cannot drift from it.

    Name one as ``"module:qualname"`` if importing it would need an extra.

    >>> from discourse_book.display.code import show_code
    >>> show_code(show_code).data.splitlines()[1]
    'def show_code(*definitions: Any) -> Markdown:'
    """
    source = "\n\n".join(
        source_of(given) if isinstance(given, str) else dedent(inspect.getsource(given))
        for given in definitions
    )
    names = [
        given if isinstance(given, str) else f"{given.__module__}:{given.__qualname__}"
        for given in definitions
    ]
    return Markdown(fenced(source), metadata={"code": names})


def fenced(source: str) -> str:
    return f"~~~python\n{source}~~~"


def source_of(name: str) -> str:
    """The source of the package's ``module:qualname``, or "" if there is none.

    It is read and not imported, since the module may need an extra that is not installed.
    An older run's results may name it where it was then.

    >>> source_of("discourse_book.display.code:fenced") == inspect.getsource(fenced)
    True
    """
    module, qualname = name.split(":")
    first, *inner = qualname.split(".")
    module, _, first = new_name(f"{module}.{first}").rpartition(".")
    path = Path(__file__).parents[2].joinpath(*module.split(".")).with_suffix(".py")
    text = path.read_text("utf-8") if path.exists() else ""
    node: Any = ast.parse(text)
    for part in first, *inner:
        node = next((n for n in node.body if getattr(n, "name", "") == part), None)
        if node is None:
            return ""
    top = min(each.lineno for each in [node, *node.decorator_list])
    return dedent("".join(text.splitlines(keepends=True)[top - 1 : node.end_lineno]))
