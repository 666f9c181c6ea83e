"""The API page lists the public names, and each of its examples runs as shown."""

import doctest
import inspect
import re
from pkgutil import resolve_name

import pytest

import discourse_core
from discourse_book.study.sources import ROOT

PAGE = (ROOT / "book" / "api.md").read_text("utf-8")
NAMES = [
    name + member
    for name, members in re.findall(r"\.\. auto\w+:: ([\w.]+).*(?:\n +:members: (.*))?", PAGE)
    for member in ["", *(f".{each}" for each in re.findall(r"\w+", members))]
]


def test_every_exported_name_is_on_the_page():
    assert {f"discourse_core.{name}" for name in discourse_core.__all__} <= set(NAMES)


@pytest.mark.parametrize("name", NAMES)
def test_the_example_runs_in_an_empty_namespace(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shown = inspect.getdoc(resolve_name(name)) or ""
    example = doctest.DocTestParser().get_doctest(shown, {}, name, None, 0)
    assert not doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example).failed
