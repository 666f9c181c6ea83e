"""Text is never read or written in the machine's default encoding, which on Windows is not UTF-8."""

import ast

import pytest

from discourse_book.study.sources import ROOT

# Where the encoding stands among the arguments, if it is not named.
POSITION = {"read_text": 0, "write_text": 1, "open": 2}
NOT_TEXT_FILES = {"os", "tarfile", "zipfile", "archive", "Image", "webbrowser", "gzip"}


def lacks_encoding(call):
    named = {keyword.arg: keyword.value for keyword in call.keywords}
    if "encoding" in named:
        return False
    if isinstance(named.get("text"), ast.Constant) and named["text"].value is True:  # a subprocess
        return True
    if isinstance(call.func, ast.Name) and call.func.id == "open":
        name, arguments = "open", call.args[1:]
    elif (
        isinstance(call.func, ast.Attribute) and ast.unparse(call.func.value) not in NOT_TEXT_FILES
    ):
        name, arguments = call.func.attr, call.args
    else:
        return False
    if name == "open":
        mode = named.get("mode") or (arguments[0] if arguments else ast.Constant("r"))
        if not isinstance(mode, ast.Constant) or not set(mode.value) <= set("rwaxt+"):
            return False
    return name in POSITION and len(arguments) <= POSITION[name]


def faults(code):
    calls = (node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Call))
    return [call.lineno for call in calls if lacks_encoding(call)]


def test_the_rule():
    bad = ["p.read_text()", "p.write_text(t)", "open(p)", "p.open('w')", "run(c, text=True)"]
    good = ["p.read_text('utf-8')", "open(p, 'rb')", "p.open(encoding='gbk')", "read_text(p)"]
    assert all(map(faults, bad)) and not any(map(faults, good))


@pytest.mark.parametrize("folder", ["discourse_core", "discourse_book", "tests", "benchmarks"])
def test_every_file_is_opened_with_an_encoding(folder):
    paths = sorted((ROOT / folder).rglob("*.py"))
    assert not [f"{p.relative_to(ROOT)}:{n}" for p in paths for n in faults(p.read_text("utf-8"))]
