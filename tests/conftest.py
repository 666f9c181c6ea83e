import os
from pathlib import Path

import pytest
from hypothesis import settings

from discourse_core.cli import main
from discourse_core.corpora.load import load_corpus

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")

SHARED = Path(__file__).parents[2] / "shared"
DATA = Path(os.environ.get("DISCOURSE_DATA") or SHARED / "corpora")


def present(path):
    if not path.exists():
        pytest.skip(f"needs {path.name}, which is not part of the repository")
    return path


@pytest.fixture(scope="session")
def shared():
    return present(SHARED / "formats").parent


@pytest.fixture(scope="session")
def gdtb():
    return load_corpus(present(DATA / "gum"))


@pytest.fixture(scope="session")
def ted():
    return load_corpus(present(DATA / "ted-cdb"))


@pytest.fixture(scope="session")
def english():
    return load_corpus("sample", "en")


@pytest.fixture(scope="session")
def chinese():
    return load_corpus("sample", "zh")


@pytest.fixture
def discourse(capsys):
    """Run the command, and return its status, output and errors."""

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run
