"""A student who lacks the encoder extra can still run a chapter as far as its training."""

import subprocess
import sys

import pytest

from discourse_book.study.sources import code_of, read_notebook

WITHOUT_EXTRA = """
import sys

class Refuse:
    def find_spec(self, name, *_):
        if name in ("torch", "transformers", "safetensors", "huggingface_hub"):
            raise ModuleNotFoundError(name)

sys.meta_path.insert(0, Refuse())
"""


@pytest.mark.parametrize("name", ["finetuning", "en_encoder"])
def test_every_exercise_is_checked_before_the_chapter_asks_for_the_extra(name, tmp_path):
    parameters, *cells = code_of(read_notebook(name))
    script = "\n".join([WITHOUT_EXTRA, parameters, "corpus = 'sample'", *cells])
    script = script.replace("assert check(", "print('checked'); assert check(")
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, encoding="utf-8"
    )
    assert "DiscourseError: The encoder needs an extra" in done.stderr
    assert done.stdout.count("checked") == script.count("assert check(")
