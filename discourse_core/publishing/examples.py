"""A doctest sees its module's names, and a reader who pastes it does not. So add the imports."""

import ast
import doctest
import inspect
from collections import defaultdict
from typing import Any

import discourse_core


def with_imports(lines: list[str], documented: Any) -> list[str]:
    """A docstring's lines, with the imports that its example needs put before it."""
    examples = doctest.DocTestParser().get_examples("\n".join(lines))
    module = inspect.getmodule(documented)
    if not examples or module is None:
        return lines
    nodes = list(ast.walk(ast.parse("".join(example.source for example in examples))))
    used = {node.id for node in nodes if isinstance(node, ast.Name)}
    imported = {node.asname or node.name for node in nodes if isinstance(node, ast.alias)}
    statements, names = [], defaultdict(list)
    for name in sorted(used - imported & vars(module).keys()):
        value = getattr(module, name)
        if inspect.ismodule(value):
            statements.append(f"import {value.__name__} as {name}")
        elif name in discourse_core.__all__:
            names[discourse_core.__name__].append(name)
        else:
            defined = inspect.isclass(value) or inspect.isfunction(value)
            names[value.__module__ if defined else module.__name__].append(name)
    statements += [f"from {source} import {', '.join(names[source])}" for source in sorted(names)]
    at, indent = examples[0].lineno, " " * examples[0].indent
    return [*lines[:at], *(f"{indent}>>> {statement}" for statement in statements), *lines[at:]]
