"""The package's own code, shown under the words that explain it."""

import inspect
from textwrap import dedent
from typing import Any

from IPython.display import Markdown


def show_code(*definitions: Any) -> Markdown:
    """The source of functions or classes as it is now, so that a page cannot drift from it.

    >>> show_code(show_code).data.splitlines()[1]
    'def show_code(*definitions: Any) -> Markdown:'
    """
    source = "\n\n".join(dedent(inspect.getsource(definition)) for definition in definitions)
    return Markdown(f"~~~python\n{source}~~~")
