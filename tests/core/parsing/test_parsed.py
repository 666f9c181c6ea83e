"""What ``parse`` returns, as a person meets it at a prompt."""

import pickle
from dataclasses import asdict, replace

import pytest

from discourse_core import parse
from discourse_core.document import Span


@pytest.fixture(scope="module")
def found():
    return parse(
        "We stayed in because it rained.\n\nIf it clears, we will go out.", system="improved"
    )


def test_a_slice_keeps_its_text(found):
    last = found[-1:]
    assert last == [found[-1]] and last.quote(last[0].connective) == "If"
    assert last.language == "en" and len(last.to_frame()) == 1


def test_a_relation_shows_its_words(found, english):
    for relation in found[0], pickle.loads(pickle.dumps(found))[0]:
        assert "arg1='We stayed in', connective='because'" in repr(relation)
        assert "line" not in repr(relation)
    document, gold = english.part("dev").flat()[0]
    assert document.quote(gold.arg2) in repr(gold)


def test_its_text_is_no_part_of_its_value(found):
    assert "rained" not in str(asdict(found[0])) and replace(found[0]) == found[0]
    assert "arg1=0..2" in repr(replace(found[0], arg1=(Span(0, 2),)))
