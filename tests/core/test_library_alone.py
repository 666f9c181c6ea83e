"""The library without the book's package. CI also installs it so, in a clean environment."""

import re
import tomllib
from pathlib import Path

import pytest

import discourse_core
from discourse_core import DiscourseError, book, cli

TOP = Path(__file__).parents[2]


@pytest.fixture
def alone(monkeypatch):
    monkeypatch.setattr(book, "find_spec", lambda name: None)


@pytest.mark.parametrize("command", cli.BOOK_COMMANDS)
def test_the_books_commands_say_what_to_install(alone, discourse, command):
    status, _, errors = discourse(command, "--out", "somewhere", "-h")
    assert status == 1 and f"discourse {command} needs" in errors and "pip install ." in errors


@pytest.mark.parametrize("name", ["sweep", "load_runs", "compare_runs"])
def test_so_do_its_functions(alone, name):
    function = getattr(discourse_core, name)
    with pytest.raises(DiscourseError, match=f"{name} needs the book's package"):
        function("runs")


def test_each_dependency_is_listed_once():
    project = tomllib.loads((TOP / "pyproject.toml").read_text("utf-8"))
    lists = project["dependency-groups"] | project["project"]["optional-dependencies"]
    names = [re.match(r"[\w-]+", each)[0] for group in lists.values() for each in group]
    assert len(names) == len(set(names))


def test_the_version_is_the_one_that_is_cited_and_logged():
    version = discourse_core.__version__
    assert f"\nversion: {version}\n" in (TOP / "CITATION.cff").read_text("utf-8")
    assert re.search(r"## (\S+)", (TOP / "CHANGELOG.md").read_text("utf-8"))[1] == version
