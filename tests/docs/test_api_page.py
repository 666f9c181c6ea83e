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
DOCSTRINGS = {name: inspect.getdoc(resolve_name(name)) or "" for name in NAMES}
SECTIONS = {
    section.partition("\n")[0]: "\n".join(re.findall(r"(?s)```pycon\n(.*?)```", section))
    for section in PAGE.split("\n## ")
}
EXAMPLES = {place: text for place, text in (DOCSTRINGS | SECTIONS).items() if ">>>" in text}


def test_every_exported_name_is_on_the_page():
    assert {f"discourse_core.{name}" for name in discourse_core.__all__} <= set(NAMES)


def test_every_function_and_method_is_called_in_an_example():
    called = set(
        re.findall(
            r"(\w+)\(", "".join(re.findall(r"(?:>>>|\.\.\.) .*", "\n".join(EXAMPLES.values())))
        )
    )
    functions = [name for name in NAMES if not inspect.isclass(resolve_name(name))]
    assert not [name for name in functions if name.rpartition(".")[2] not in called]


@pytest.mark.parametrize("place", EXAMPLES)
def test_the_example_runs_in_an_empty_namespace(place, tmp_path, monkeypatch, request):
    if "discourse_core.encoder" in EXAMPLES[place]:
        request.getfixturevalue("pretrained")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DISCOURSE_CACHE", str(tmp_path / "cache"))
    example = doctest.DocTestParser().get_doctest(EXAMPLES[place], {}, place, None, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example)
    assert attempted and not failed
