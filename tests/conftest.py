import os
from pathlib import Path

import pytest
from hypothesis import settings

from discourse_core.cli import main
from discourse_core.corpora.download import REMOTES
from discourse_core.corpora.load import load_corpus
from discourse_core.files import cache_folder

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")

# Where the product itself looks. It is read now, since some tests set a cache of their own.
DATA = Path(os.environ.get("DISCOURSE_DATA") or cache_folder()).expanduser()


def open_corpus(language):
    folder = DATA / REMOTES[language].folder
    if not folder.exists():
        pytest.skip(f"needs {folder.name}: run discourse download, or set DISCOURSE_DATA")
    return load_corpus(folder)


@pytest.fixture(scope="session")
def shared():
    """Other people's files, which are not ours to commit. docs/architecture.md lists them."""
    if not (folder := os.environ.get("DISCOURSE_TEST_FILES")):
        pytest.skip("needs other projects' files: set DISCOURSE_TEST_FILES")
    return Path(folder).expanduser()


@pytest.fixture(scope="session")
def gdtb():
    return open_corpus("en")


@pytest.fixture(scope="session")
def ted():
    return open_corpus("zh")


@pytest.fixture(scope="session")
def pretrained():
    """The shipped encoder models rest on pretrained ones, a gigabyte that no test may download."""
    pytest.importorskip("torch", reason="needs the encoder extra")
    from huggingface_hub import try_to_load_from_cache

    from discourse_core.learning.pretrained import PINNED

    for base in PINNED:
        if not isinstance(
            try_to_load_from_cache(base.name, "model.safetensors", revision=base.revision), str
        ):
            pytest.skip(f"needs {base.name}: parse once with --system encoder, in each language")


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
